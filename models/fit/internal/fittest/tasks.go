// Package fittest holds the generated tables and the measures that the recipes' tests share.
package fittest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
)

func generator(seed, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, stream)) //nolint:gosec // repeatable by design
}

// Number returns a numeric variable.
func Number(name string) models.Variable { return models.Variable{Name: name, Type: table.Number} }

// Category returns a variable of so many levels.
func Category(name string, levels int) models.Variable {
	v := models.Variable{Name: name, Type: table.Category}
	for level := range levels {
		v.Levels = append(v.Levels, fmt.Sprint("level", level))
	}
	return v
}

// Regression returns the task of predicting y from the rows of raw, which are numbers.
func Regression(raw dense.Matrix, y []float64) fit.Task {
	task := fit.Task{Raw: raw, Target: Number("y"), Y: y}
	for j := range raw.Rows {
		task.Inputs = append(task.Inputs, Number(fmt.Sprint("x", j)))
	}
	return task
}

// Function samples f with noise, on inputs that are uniform in [−2, 2].
func Function(seed uint64, rows, inputs int, noise float64, f func(x []float64) float64) fit.Task {
	rng := generator(seed, 9)
	raw := dense.New(inputs, rows)
	for i := range raw.Data {
		raw.Data[i] = 4*rng.Float64() - 2
	}
	y := make([]float64, rows)
	for r := range y {
		y[r] = f(raw.Col(r)) + noise*rng.NormFloat64()
	}
	task := Regression(raw, y)
	task.Threads = 2
	return task
}

// StepAndBump is one sigmoid and one Gaussian of the first two inputs.
func StepAndBump(x []float64) float64 {
	step := 2 / (1 + math.Exp(-3*(x[0]+x[1])))
	bump := 1.5 * math.Exp(-2*((x[0]+1)*(x[0]+1)+(x[1]+1)*(x[1]+1)))
	return step + bump
}

// Mixed has a number with gaps, a long-tailed one, a category, and an input that
// does not matter. With no classes the target is a number; classes are ranges of that number.
func Mixed(seed uint64, rows, classes int) fit.Task {
	rng := generator(seed, 9)
	task := fit.Task{
		Inputs: []models.Variable{Number("a"), Number("b"), Category("c", 3), Number("idle")},
		Target: Number("y"),
		Raw:    dense.New(4, rows),
	}
	if classes > 0 {
		task.Target = Category("y", classes)
	}
	for r := range rows {
		a := rng.NormFloat64()
		b := rng.NormFloat64()
		c := float64(rng.IntN(3))
		y := 2*a + 0.5*b + c - 1 + 0.1*rng.NormFloat64()
		if classes > 0 {
			y = math.Floor(float64(classes) / (1 + math.Exp(-y/1.3)))
		}
		if r%25 == 0 {
			a = math.NaN()
		}
		for i, v := range []float64{a, math.Exp(b), c, rng.Float64()} {
			task.Raw.Set(i, r, v)
		}
		task.Y = append(task.Y, y)
	}
	return task
}

// Ragged has classes that k-means cuts into very small clusters: few rows, many
// inputs, and long tails. One more class has a single row.
func Ragged(seed uint64, inputs, rows, classes int) fit.Task {
	rng := generator(seed, 11)
	task := Regression(dense.New(inputs, rows), make([]float64, rows))
	task.Target = Category("class", classes+1)
	for r := range rows {
		class := r % classes
		if r == rows-1 {
			class = classes
		}
		spread := math.Exp(0.5 * rng.NormFloat64())
		for j := range inputs {
			centre := math.Sin(float64((class + 1) * (j + 1) * (1 + r%3)))
			task.Raw.Set(j, r, centre+0.6*spread*rng.NormFloat64())
		}
		task.Y[r] = float64(class)
	}
	return task
}

// Levels has categories alone. Its target is the number of the first one's level.
func Levels(seed uint64, rows, inputs, levels int) fit.Task {
	rng := generator(seed, 5)
	task := fit.Task{Raw: dense.New(inputs, rows), Target: Number("y")}
	for j := range inputs {
		task.Inputs = append(task.Inputs, Category(fmt.Sprint("c", j), levels))
	}
	for i := range task.Raw.Data {
		task.Raw.Data[i] = float64(rng.IntN(levels))
	}
	task.Y = task.Raw.Row(0)
	return task
}
