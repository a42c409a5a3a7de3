package experiments_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/models/sphere"
)

// The plots keep 2,000 rows, and the fit sees only the training rows. The audit must answer for them all.
func TestTheAuditsErrorIsThatOnEveryRowOfTheTable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var rows strings.Builder
	rows.WriteString("a,b,y")
	for range 6000 {
		a := math.Exp(0.5 * rng.NormFloat64())
		b := rng.NormFloat64()
		fmt.Fprintf(&rows, " / %.4f,%.4f,%.4f", a, b, math.Tanh(3*(a+b-1))+0.05*rng.NormFloat64())
	}
	r := run(t, rows.String(), experiments.Spec{Target: "y", Model: "mlp", Settings: map[string]any{"units": 2}})
	raw, err := r.Model.Inputs.Read(read(t, rows.String()))
	if err != nil || len(r.Detail.Audit) != 2 {
		t.Fatal(err, r.Detail.Audit)
	}

	placed := sphere.Place(r.Model, r.Detail.Sphere)
	x := placed.Features(raw)
	for _, a := range r.Detail.Audit {
		unit, _ := sphere.SigmoidOf(placed.Network, a.Unit)
		if a.Mirrored {
			unit = unit.Mirror()
		}
		radial, _ := unit.Radial()
		gaussian := sphere.Gaussian{Height: float64(a.Height), Scale: float64(a.Scale), Centre: radial.Centre}
		want := make([]float64, x.Cols)
		got := make([]float64, x.Cols)
		for row := range want {
			want[row] = sphere.Logistic(unit.At(x.Col(row)))
			got[row] = gaussian.At(x.Col(row))
		}
		measured := floats.Distance(got, want, 2) / math.Sqrt(float64(x.Cols)) / stat.PopStdDev(want, nil)
		if math.Abs(measured-float64(a.Errors[0])) > 1e-8 || len(a.Errors) != experiments.AuditedGaussians {
			t.Errorf("unit %d reports %v, and the table gives %v", a.Unit, a.Errors, measured)
		}
	}
}
