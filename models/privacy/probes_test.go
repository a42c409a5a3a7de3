package privacy

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

func TestEveryWayOfStatingARowIsFound(t *testing.T) {
	raw := normalRows(rand.New(rand.NewPCG(2, 2)), 12, 300)
	row := raw.Col(77)
	idle := sigmoidAlong(slices.Repeat([]float64{1}, 12))

	partial := slices.Clone(row)
	clear(partial[8:])

	lifted := modelOf(12, gaussianAt(append(dense.Scaled(1.0/9, row), 0.9)))
	lifted.Sphere = &models.Sphere{Map: models.Lift, Radius: 9}

	radialForm := modelOf(12, unit.NewBlock(unit.RadialSigmoid, 1, 13,
		dense.FromRows(append(dense.Scaled(1/floats.Norm(row, 2), row), 0)), dense.Identity(1), dense.Identity(1)))
	radialForm.Sphere = lifted.Sphere

	covered := modelOf(12, idle)
	cover := &models.Cover{Features: []int{5, 2, 9}, Centres: [][]float64{{row[5], row[2], row[9]}}}
	covered.Interval = &models.Interval{Cover: cover}

	for name, m := range map[string]*models.Model{
		"a centre":                       modelOf(12, gaussianAt(row)),
		"a centre on eight inputs":       modelOf(12, gaussianAt(partial)),
		"a centre on the sphere":         lifted,
		"a sigmoid's weights":            modelOf(12, sigmoidAlong(dense.Scaled(-3, row))),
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
