package privacy

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/unit"
)

func normalRows(rng *rand.Rand, inputs, rows int) dense.Matrix {
	raw := dense.New(inputs, rows)
	for i := range raw.Data {
		raw.Data[i] = rng.NormFloat64()
	}
	return raw
}

// modelOf has inputs that are their own features.
func modelOf(inputs int, units ...unit.Block) *models.Model {
	m := &models.Model{Network: models.NewNetwork(units[0].Inputs, 1, units...)}
	for j := range inputs {
		m.Inputs = append(m.Inputs, models.Input{Variable: models.Variable{Name: fmt.Sprint("x", j), Type: table.Number, Scale: 1}})
	}
	return m
}

func gaussianAt(centre []float64) unit.Block {
	metric := slices.Repeat([]float64{1}, len(centre))
	return unit.NewBlock(unit.Gaussian, 1, len(centre), dense.FromRows(metric), dense.FromRows(centre))
}

func sigmoidAlong(w []float64) unit.Block {
	return unit.NewBlock(unit.Sigmoid, 1, len(w), dense.FromRows(w), dense.New(1, 1))
}

func scaled(factor float64, v []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(v)), factor, v)
}

// clearanceOf is the definition, by brute force.
func clearanceOf(point []float64, raw dense.Matrix) float64 {
	distancesFrom := func(point []float64) (distances []float64) {
		for r := range raw.Cols {
			distances = append(distances, floats.Distance(point, raw.Col(r), 2))
		}
		return distances
	}
	distances := distancesFrom(point)
	row := raw.Col(floats.MinIdx(distances))
	spacings := slices.DeleteFunc(distancesFrom(row), func(d float64) bool { return d == 0 })
	return floats.Min(distances) / floats.Min(spacings)
}

func TestExposureAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	exposed := 0
	for trial := range 200 {
		raw := normalRows(rng, 8+trial%5, 600)
		if trial%2 == 0 { // every row three times
			raw = raw.Beside(raw).Beside(raw)
		}
		centre := raw.Col(rng.IntN(raw.Cols))
		floats.AddScaled(centre, 0.25*rng.Float64(), normalRows(rng, raw.Rows, 1).Data)
		exposures := Exposures(modelOf(raw.Rows, gaussianAt(centre)), raw)
		if clearance := clearanceOf(centre, raw); (len(exposures) == 1) != (clearance < Clearance) {
			t.Fatalf("trial %d: %d exposures at a clearance of %v", trial, len(exposures), clearance)
		}
		for _, e := range exposures {
			exposed++
			if got := clearanceOf(e.Clear, raw); math.Abs(got-math.Hypot(clearStep, sideStep)) > 1e-9 {
				t.Fatalf("trial %d: the cleared centre has a clearance of %v", trial, got)
			}
		}
	}
	if exposed < 50 || exposed > 150 {
		t.Errorf("%d of 200 centres were exposed, so the trials hardly test both answers", exposed)
	}
}

func TestClearedCentresCannotBeSolvedForTheirRows(t *testing.T) {
	raw := normalRows(rand.New(rand.NewPCG(5, 5)), 20, 50)
	for f := range raw.Rows { // rows 0 and 1 are each other's nearest
		raw.Set(f, 1, raw.At(f, 0)+0.3*raw.At(f, 1))
	}
	exposures := Exposures(modelOf(20, gaussianAt(raw.Col(0)), gaussianAt(raw.Col(1))), raw)
	if len(exposures) != 2 {
		t.Fatalf("got %v", exposures)
	}
	// No point on the line through the two centres comes near either row.
	for _, along := range floats.Span(make([]float64, 401), -2, 2) {
		guess := scaled(1-along, exposures[0].Clear)
		floats.AddScaled(guess, along, exposures[1].Clear)
		if clearance := clearanceOf(guess, raw); clearance < Clearance {
			t.Fatalf("the blend at %v has a clearance of %v", along, clearance)
		}
	}
}

