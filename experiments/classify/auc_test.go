package classify

import (
	"math"
	"math/rand/v2"
	"testing"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

// drawRows gives each row's own class a lead in normal scores of some spread.
func drawRows(classes, rows int, lead, spread float64) (probabilities dense.Matrix, y []float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	scores := dense.New(classes, rows)
	for i := range scores.Data {
		scores.Data[i] = spread * rng.NormFloat64()
	}
	y = make([]float64, rows)
	for r := range y {
		class := rng.IntN(classes)
		y[r] = float64(class)
		scores.Row(class)[r] += lead
	}
	likelihood.Probabilities(&probabilities, scores)
	return probabilities, y
}

func areaByPairs(p, y []float64, class float64) float64 {
	var wins, pairs float64
	for i := range y {
		for j := range y {
			if y[i] != class || y[j] == class {
				continue
			}
			pairs++
			if p[i] > p[j] {
				wins++
			} else if p[i] == p[j] {
				wins += 0.5
			}
		}
	}
	return wins / pairs
}

// No spread makes every pair a tie, and a wide one gives probabilities of exactly 0 and 1.
func TestAreasEqualACountOfEveryPair(t *testing.T) {
	for _, spread := range []float64{0, 1e-15, 1, 30, 1000} {
		probabilities, y := drawRows(4, 300, spread, spread)
		for class, got := range classAUCs(probabilities, y) {
			want := areaByPairs(probabilities.Row(class), y, float64(class))
			if got != want {
				t.Errorf("with a spread of %v, class %d has %v, want %v", spread, class, got, want)
			}
		}
	}
}

func TestAClassWithoutRowsHasNoArea(t *testing.T) {
	probabilities := dense.FromRows([]float64{0.6, 0.2}, []float64{0.1, 0.1}, []float64{0.3, 0.7})
	y := []float64{0, 2}
	if !math.IsNaN(classAUCs(probabilities, y)[1]) || AUC(probabilities, y) != 1 {
		t.Errorf("the areas are %v", classAUCs(probabilities, y))
	}
	if !math.IsNaN(AUC(probabilities, []float64{2, 2})) {
		t.Error("rows of one class have an area")
	}
}

func BenchmarkAUCOfManyClasses(b *testing.B) {
	probabilities, y := drawRows(200, 100_000, 1, 1)
	for b.Loop() {
		AUC(probabilities, y)
	}
}
