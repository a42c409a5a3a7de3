package experiments

import (
	"basislab/experiments/validate"
	"basislab/models"
)

// Validation says what a model was tested on. It holds no cell of the table.
type Validation struct {
	Kind   validate.Kind `json:"kind" enum:"rows,groups,time,column"`
	Column string        `json:"column,omitempty" doc:"The column of the groups, the time or the split, if there is one."`
	Folds  int           `json:"folds" doc:"How many fits the test scores come from: 1 for a single split, and 0 for none."`
	// CrossValidated tells the automatic validation of a small table from a split.
	CrossValidated bool `json:"cross_validated,omitempty" doc:"The model was trained on every row, and others were scored."`
	Groups         int  `json:"groups,omitempty" doc:"How many groups were held out."`
	Days           int  `json:"days,omitempty" doc:"For a column of dates, how far ahead each fit was tested."`
}

// HeldOut is a sample of the rows behind [Metrics.Test], each with the prediction of a fit that did not see it.
// All of it is data.
type HeldOut struct {
	Lines  []int32 `json:"lines"`
	Actual []Float `json:"actual"`
	// Predicted has one row for a number, or a row of probabilities for each class.
	Predicted [][]Float `json:"predicted"`
	// Baseline is as Predicted, from the mean or the class shares of that fit's training rows.
	Baseline [][]Float `json:"baseline"`
	// Units numbers the parts of the table whose errors are independent: rows, groups, or stretches of time.
	Units []int `json:"units"`
	// Groups holds each row's label, and is nil if no column labels groups.
	Groups []string `json:"groups,omitempty"`
	// Times holds each row's time, and is nil if the rows have no order in time.
	Times []Float `json:"times,omitempty"`
	// TimeAxis describes Times. Without a column of time they are the lines of the file.
	TimeAxis *models.Variable `json:"time_axis,omitempty"`
}
