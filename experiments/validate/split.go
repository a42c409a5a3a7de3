package validate

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/table"
)

// Rows are the rows of a table that are to be split, with what a split may go by.
type Rows struct {
	// Indices lists the rows, in ascending order.
	Indices []int
	// Y is the target's raw value in every row of the table.
	Y []float64
	// Classes is the number of classes, or 0 for a target of numbers. A random split is stratified by class.
	Classes int
}

// Split lists the rows that train a model and the rows that test it, each in ascending order.
type Split struct {
	Train, Test []int
}

// Holdout tests on a random share of each class. Every class keeps at least one training row.
func (rows Rows) Holdout(share float64, seed uint64) Split {
	isTest := make([]bool, len(rows.Y))
	// What rounding leaves over is carried to the next class, so that the shares of small classes add up.
	owed := 0.0
	for _, stratum := range rows.shuffledStrata(seed) {
		owed += share * float64(len(stratum))
		count := max(min(int(math.Round(owed)), len(stratum)-1), 0)
		for _, r := range stratum[:count] {
			isTest[r] = true
		}
		owed -= float64(count)
	}
	return rows.partition(isTest)
}

// Fold tests on one fold of a cross-validation, counting from 0. The folds of one seed test each row once.
func (rows Rows) Fold(fold, folds int, seed uint64) Split {
	isTest := make([]bool, len(rows.Y))
	// Dealing the classes out in turn gives every fold its share of each.
	for i, r := range slices.Concat(rows.shuffledStrata(seed)...) {
		isTest[r] = i%folds == fold
	}
	return rows.partition(isTest)
}

// ByColumn follows a column of t whose cells say train or test. Any other cell is a [message.InputError].
func (rows Rows) ByColumn(t *table.Table, column *table.Column) (Split, error) {
	isTest := make([]bool, len(rows.Y))
	for _, r := range rows.Indices {
		cell := column.Text(r)
		isTest[r] = strings.EqualFold(cell, "test")
		if !isTest[r] && !strings.EqualFold(cell, "train") {
			return Split{}, message.Errorf("line %d, column %s: a split column holds only train and test, not %s",
				t.Lines[r], message.Quote(column.Name), message.Quote(cell))
		}
	}
	return rows.partition(isTest), nil
}

// ByClass sorts some of the rows by their class, and keeps their order within each.
func (rows Rows) ByClass(indices []int) [][]int {
	classes := make([][]int, rows.Classes)
	for _, r := range indices {
		class := int(rows.Y[r])
		classes[class] = append(classes[class], r)
	}
	return classes
}

// shuffledStrata returns the rows in random order: class by class or, for numbers, all together.
func (rows Rows) shuffledStrata(seed uint64) [][]int {
	shuffled := slices.Clone(rows.Indices)
	rng := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // repeatable by design
	rng.Shuffle(len(shuffled), func(a, b int) {
		shuffled[a], shuffled[b] = shuffled[b], shuffled[a]
	})
	if rows.Classes == 0 {
		return [][]int{shuffled}
	}
	return rows.ByClass(shuffled)
}

func (rows Rows) partition(isTest []bool) Split {
	var split Split
	for _, r := range rows.Indices {
		if isTest[r] {
			split.Test = append(split.Test, r)
		} else {
			split.Train = append(split.Train, r)
		}
	}
	return split
}
