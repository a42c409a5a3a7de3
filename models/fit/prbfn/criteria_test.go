package prbfn

import (
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"basislab/internal/testenv"
)

// referenceCase was computed at 50 digits.
type referenceCase struct {
	Inputs struct {
		Phi, T    []float64
		N, D, Dof int
		SSE       float64
		Small     float64 `json:"sse_small"`
		Large     float64 `json:"sse_large"`
	}
	Outputs struct{ Score, P, BIC float64 }
}

func (c referenceCase) support(squares float64, parameters int) support {
	rows := float64(c.Inputs.N)
	return support{logLikelihood: regression{}.logLikelihood(squares/rows, rows), parameters: parameters, rows: rows}
}

func TestCriteriaMatchTheReferenceValues(t *testing.T) {
	cases := testenv.Stored[map[string][]referenceCase](t, "criteria.json")
	for name, compute := range map[string]func(referenceCase) (got, want float64){
		"evidence_fixed_point": func(c referenceCase) (got, want float64) {
			return fitUnit(c.Inputs.Phi, c.Inputs.T).logEvidence(), c.Outputs.Score
		},
		"likelihood_ratio_test": func(c referenceCase) (got, want float64) {
			return c.support(c.Inputs.Large, c.Inputs.Dof).ratioTest(c.support(c.Inputs.Small, 0)), c.Outputs.P
		},
		"bic": func(c referenceCase) (got, want float64) {
			return c.support(c.Inputs.SSE, c.Inputs.D).bic(), c.Outputs.BIC
		},
	} {
		if len(cases[name]) == 0 {
			t.Fatalf("there are no cases of %s", name)
		}
		for _, c := range cases[name] {
			got, want := compute(c)
			if !scalar.EqualWithinRel(got, want, 1e-10) {
				t.Errorf("%s of %+v is %v, want %v", name, c.Inputs, got, want)
			}
		}
	}
}
