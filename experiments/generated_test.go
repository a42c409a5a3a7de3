package experiments_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

// generate writes a table in the form that [read] takes. row returns the cells of each.
func generate(header string, rows int, row func(r int) []any) string {
	lines := []string{header}
	for r := range rows {
		var cells []string
		for _, cell := range row(r) {
			cells = append(cells, fmt.Sprint(cell))
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, " / ")
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

func normals(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

// independentRows has the inputs a, b and c, and a function of the first two plus noise of 1.
func independentRows(seed uint64, rows int, f func(a, b float64) float64) string {
	rng := newRand(seed)
	return generate("a,b,c,y", rows, func(int) []any {
		x := normals(rng, 4)
		return []any{x[0], x[1], x[2], f(x[0], x[1]) + x[3]}
	})
}

// replicatedRows measures each sample three times: y = a + the sample's noise of 1 + a little of the measurement's own.
func replicatedRows(seed uint64, samples int) string {
	rng := newRand(seed)
	var x []float64
	return generate("a,b,c,y", 3*samples, func(r int) []any {
		if r%3 == 0 {
			x = normals(rng, 4)
		}
		return []any{x[0], x[1], x[2], x[0] + x[3] + 0.1*rng.NormFloat64()}
	})
}

const visits = 10

// visitRows has subjects whose age and BMI have no effect, and whose own levels have a deviation of 4. The noise within is 1.
// The labels of two seeds differ.
func visitRows(seed uint64, subjects int, label string, effect func(dose float64) float64) string {
	rng := newRand(seed)
	var own []float64
	return generate(label+",age,bmi,dose,y", visits*subjects, func(r int) []any {
		if r%visits == 0 {
			own = normals(rng, 3)
		}
		dose := 10 * rng.Float64()
		name := fmt.Sprintf("S%d-%d", seed, r/visits)
		return []any{name, math.Round(50 + 12*own[0]), 26 + 4*own[1], dose, effect(dose) + 4*own[2] + rng.NormFloat64()}
	})
}

func noEffect(float64) float64 { return 0 }

// walkRows is four random walks that have nothing to do with one another.
func walkRows(seed uint64, rows int) string {
	rng := newRand(seed)
	at := make([]float64, 4)
	return generate("a,b,c,y", rows, func(int) []any {
		for i := range at {
			at[i] += rng.NormFloat64()
		}
		return []any{at[0], at[1], at[2], at[3]}
	})
}

// datedRows is y = 2a + an error that keeps some share of itself from one day to the next.
func datedRows(days int, persistence float64) string {
	rng := newRand(1)
	drift := 0.0
	return generate("date,a,y", days, func(r int) []any {
		drift = persistence*drift + 0.5*rng.NormFloat64()
		a := rng.NormFloat64()
		return []any{time.Date(2024, 1, 1+r, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), a, 2*a + drift}
	})
}
