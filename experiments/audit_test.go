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
	"basislab/models/audit"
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
	if err != nil || len(r.Detail.Audit.Layers[0].Units) != 2 {
		t.Fatal(err, r.Detail.Audit)
	}

	x := r.Model.Features(raw)
	values := r.Model.Network.Values(x)
	for k, u := range r.Detail.Audit.Layers[0].Units {
		sigmoid, _ := sphere.SigmoidOf(r.Model.Network, u.Index)
		one := r.Detail.Audit.Cards[0][k].One
		got := make([]float64, x.Cols)
		for row := range got {
			got[row] = one.Constant + one.Heights[0]*math.Exp(one.Rate*(sigmoid.At(x.Col(row))-one.Origin))
		}
		want := values.Row(u.Index)
		measured := floats.Distance(got, want, 2) / math.Sqrt(float64(x.Cols)) / stat.PopStdDev(want, nil)
		if math.Abs(measured-u.Errors[0]) > 1e-8 || len(u.Errors) != audit.Gaussians {
			t.Errorf("unit %d reports %v, and the table gives %v", u.Index, u.Errors, measured)
		}
	}
}
