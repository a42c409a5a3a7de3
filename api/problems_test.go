package api

import (
	"encoding/json"
	"testing"

	"github.com/danielgtaylor/huma/v2"
)

// The message comes from encoding/json itself, so that this fails if a release of Go rewords it.
func TestANumberOutOfRangeIsRefusedWithoutGosTypeNames(t *testing.T) {
	var decoded newRunBody
	err := json.Unmarshal([]byte(`{"seed": 1e30}`), &decoded)
	if err == nil {
		t.Fatal("1e30 was decoded as a seed")
	}
	problem := &huma.ErrorModel{Errors: []*huma.ErrorDetail{{Message: err.Error()}}}
	if _, err := wordValidation(nil, "422", problem); err != nil {
		t.Fatal(err)
	}
	const want = "seed must be a whole number within its limits, written in digits, not 1e30"
	if problem.Errors[0].Message != want {
		t.Errorf("got %q", problem.Errors[0].Message)
	}
}
