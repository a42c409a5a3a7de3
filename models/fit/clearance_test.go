package fit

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

// raggedTask has classes that k-means cuts into very small clusters: few rows, many inputs, and long tails.
// Its last class has a single row.
func raggedTask(seed uint64, inputs, rows, classes int) Task {
	rng := rand.New(rand.NewPCG(seed, 11))
	task := Task{Raw: dense.New(inputs, rows), Target: models.Variable{Name: "class", Type: table.Category}}
	for class := range classes + 1 {
		task.Target.Levels = append(task.Target.Levels, fmt.Sprint("c", class))
	}
	for j := range inputs {
		task.Inputs = append(task.Inputs, models.Variable{Name: fmt.Sprint("x", j), Type: table.Number})
	}
	for r := range rows {
		class := r % classes
		if r == rows-1 {
			class = classes
		}
		spread := math.Exp(0.5 * rng.NormFloat64())
		for j := range inputs {
			task.Raw.Set(j, r, math.Sin(float64((class+1)*(j+1)*(1+r%3)))+0.6*spread*rng.NormFloat64())
		}
		task.Y = append(task.Y, float64(class))
	}
	return task
}

// clearanceOf is a centre's distance to the nearest column of x, over that column's distance to the next.
func clearanceOf(centre []float64, x dense.Matrix) float64 {
	squares := make([]float64, x.Cols)
	unit.SquaredDistances(squares, x, centre)
	nearest := floats.MinIdx(squares)
	distance := squares[nearest]
	unit.SquaredDistances(squares, x, x.Col(nearest))
	squares[nearest] = math.Inf(1)
	return math.Sqrt(distance / floats.Min(squares))
}

func leastClearance(m *models.Model, raw dense.Matrix) float64 {
	x := m.Features(raw)
	least := math.Inf(1)
	for k := range m.Network.Units() {
		b, unit := m.Network.Unit(k)
		if shape := b.Kind.Shape(b, unit); shape.Radial() {
			least = min(least, clearanceOf(shape.Centre, x))
		}
	}
	if m.Interval != nil && m.Interval.Cover != nil {
		for _, centre := range m.Interval.Cover.Centres {
			least = min(least, clearanceOf(centre, x.PickRows(m.Interval.Cover.Features)))
		}
	}
	return least
}

func TestTheDefaultFitKeepsItsCentresOffTheRows(t *testing.T) {
	for seed, shape := range [][3]int{{60, 100, 2}, {20, 150, 4}, {8, 120, 11}, {30, 40, 10}} {
		task := raggedTask(uint64(seed), shape[0], shape[1], shape[2])
		regression := task
		regression.Target = models.Variable{Name: "y", Type: table.Number}
		for name, task := range map[string]Task{"classes": task, "regression": regression} {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				t.Parallel()
				m := mustFit(t, hybrid, task, nil).Model
				if least := leastClearance(m, task.Raw); m.HoldsRows || least < 0.2 {
					t.Errorf("the least clearance is %.3f, and holds_rows is %v", least, m.HoldsRows)
				}
			})
		}
	}
}

func TestEveryRecipeIsMarkedIfACentreLiesOnARow(t *testing.T) {
	task := raggedTask(1, 12, 80, 2)
	for _, recipe := range Recipes {
		t.Run(recipe.Name, func(t *testing.T) {
			t.Parallel()
			m := mustFit(t, recipe, task, nil).Model
			if least := leastClearance(m, task.Raw); least < 0.2 && !m.HoldsRows {
				t.Errorf("the least clearance is %.3f, and the model is not marked", least)
			}
		})
	}
}

func TestAMovedCentreIsMadeUpFor(t *testing.T) {
	task := raggedTask(2, 10, 200, 2)
	m := mustFit(t, Yardstick, task, nil).Model
	x := m.Features(task.Raw)
	m.Network = models.NewNetwork(x.Rows, 1, gaussiansAt(x.ColRange(0, 30).Transposed().RowSlices(), slices.Repeat([]float64{0.3}, x.Rows)))
	for k := range m.Network.Weights.Data {
		m.Network.Weights.Data[k] = math.Cos(float64(k))
	}
	before := m.Network.Clone()

	if clearCentres(&job{}, m, task.Raw) || leastClearance(m, task.Raw) < 0.2 {
		t.Fatalf("the least clearance is still %v", leastClearance(m, task.Raw))
	}
	moved := m.Network.Clone()
	moved.Weights, moved.Bias = before.Weights, before.Bias
	change := func(n models.Network) float64 { return floats.Distance(n.Evaluate(x).Data, before.Evaluate(x).Data, 2) }
	if change(m.Network) > change(moved)/2 {
		t.Errorf("the answers changed by %v, and by %v with the old output weights", change(m.Network), change(moved))
	}
}
