package papers

import (
	"fmt"
	"slices"
	"strconv"
)

var (
	pumadyn8  = pumadyn(8, map[string]float64{"64": 0.46, "128": 0.38, "512": 0.33, "1024": 0.325}, puma8)
	pumadyn32 = pumadyn(32, nil, puma32, standIn)
)

// pumadyn is the reproduction on the arm with so many inputs. It takes the first of the sources that is supplied.
func pumadyn(inputs int, goals map[string]float64, sources ...*Source) *Reproduction {
	return &Reproduction{
		Name:    fmt.Sprint("prbfn-pumadyn", inputs),
		Title:   fmt.Sprintf("A robot arm with %d inputs", inputs),
		Summary: "The angular acceleration of a simulated arm, learned from 64 to 1,024 noisy rows.",
		Measure: "Test squared error over variance, by the number of training rows. Mean ± standard error. Lower is better.",
		Protocol: []string{
			"Half of the 8,192 rows are cut into separate training sets: eight of each size, and four of 1,024. " +
				"Each is tested on its own share of the other half.",
			methodsNote,
			claimsNote,
			testNote,
		},
		Assumptions: []string{
			"The slides name neither the variant nor the error. " +
				"We take " + sources[0].Name + " and DELVE’s protocol, with the rows in the file’s order.",
		},
		Sources: sources,
		key:     fmt.Sprint("slides_pumadyn", inputs),
		plan:    func(tables Tables, count repeats) Plan { return planPumadyn(tables, sources, count) },
		report: slide{
			methods:       allMethods,
			measure:       func(o Outcome) float64 { return float64(*o.Summary.Metrics.Test.SMSE) },
			slack:         0.005,
			standardError: true,
			goals:         goals,
			columnUnit:    " rows",
		}.report,
	}
}

// DELVE's protocol cuts the first half of the rows into training sets of each size, and the second into their test sets.
const (
	pumadynHalf     = 4096
	pumadynMostSets = 8
	// pumadynQuickRows is the largest training set of the quick version.
	pumadynQuickRows = 128
)

var pumadynSizes = []int{64, 128, 512, 1024}

func planPumadyn(tables Tables, sources []*Source, count repeats) Plan {
	var plan Plan
	supplied := slices.IndexFunc(sources, func(s *Source) bool { return tables[s] != nil })
	if supplied < 0 {
		return plan
	}
	source := sources[supplied]
	rows := tables[source]
	if source == standIn {
		plan.Notes = []string{StandInNote}
		rows = withNoise(rows)
	}
	for _, size := range pumadynSizes {
		if count.quick && size > pumadynQuickRows {
			break
		}
		sets := min(pumadynMostSets, pumadynHalf/size)
		for set := range max(count.of(sets), leastSamples) {
			plan.Batches = append(plan.Batches, Batch{
				Name: fmt.Sprintf("%s, %d rows, set %d", source.Name, size, set+1),
				CSV:  rows.sheetOf(delveSet(set, size, pumadynHalf/sets)),
				Fits: fitsOf(allMethods, onSplit(set), strconv.Itoa(size), set),
			})
		}
	}
	return plan
}

// delveSet gives the part of each row in one pair of a training set and a test set.
func delveSet(set, trainRows, testRows int) func(row int) string {
	return func(row int) string {
		switch {
		case row < pumadynHalf && row/trainRows == set:
			return trainPart
		case row >= pumadynHalf && (row-pumadynHalf)/testRows == set:
			return testPart
		}
		return ""
	}
}

// standInNoise is the deviation of the noise that [StandInNote] tells of.
const standInNoise = 0.02

// withNoise returns the stand-in with noise on its target, unless its file has that already.
func withNoise(rows *suppliedTable) *suppliedTable {
	if rows.noisy {
		return rows
	}
	rng := stream("noise", 0)
	noisy := *rows
	noisy.y = make([]string, len(rows.y))
	for r, cell := range rows.y {
		y, _ := strconv.ParseFloat(cell, 64) // plainCells wrote it.
		// The conversion forbids a fused multiply-add, so that every processor gets the same checksum.
		noise := float64(standInNoise * rng.NormFloat64())
		noisy.y[r] = exactText(y + noise)
	}
	return &noisy
}
