package explorer

import (
	"math"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"

	"basislab/experiments"
	"basislab/experiments/views/plot"
)

func TestThePartsAndTheResidualAddUpToTheProfile(t *testing.T) {
	for _, scheme := range Schemes {
		lines := partAt(t, "scales", "count=3&scheme="+scheme).Lines
		profile := curve(lines["sum"], 0)
		total := curve(lines["residual"], 0)
		for j := range 3 {
			floats.Add(total, curve(lines["parts"], j))
		}
		if !floats.EqualApprox(total, profile, 1e-9) || math.Abs(profile[0]-1) > 1e-12 {
			t.Errorf("%s: they add up to %v, and the profile is %v", scheme, total, profile)
		}
	}
}

// ε is an integral, which a sum over the plot's points gives to within the two digits that are quoted.
func TestTheQuotedErrorIsThatOfTheDrawnCurves(t *testing.T) {
	for _, scheme := range Schemes {
		p := partAt(t, "scales", "count=2&scheme="+scheme)
		quoted, err := strconv.ParseFloat(p.Facts["epsilon"], 64)
		if err != nil {
			t.Fatal(err)
		}
		drawn := integralOfSquare(p.Lines["residual"]) / integralOfSquare(p.Lines["sum"])
		if math.Abs(drawn/quoted-1) > 0.05 {
			t.Errorf("%s: ε is quoted as %v, and the curves give %v", scheme, quoted, drawn)
		}
	}
}

// integralOfSquare integrates the square of a plot's first curve.
func integralOfSquare(lines *plot.Lines) float64 {
	squares := curve(lines, 0)
	floats.Mul(squares, squares)
	return integrate.Trapezoidal(experiments.Cast[float64](lines.X), squares)
}
