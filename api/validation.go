package api

import (
	"regexp"

	"github.com/danielgtaylor/huma/v2"
)

// undecodable matches encoding/json's complaint about a number that fits the schema and not its Go type, such as 1e30.
var undecodable = regexp.MustCompile(`^json: cannot unmarshal number (\S+) into Go struct field \S*\.(\w+) of type`)

// wordValidation is a transformer of responses that keeps Go's type names out of a refusal.
func wordValidation(_ huma.Context, _ string, response any) (any, error) {
	problem, ok := response.(*huma.ErrorModel)
	if !ok {
		return response, nil
	}
	for _, fault := range problem.Errors {
		if match := undecodable.FindStringSubmatch(fault.Message); match != nil {
			fault.Message = match[2] + " must be a whole number within its limits, written in digits, not " + match[1]
		}
	}
	return problem, nil
}
