package experiments

import (
	"context"
	"math"
	"slices"

	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/mixed"
	"basislab/models/table"
)

// Validation says what a model was tested on. It holds no cell of the table.
type Validation struct {
	Kind   validate.Kind `json:"kind" enum:"rows,groups,time,column"`
	Column string        `json:"column,omitempty" doc:"The column of the groups, the time or the split, if there is one."`
	Folds  int           `json:"folds" doc:"How many folds there were: 1 for a single split, and 0 if no row was held out."`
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

// validation describes how some rows were tested.
func (p *problem) validation(t tested, spec Spec) Validation {
	v := Validation{Kind: t.scheme.Kind, Folds: max(len(t.trials), spec.Folds), CrossValidated: p.crossValidates()}
	switch {
	case spec.SplitColumn != "":
		v.Kind, v.Column = validate.ByColumn, spec.SplitColumn
	case v.Kind == validate.ByGroups:
		if p.labels != nil {
			v.Column = p.labels.Column
		}
		v.Groups = len(mixed.Runs(dense.Pick(t.scheme.Groups, t.rows)))
	case v.Kind == validate.ByTime:
		v.Column = p.structure.Time.Axis.Name
		if p.structure.Time.Axis.Type == table.Date {
			v.Days = daysAhead(t)
		}
	}
	return v
}

// daysAhead is the mean time from a trial's last training row to its last test row, or 0 if that is not known.
func daysAhead(t tested) int {
	days := 0.0
	for _, trial := range t.trials {
		days += slices.Max(dense.Pick(t.scheme.Times, trial.Test)) - slices.Max(dense.Pick(t.scheme.Times, trial.Train))
	}
	mean := days / float64(len(t.trials))
	if !dense.IsFinite(mean) {
		return 0
	}
	return int(math.Round(mean))
}

// mostHeldOutCells bounds the predictions that a result keeps. It leaves every row of a small table, unless it has many classes.
const mostHeldOutCells = 50_000

// heldOut samples the tested rows. The sample is the same for every recipe on one split.
func (p *problem) heldOut(ctx context.Context, j *judgement, seed uint64) *HeldOut {
	t := j.quoted
	if t.trials == nil {
		return nil
	}
	count := min(validate.MostCrossValidated, mostHeldOutCells/t.predictions.Rows)
	kept := dense.Sample(newRand(seed, heldOutStream), len(t.rows), count)
	rows := dense.Pick(t.rows, kept)
	h := &HeldOut{
		Lines:     dense.Pick(p.lines, rows),
		Actual:    Cast[Float](dense.Pick(p.y, rows)),
		Predicted: floatRows(t.predictions.PickCols(kept)),
		Baseline:  floatRows(t.trials.WithoutModels().Predict(ctx, p.table(0)).PickCols(kept)),
		Units:     t.scheme.Units(rows),
	}
	if p.labels != nil {
		h.Groups = make([]string, len(rows))
		for i, label := range dense.Pick(p.labels.Of, rows) {
			if label >= 0 {
				h.Groups[i] = p.labels.Names[int(label)]
			}
		}
	}
	if p.structure.Time != nil {
		h.Times = Cast[Float](dense.Pick(p.structure.Time.Of, rows))
		h.TimeAxis = &p.structure.Time.Axis
	}
	return h
}

func floatRows(m dense.Matrix) [][]Float {
	var rows [][]Float
	for _, values := range m.RowSlices() {
		rows = append(rows, Cast[Float](values))
	}
	return rows
}

// Plan is what a fit of a spec would do, as far as that is known before it starts.
type Plan struct {
	Task string `json:"task" enum:"regression,classification"`
	// FewIntegers marks a target that will be fitted as an amount, though it could be codes for classes.
	FewIntegers bool `json:"few_integers,omitempty"`
	// Group and Time name the columns that have those roles, whether found or chosen.
	Group string `json:"group,omitempty"`
	Time  string `json:"time,omitempty"`
	// HasGroups and HasTime also hold where no column has the role: for rows with equal inputs, or for the rows' order.
	HasGroups bool `json:"has_groups,omitempty"`
	HasTime   bool `json:"has_time,omitempty"`
	// GroupIsInput marks a measurement that sorts the rows into groups, and is more than their label.
	GroupIsInput bool `json:"group_is_input,omitempty"`
	// Validation is the cautious one. Where that is in doubt, a cross-validation tries new rows too, and may quote those.
	Validation Validation `json:"validation"`
	// Found says what the lab found by itself.
	Found []string `json:"found"`
}

// Preview returns the plan of a spec, or the fault that would keep it from running.
func Preview(t *table.Table, spec Spec) (Plan, error) {
	spec, _, err := spec.Normalise()
	if err != nil {
		return Plan{}, err
	}
	p, err := newProblem(context.Background(), t, spec)
	if err != nil {
		return Plan{}, err
	}
	planned := p.heldOutOnce(nil)
	if p.crossValidates() {
		for _, split := range p.splittable(p.train).CrossValidation(spec.Seed) {
			planned.trials = append(planned.trials, validate.Trial{Split: split})
		}
		planned.rows = planned.trials.Tested()
	}
	plan := Plan{
		Task:        models.Regression,
		FewIntegers: p.fewIntegers,
		Validation:  p.validation(planned, spec),
		Found:       p.structure.Describe(),
	}
	if p.target.Type == table.Category {
		plan.Task = models.Classification
	}
	plan.HasGroups = p.structure.Groups != nil
	plan.HasTime = p.structure.Time != nil
	if p.labels != nil {
		plan.Group = p.labels.Column
		plan.GroupIsInput = slices.ContainsFunc(p.inputs, func(v models.Variable) bool { return v.Name == plan.Group })
	}
	if p.structure.Time != nil {
		plan.Time = p.structure.Time.Axis.Name
	}
	return plan, nil
}
