package validate

import (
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
	Scheme
}

// Split lists the rows that train a model and the rows that test it, each in ascending order.
type Split struct {
	Train, Test []int
}

// Holdout tests on a share of the rows: the latest, or else a random share of each class, in whole groups.
// Every class keeps at least one training row.
func (rows Rows) Holdout(share float64, seed uint64) Split {
	if share == 0 {
		return Split{Train: rows.Indices}
	}
	if rows.Kind == ByTime {
		return rows.forward(1-share, 1)[0]
	}
	isTest := make([]bool, len(rows.Y))
	strata := rows.shuffledStrata(seed)
	tested := 0
	// What rounding leaves over is carried to the next class, so that the shares of small classes add up.
	owed := 0.0
	for _, stratum := range strata {
		owed += share * float64(len(slices.Concat(stratum...)))
		for _, set := range stratum[:max(len(stratum)-1, 0)] {
			// One group is held out even if it is more than the share.
			if owed < float64(len(set))/2 && (tested > 0 || rows.Kind != ByGroups) {
				break
			}
			mark(isTest, set)
			tested++
			owed -= float64(len(set))
		}
	}
	return rows.partition(isTest)
}

// Folds returns the splits of a cross-validation, which test each row once. In time, the rows are cut into one part
// more than there are folds, and each part but the first is tested by a fit to those before it.
// There are fewer splits if the groups or the moments cannot fill so many.
func (rows Rows) Folds(folds int, seed uint64) []Split {
	if rows.Kind == ByTime {
		return rows.forward(1/float64(folds+1), folds)
	}
	// Dealing the classes out in turn gives every fold its share of each.
	sets := slices.Concat(rows.shuffledStrata(seed)...)
	splits := make([]Split, min(folds, len(sets)))
	for fold := range splits {
		isTest := make([]bool, len(rows.Y))
		for i := fold; i < len(sets); i += folds {
			mark(isTest, sets[i])
		}
		splits[fold] = rows.partition(isTest)
	}
	return splits
}

// MostCrossValidated is the largest table whose automatic validation is a cross-validation. The error on a fifth of a
// larger one is known to a few percent.
const MostCrossValidated = 5000

const (
	// A table of up to fewRows gets more folds: its fits are quick, and they gain most from each row.
	fewRows, manyFolds, usualFolds = 300, 10, 5
	// In time there are forwardFolds, and the first trains on firstShare of the rows. A fit to less would not
	// resemble the one to all of them. Each then looks a fifth of the table ahead, as a single split does.
	forwardFolds, firstShare = 2, 0.6
)

// CrossValidation returns the splits by which a small table is validated.
func (rows Rows) CrossValidation(seed uint64) []Split {
	switch {
	case rows.Kind == ByTime:
		return rows.forward(firstShare, forwardFolds)
	case len(rows.Indices) <= fewRows:
		return rows.Folds(manyFolds, seed)
	}
	return rows.Folds(usualFolds, seed)
}

// forward cuts the rows after a first share into so many windows. Each is tested by a fit to all the rows before it.
// Rows of one moment stay together, and a window that is left with none is dropped.
func (rows Rows) forward(first float64, windows int) []Split {
	moments := rows.sets(rows.Indices)
	if len(moments) < 2 {
		return []Split{{Train: rows.Indices}}
	}
	tests := make([][]int, windows)
	var train []int
	before := 0
	for i, moment := range moments {
		middle := (float64(before) + float64(len(moment))/2) / float64(len(rows.Indices))
		before += len(moment)
		if i == 0 || middle < first && i < len(moments)-1 {
			train = append(train, moment...)
			continue
		}
		window := min(max(int((middle-first)/(1-first)*float64(windows)), 0), windows-1)
		tests[window] = append(tests[window], moment...)
	}
	var splits []Split
	for _, test := range tests {
		if len(test) > 0 {
			splits = append(splits, Split{Train: slices.Sorted(slices.Values(train)), Test: slices.Sorted(slices.Values(test))})
			train = append(train, test...)
		}
	}
	return splits
}

func mark(isTest []bool, rows []int) {
	for _, r := range rows {
		isTest[r] = true
	}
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

// shuffledStrata returns the sets of rows in random order: class by class or, for numbers, all together.
// A group's class is that of its first row.
func (rows Rows) shuffledStrata(seed uint64) [][][]int {
	sets := rows.sets(rows.Indices)
	rng := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // repeatable by design
	rng.Shuffle(len(sets), func(a, b int) {
		sets[a], sets[b] = sets[b], sets[a]
	})
	if rows.Classes == 0 {
		return [][][]int{sets}
	}
	strata := make([][][]int, rows.Classes)
	for _, set := range sets {
		class := int(rows.Y[set[0]])
		strata[class] = append(strata[class], set)
	}
	return strata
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
