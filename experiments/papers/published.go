package papers

import (
	_ "embed" // the printed figures
	"encoding/json"
	"slices"
	"sync"
)

//go:embed published.json
var publishedFile []byte

// printedTable is one table as published, uncorrected.
type printedTable struct {
	Source  string
	Columns []string
	Rows    []printedRow
}

// printedRow has the fields of its own table only.
type printedRow struct {
	// The slides have these. A nil figure was not printed.
	Method       string
	Mean, Spread []*float64

	// The memo has these.
	Function, Scheme string
	Centres          int `json:"centres_or_units"`
	Unit             int
	C, Eps           float64
	Norm             float64 `json:"w_norm"`
	TrainLinf        float64 `json:"train_linf"`
	TrainL2          float64 `json:"train_l2"`
	TestLinf         float64 `json:"test_linf"`
	TestL2           float64 `json:"test_l2"`
}

// published returns the printed tables, by their keys.
var published = sync.OnceValue(func() map[string]printedTable {
	var tables map[string]printedTable
	if err := json.Unmarshal(publishedFile, &tables); err != nil {
		panic(err) // The file is part of the program.
	}
	return tables
})

// hasMethod reports whether a table of the slides has a row of this name.
func (t printedTable) hasMethod(name string) bool {
	return slices.ContainsFunc(t.Rows, func(row printedRow) bool { return row.Method == name })
}

// figure returns what a table of the slides prints for a method in a column.
func (t printedTable) figure(method, column string) (mean, spread Float) {
	at := slices.Index(t.Columns, column)
	for _, row := range t.Rows {
		if row.Method == method && row.Mean[at] != nil {
			return Float(*row.Mean[at]), Float(*row.Spread[at])
		}
	}
	return absent, absent
}
