package views

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/experiments"
	"basislab/models"
)

// Member is one fit of a comparison. It has a summary once it is done, or else may have failed.
type Member struct {
	RunID, Group, Failure string
	Spec                  experiments.Spec
	Summary               *experiments.Summary
	Seconds               float64
	// Open returns its model and detail. Only a few members are opened.
	Open func() (*experiments.Result, error)
}

// Comparison ranks recipes that were fitted on the same splits.
type Comparison struct {
	Verdict string `json:"verdict"`
	Measure string `json:"measure"`
	// Entries is ordered, the best first. Those with no finished fit come last.
	Entries []Entry  `json:"entries"`
	Overlay *Overlay `json:"overlay,omitempty"`
}

// Entry is one recipe at one size. Its figures are means over its finished fits.
type Entry struct {
	Name       string  `json:"name"`
	RunID      string  `json:"run_id,omitempty" doc:"Its first finished fit."`
	Errors     []Float `json:"errors" doc:"Held out, for each finished fit."`
	Error      Float   `json:"error"`
	Spread     Float   `json:"spread" doc:"The standard deviation of errors."`
	Parameters Float   `json:"parameters"`
	Seconds    Float   `json:"seconds"`
	Failure    string  `json:"failure,omitempty"`

	done []Member
}

// Overlay is the leading entries' first fits along one input, with the others at typical values.
type Overlay struct {
	Inputs []string  `json:"inputs"`
	Input  string    `json:"input"`
	X      Axis      `json:"x"`
	Y      Axis      `json:"y"`
	Names  []string  `json:"names"`
	Curves [][]Float `json:"curves"`
	Points *Points   `json:"points,omitempty"`
}

const overlaid = 6

// NewComparison ranks the members that are done. along names the overlay's
// input. Without the data it shows no row, no failure's text, and no curve of a model that holds rows.
func NewComparison(members []Member, along string, withData bool) (*Comparison, error) {
	c := &Comparison{Measure: "MSE ÷ variance", Entries: []Entry{}}
	for _, m := range members {
		at := slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Name == m.Group })
		if at < 0 {
			at, c.Entries = len(c.Entries), append(c.Entries, Entry{Name: m.Group, Errors: []Float{}})
		}
		e := &c.Entries[at]
		if m.Failure != "" && !withData {
			m.Failure = "a fit failed"
		}
		if e.Failure = cmp.Or(e.Failure, m.Failure); m.Summary == nil {
			continue
		}
		if e.done, e.Errors = append(e.done, m), append(e.Errors, m.Summary.Metrics.Test.Error()); withData {
			e.RunID = e.done[0].RunID
		}
		if m.Summary.Task == models.Classification {
			c.Measure = "share of wrong classes"
		}
	}
	for i := range c.Entries {
		c.Entries[i].average()
	}
	// cmp.Compare puts NaN first, so the order is reversed twice to put it last.
	slices.SortStableFunc(c.Entries, func(a, b Entry) int { return cmp.Compare(-b.Error, -a.Error) })
	ranked := slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return e.done == nil })
	var err error
	if len(ranked) > 1 {
		c.Verdict, err = judgeLead(ranked[0], ranked[1])
	}
	if len(ranked) > 0 && err == nil {
		c.Overlay, err = overlay(ranked[:min(len(ranked), overlaid)], along, withData)
	}
	return c, err
}

