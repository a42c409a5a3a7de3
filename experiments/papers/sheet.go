package papers

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
)

// The cells of a sheet's split column.
const (
	trainPart = "train"
	testPart  = "test"
)

func partOf(trains bool) string {
	if trains {
		return trainPart
	}
	return testPart
}

// sheet builds a table whose columns are split, x1, x2, … and y.
type sheet struct{ csv strings.Builder }

func (s *sheet) String() string { return s.csv.String() }

// addCells adds a row, and the header before the first.
func (s *sheet) addCells(part string, inputs []string, y string) {
	if s.csv.Len() == 0 {
		s.csv.WriteString("split")
		for i := range inputs {
			s.csv.WriteString(",x" + strconv.Itoa(i+1))
		}
		s.csv.WriteString(",y\n")
	}
	s.csv.WriteString(part + "," + strings.Join(inputs, ",") + "," + y + "\n")
}

// add adds a row of numbers.
func (s *sheet) add(part string, y float64, x ...float64) {
	inputs := make([]string, len(x))
	for i, value := range x {
		inputs[i] = exactText(value)
	}
	s.addCells(part, inputs, exactText(y))
}

// addGrid adds the value of f at each pair of an x1 and an x2.
func (s *sheet) addGrid(part string, x1s, x2s []float64, f func(x1, x2 float64) float64) {
	for _, x1 := range x1s {
		for _, x2 := range x2s {
			s.add(part, f(x1, x2), x1, x2)
		}
	}
}

// exactText writes a number so that it reads back exactly.
func exactText(v float64) string { return strconv.FormatFloat(v, 'e', -1, 64) }

// onSplit is the spec of a fit on a sheet. The repeat is its seed.
func onSplit(repeat int) experiments.Spec {
	return experiments.Spec{Target: "y", SplitColumn: "split", Seed: uint64(repeat)}.AsPublished()
}

// stream is the random numbers of one repeat of one table.
func stream(name string, repeat int) *rand.Rand {
	var seed [32]byte
	copy(seed[:], fmt.Sprint(repeat, " ", name))
	return rand.New(rand.NewChaCha8(seed)) //nolint:gosec // repeatable by design
}

func evenlySpaced(count int, from, to float64) []float64 {
	return floats.Span(make([]float64, count), from, to)
}

func uniform(rng *rand.Rand, from, to float64) float64 { return from + (to-from)*rng.Float64() }
