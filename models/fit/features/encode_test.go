package features

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/table"
)

var number = models.Variable{Name: "x", Type: table.Number}

func encodeOne(t *testing.T, input models.Variable, x, y []float64, scaling Scaling) (models.Input, train.Problem) {
	t.Helper()
	var model models.Model
	rows := Rows{Inputs: []models.Variable{input}, Target: number, Raw: dense.FromRows(x), Y: y}
	p, err := Encode(t.Context(), &model, rows, scaling)
	if err != nil {
		t.Fatal(err)
	}
	return model.Inputs[0], p
}

func normals(count int) []float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	values := make([]float64, count)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func TestNumbersAreStandardisedAlikeInAnyUnits(t *testing.T) {
	celsius := normals(50)
	fahrenheit := dense.Scaled(1.8, celsius)
	floats.AddConst(32, fahrenheit)
	_, first := encodeOne(t, number, celsius, celsius, Standardised)
	_, second := encodeOne(t, number, fahrenheit, fahrenheit, Standardised)

	mean, deviation := stat.PopMeanStdDev(first.X.Data, nil)
	if math.Abs(mean) > 1e-9 || math.Abs(deviation-1) > 1e-9 {
		t.Errorf("the mean is %v, and the deviation %v", mean, deviation)
	}
	if !slices.Equal(first.X.Data, second.X.Data) || !slices.Equal(first.Y.Data, second.Y.Data) {
		t.Error("the units show in the last bits")
	}
}

func TestALongTailIsWarpedUnlessTheTargetFollowsIt(t *testing.T) {
	normal := normals(500)
	tailed := make([]float64, len(normal))
	for r, z := range normal {
		tailed[r] = math.Exp(1.5 * z)
	}
	for name, c := range map[string]struct {
		x, y    []float64
		scaling Scaling
		warped  bool
	}{
		"a target that follows the logarithm": {tailed, normal, Warped, true},
		"a target that follows the input":     {tailed, tailed, Warped, false},
		"a normal input":                      {normal, tailed, Warped, false},
		"a recipe that wants no warp":         {tailed, normal, Standardised, false},
	} {
		in, _ := encodeOne(t, number, c.x, c.y, c.scaling)
		if (in.Warp != nil) != c.warped {
			t.Errorf("%s gives the warp %v", name, in.Warp)
		}
	}
}

// Under a log link, a count that is proportional to an exposure is a line in the exposure's logarithm.
func TestAWarpIsJudgedOnTheScaleOfTheLink(t *testing.T) {
	count := number
	count.Link, count.Family = models.LogLink, models.Poisson
	for name, c := range map[string]struct {
		mean   func(x float64) float64
		warped bool
	}{
		"proportional": {func(x float64) float64 { return 3 * x }, true},
		"exponential":  {func(x float64) float64 { return math.Exp(x / 4) }, false},
	} {
		var x, y []float64
		for _, z := range normals(500) {
			x = append(x, math.Exp(z))
			y = append(y, math.Floor(c.mean(math.Exp(z))))
		}
		var model models.Model
		rows := Rows{Inputs: []models.Variable{number}, Target: count, Raw: dense.FromRows(x), Y: y}
		if _, err := Encode(t.Context(), &model, rows, Warped); err != nil {
			t.Fatal(err)
		}
		warp := model.Inputs[0].Warp
		if (warp != nil) != c.warped {
			t.Errorf("the input of the %s count has the warp %v", name, warp)
		}
	}
}

func TestAnyTwoLevelsLieTwoApart(t *testing.T) {
	for _, levels := range [][]string{{"a", "b"}, {"a", "b", "c", "d"}} {
		category := models.Variable{Name: "c", Type: table.Category, Levels: levels}
		_, p := encodeOne(t, category, []float64{0, 1, 1, 1}, normals(4), Standardised)
		distance := floats.Distance(p.X.Col(0), p.X.Col(1), 2)
		if math.Abs(distance-2) > 1e-9 {
			t.Errorf("two of %d levels lie %v apart", len(levels), distance)
		}
	}
}

func TestOnlyMoreThanAHandfulOfGapsGetAFeature(t *testing.T) {
	for gaps, wantFeatures := range map[int]int{4: 1, 5: 2} {
		x := slices.Concat(normals(100-gaps), slices.Repeat([]float64{math.NaN()}, gaps))
		_, p := encodeOne(t, number, x, normals(100), Standardised)
		if p.Features() != wantFeatures || p.X.At(0, 99) != 0 {
			t.Errorf("%d gaps give %d features, and a gap is %v", gaps, p.Features(), p.X.Col(99))
		}
	}
}