func TestMeansThatDifferByOneRowDoNotTellIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, size := range []int{3, 4, 10} {
		group := normalRows(rng, 30, size)
		guess := scaled(float64(size), Mean(group))
		floats.AddScaled(guess, -float64(size-1), Mean(group.ColRange(1, size)))
		if clearance := clearanceOf(guess, group); clearance < 2*Clearance {
			t.Errorf("%d rows: the guess has a clearance of %v", size, clearance)
		}
		reversed := dense.Indices(group.Rows)
		slices.Reverse(reversed)
		if !slices.Equal(Mean(group.PickRows(reversed)), dense.Pick(Mean(group), reversed)) {
			t.Errorf("%d rows: the order of the features changes the mean", size)
		}
	}
}

func TestEveryWayOfStatingARowIsFound(t *testing.T) {
	raw := normalRows(rand.New(rand.NewPCG(2, 2)), 12, 300)
	row := raw.Col(77)
	idle := sigmoidAlong(slices.Repeat([]float64{1}, 12))

	partial := slices.Clone(row)
	clear(partial[8:])

	lifted := modelOf(12, gaussianAt(append(scaled(1.0/9, row), 0.9)))
	lifted.Sphere = &models.Sphere{Map: models.Lift, Radius: 9}

	radialForm := modelOf(12, unit.NewBlock(unit.RadialSigmoid, 1, 13,
		dense.FromRows(append(scaled(1/floats.Norm(row, 2), row), 0)), dense.Identity(1), dense.Identity(1)))
	radialForm.Sphere = lifted.Sphere

	covered := modelOf(12, idle)
	covered.Interval = &models.Interval{Cover: &models.Cover{Features: []int{5, 2, 9}, Centres: [][]float64{{row[5], row[2], row[9]}}}}

	for name, m := range map[string]*models.Model{
		"a centre":                       modelOf(12, gaussianAt(row)),
		"a centre on eight inputs":       modelOf(12, gaussianAt(partial)),
		"a centre on the sphere":         lifted,
		"a sigmoid's weights":            modelOf(12, sigmoidAlong(scaled(-3, row))),
		"the radial form of that":        radialForm,
		"the centre of an interval ball": covered,
	} {
		if !HoldsRows(m, raw) {
			t.Errorf("%s is not found", name)
		}
		if HoldsRows(m, raw.ColRange(100, 300)) {
			t.Errorf("%s is found among other rows", name)
		}
	}
}

func TestFewInputsTakeMoreThanAChanceMeeting(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for inputs := 1; inputs < ManyInputs; inputs++ {
		raw := normalRows(rng, inputs, 200)
		for range 300 {
			if HoldsRows(modelOf(inputs, gaussianAt(normalRows(rng, inputs, 1).Data)), raw) {
				t.Fatalf("%d inputs: a random centre holds a row", inputs)
			}
		}
		if !HoldsRows(modelOf(inputs, gaussianAt(raw.Col(5))), raw) {
			t.Errorf("%d inputs: a centre on a row is not found", inputs)
		}
	}
}

func TestALevelOfADesignIsNoRow(t *testing.T) {
	doses := dense.FromRows(slices.Repeat([]float64{1, 2, 4, 8}, LeastSharedRows))
	m := modelOf(1, gaussianAt([]float64{4}))
	if HoldsRows(m, doses) {
		t.Error("a dose that five rows share counts as a row")
	}
	if !HoldsRows(m, doses.ColRange(0, 8)) {
		t.Error("a dose that two rows share does not")
	}
}

func TestARangeEnclosesTheValuesAndQuotesNoSingleRow(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 2000 {
		step := math.Pow(10, float64(trial%9-4))
		values := make([]float64, 4)
		for i := range values {
			values[i] = step * float64(rng.IntN(400)-100*(trial%3))
		}
		low, high := Range(values)
		least, greatest := floats.Min(values), floats.Max(values)
		switch {
		case low > least || high < greatest || high-low > 1.6*(greatest-least):
			t.Fatalf("%v got the range %v to %v", values, low, high)
		case low == least && low != 0 || high == greatest && high != 0:
			t.Fatalf("the range %v to %v quotes one of %v", low, high, values)
		case least >= 0 && low < 0:
			t.Fatalf("%v are never negative, and their range starts at %v", values, low)
		}
	}
	if low, high := Range(slices.Repeat([]float64{1, 2, 3, 4, 5}, LeastSharedRows)); low != 1 || high != 5 {
		t.Errorf("a rating from 1 to 5 got the range %v to %v", low, high)
	}
}
