package views

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// Residuals are the errors on held-out rows, set out along time and by group.
type Residuals struct {
	Label  string  `json:"label" doc:"What a value is."`
	Lines  []int32 `json:"lines"`
	Values []Float `json:"values"`
	// ByTime and ByGroup are nil for rows that have no such thing.
	ByTime  *ResidualsByTime  `json:"by_time,omitempty"`
	ByGroup *ResidualsByGroup `json:"by_group,omitempty"`
}

// ResidualsByTime places each residual in time, and follows their mean.
type ResidualsByTime struct {
	Axis  plot.Axis `json:"axis"`
	Times []Float   `json:"times" doc:"One for each value."`
	// MeanTimes and Means are those of stretches of time that have about the same number of rows.
	MeanTimes []Float `json:"mean_times"`
	Means     []Float `json:"means"`
}

// ResidualsByGroup gives each residual its group. The groups are in rising order of their mean.
type ResidualsByGroup struct {
	Column string   `json:"column"`
	Labels []string `json:"labels"`
	Means  []Float  `json:"means"`
	Groups []int    `json:"groups" doc:"For each value, its index into labels."`
}

// newResiduals returns nil if the rows have neither times nor groups.
func (s *Source) newResiduals(held *experiments.HeldOut) *Residuals {
	if held == nil || held.Times == nil && held.Groups == nil {
		return nil
	}
	label, values := residualsOf(s.Model.Target, held)
	view := &Residuals{Label: label, Lines: held.Lines, Values: plot.Rounded(values)}
	if held.Times != nil {
		view.ByTime = newResidualsByTime(held, values)
	}
	if held.Groups != nil {
		view.ByGroup = newResidualsByGroup(s.groupColumn(), held.Groups, values)
	}
	return view
}

// residualsOf returns actual less predicted. Two classes count as 0 and 1. Among more, which have no order, a row's
// residual is the probability that went to the wrong ones.
func residualsOf(target models.Variable, held *experiments.HeldOut) (label string, values []float64) {
	values = make([]float64, len(held.Actual))
	if len(target.Levels) > 2 {
		for r, class := range held.Actual {
			values[r] = float64(1 - held.Predicted[int(class)][r])
		}
		return "probability of the wrong classes", values
	}
	predicted := held.Predicted[len(held.Predicted)-1]
	floats.SubTo(values, experiments.Cast[float64](held.Actual), experiments.Cast[float64](predicted))
	if len(target.Levels) == 2 {
		return "residual for " + target.Name + " = " + target.Levels[1], values
	}
	return "residual", values
}

func newResidualsByTime(held *experiments.HeldOut, values []float64) *ResidualsByTime {
	times := experiments.Cast[float64](held.Times)
	dated := slices.DeleteFunc(dense.Indices(len(times)), func(r int) bool { return math.IsNaN(times[r]) })
	if len(dated) == 0 {
		return nil
	}
	slices.SortStableFunc(dated, func(a, b int) int { return cmp.Compare(times[a], times[b]) })

	axis := plot.Axis{Label: "line of the file", Type: table.Number}
	if held.TimeAxis != nil && held.TimeAxis.Name != "" {
		axis = plot.Axis{Label: held.TimeAxis.Label(), Type: held.TimeAxis.Type}
	}
	axis.Low = held.Times[dated[0]]
	axis.High = held.Times[dated[len(dated)-1]]

	view := &ResidualsByTime{Axis: axis, Times: held.Times}
	for _, stretch := range stretchesOf(dated, times) {
		view.MeanTimes = append(view.MeanTimes, Float(stat.Mean(dense.Pick(times, stretch), nil)))
		view.Means = append(view.Means, Float(stat.Mean(dense.Pick(values, stretch), nil)))
	}
	return view
}

// stretchesOf cuts n rows, which are in order of time, into about √n stretches. That balances the noise of a stretch's
// mean against its length. Rows of one time stay together.
func stretchesOf(ordered []int, times []float64) [][]int {
	leastRows := int(math.Ceil(math.Sqrt(float64(len(ordered)))))
	var stretches [][]int
	start := 0
	for end := 1; end+leastRows <= len(ordered); end++ {
		timeMovesOn := times[ordered[end]] > times[ordered[end-1]]
		if timeMovesOn && end-start >= leastRows {
			stretches = append(stretches, ordered[start:end])
			start = end
		}
	}
	return append(stretches, ordered[start:])
}

func newResidualsByGroup(column string, labels []string, values []float64) *ResidualsByGroup {
	byLabel := map[string][]float64{}
	var distinct []string
	for r, label := range labels {
		if byLabel[label] == nil {
			distinct = append(distinct, label)
		}
		byLabel[label] = append(byLabel[label], values[r])
	}
	means := map[string]float64{}
	for label, own := range byLabel {
		means[label] = stat.Mean(own, nil)
	}
	slices.SortStableFunc(distinct, func(a, b string) int { return cmp.Compare(means[a], means[b]) })

	view := &ResidualsByGroup{Column: cmp.Or(column, "group")}
	places := map[string]int{}
	for place, label := range distinct {
		places[label] = place
		view.Labels = append(view.Labels, cmp.Or(label, "(missing)"))
		view.Means = append(view.Means, Float(means[label]))
	}
	for _, label := range labels {
		view.Groups = append(view.Groups, places[label])
	}
	return view
}
