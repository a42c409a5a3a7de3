package api

import (
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/transport"
)

// WriteProblem answers with an RFC 9457 problem, for a request that reaches no operation.
func WriteProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail)) // the client may have left
}

// refuse answers with a problem from a middleware, which has no error to return.
func (s *server) refuse(ctx huma.Context, err error) {
	status, message := transport.Explain(s.lab, err)
	_ = huma.WriteErr(s.api, ctx, status, message) // the client may have left
}

// undecodable matches encoding/json's complaint about a number that fits the schema and not its Go type, such as 1e30.
var undecodable = regexp.MustCompile(`^json: cannot unmarshal number (\S+) into Go struct field \S*\.(\w+) of type`)

// wordValidation is a transformer of responses that keeps Go's type names out of a refusal.
func wordValidation(_ huma.Context, _ string, response any) (any, error) {
	problem, ok := response.(*huma.ErrorModel)
	if !ok {
		return response, nil
	}
	for _, fault := range problem.Errors {
		match := undecodable.FindStringSubmatch(fault.Message)
		if match == nil {
			continue
		}
		number, field := match[1], match[2]
		fault.Message = field + " must be a whole number within its limits, written in digits, not " + number
	}
	return problem, nil
}