func (e *Entry) average() {
	// A split whose held-out targets are all equal has no relative error.
	errors := slices.DeleteFunc(experiments.Cast[float64](e.Errors), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	mean, spread := stat.MeanStdDev(errors, nil)
	if e.Error, e.Spread = Float(mean), Float(spread); len(errors) < 2 {
		e.Spread = Float(math.NaN())
	}
	for _, m := range e.done {
		e.Parameters += Float(m.Summary.Parameters)
		e.Seconds += Float(m.Seconds)
	}
	e.Parameters, e.Seconds = e.Parameters/Float(len(e.done)), e.Seconds/Float(len(e.done))
}

// judgeLead applies a paired t-test. Over several splits, their training rows overlap,
// so the variance gets Nadeau and Bengio's correction (2003). On one split the pairs are its rows.
func judgeLead(best, second Entry) (string, error) {
	var pairs [][2]Member
	var differences []float64
	splits := map[string]bool{}
	for i, ours := range best.done {
		at := slices.IndexFunc(second.done, func(m Member) bool { return m.Spec.Split() == ours.Spec.Split() && m.Spec.Seed == ours.Spec.Seed })
		if at < 0 && len(best.done) == 1 { // runs that were ticked may have any seeds
			at = slices.IndexFunc(second.done, func(m Member) bool { return m.Spec.Split() == ours.Spec.Split() })
		}
		if at >= 0 {
			pairs, differences = append(pairs, [2]Member{ours, second.done[at]}), append(differences, float64(second.Errors[at]-best.Errors[i]))
			splits[ours.Spec.Split()] = true
		}
	}
	lead := fmt.Sprintf("%s has the lowest held-out error, %s against %s for %s.", best.Name, Number(best.Error, 3), Number(second.Error, 3), second.Name)
	if pairs == nil {
		return lead, nil
	}
	metrics := best.done[0].Summary.Metrics
	overlap, over := float64(metrics.Test.Rows)/float64(metrics.Train.Rows), "splits"
	if len(splits) == 1 {
		var err error
		if differences, err = rowDifferences(pairs[:min(len(pairs), 5)]); err != nil {
			return "", err
		}
		overlap, over = 0, "held-out rows"
	}
	n, p, judgement := float64(len(differences)), 1.0, "within"
	if mean, variance := stat.MeanVariance(differences, nil); n > 1 && mean > 0 && variance >= 0 {
		p = 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(mean/math.Sqrt((1/n+overlap)*variance+1e-300))
	}
	if p < 0.05 {
		judgement = "beyond"
	}
	return fmt.Sprintf("%s Its lead is %s noise (paired t-test over %.0f %s, p = %s).", lead, judgement, n, over, Number(p, 2)), nil
}

// rowDifferences sums, over pairs of fits on one split, how much more each held-out row costs the second.
func rowDifferences(pairs [][2]Member) ([]float64, error) {
	sums, counts := map[int32]float64{}, map[int32]int{}
	var lines []int32
	for _, pair := range pairs {
		for side, m := range pair {
			r, err := m.Open()
			if err != nil {
				return nil, err
			}
			for i, loss := range r.Losses(r.Detail.Test) {
				line := r.Detail.Test.Lines[i]
				if sums[line] += float64(2*side-1) * loss; counts[line] == 0 {
					lines = append(lines, line)
				}
				counts[line]++
			}
		}
		if len(lines) < pair[0].Summary.Metrics.Test.Rows { // each seed keeps another sample of a large test set
			break
		}
	}
	var differences []float64
	for _, line := range lines {
		if counts[line]%2 == 0 {
			differences = append(differences, sums[line])
		}
	}
	return differences, nil
}

func overlay(entries []Entry, along string, withData bool) (*Overlay, error) {
	var view *Overlay
	for _, e := range entries {
		r, err := e.done[0].Open()
		if err != nil {
			return nil, err
		}
		// Only the columns and the rows are needed, not the units that NewSource prepares.
		m, s := r.Model, &Source{Model: r.Model, WithData: withData, detail: r.Detail}
		if view == nil {
			if !slices.Contains(r.Summary.Inputs, along) {
				along = ""
			}
			at, _, _ := s.chooseAxes(Cut{X: along})
			view = &Overlay{Inputs: r.Summary.Inputs, Input: m.Inputs[at].Name, X: axisOf(m.Inputs[at].Variable), Y: axisOf(m.Target), Names: []string{}, Curves: [][]Float{}}
			if m.Classifies() {
				view.Y = Axis{Label: "probability of " + m.Target.Levels[len(m.Target.Levels)-1], Type: "number", High: 1}
			} else if len(m.Inputs) == 1 {
				view.Points = s.points(r.Detail.Train, at, at)
			}
		}
		at := slices.Index(r.Summary.Inputs, view.Input)
		if at < 0 || m.HoldsRows && !withData {
			continue
		}
		raw := s.grid(at, at, replayCurvePoints)
		if view.X.Levels == nil { // each split has its own range
			copy(raw.Row(at), linspace(view.X.Low, view.X.High, replayCurvePoints))
		}
		answers := m.Interpret(m.Scores(raw))
		view.Names, view.Curves = append(view.Names, e.Name), append(view.Curves, rounded(answers.Row(answers.Rows-1)))
	}
	return view, nil
}
