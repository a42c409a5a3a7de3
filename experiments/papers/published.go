package papers

import (
	_ "embed" // the printed figures
	"encoding/json"
	"sync"
)

//go:embed published.json
var publishedFile []byte

// printed is one table as published, uncorrected. A row has the fields of its own table only.
type printed struct {
	Source  string
	Columns []string
	Rows    []struct {
		// The slides. A nil figure was not printed.
		Method       string
		Mean, Spread []*float64

		// The memo.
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
}

var published = sync.OnceValue(func() (tables map[string]printed) {
	if err := json.Unmarshal(publishedFile, &tables); err != nil {
		panic(err) // it is part of the program
	}
	return tables
})
