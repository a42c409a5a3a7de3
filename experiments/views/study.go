package views

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"basislab/experiments"
	"basislab/models/fit"
	"basislab/models/table"
)

// Trial is one finished fit of a study.
type Trial struct {
	RunID string `json:"run_id"`
	// Group is what the study varies, besides the seed.
	Group   string              `json:"group"`
	Seed    uint64              `json:"seed"`
	Summary experiments.Summary `json:"-"`
	Steps   []fit.Step          `json:"-"`

	Error    Float `json:"error" doc:"Held out: MSE over variance, or the share of wrong classes."`
	Seconds  Float `json:"seconds"`
	Sigmoids int   `json:"sigmoids"`
	AboveOne int   `json:"above_one"`
	Matched  int   `json:"matched"`
}

// Study sums up fits that were repeated over seeds.
type Study struct {
	Verdict string  `json:"verdict"`
	Measure string  `json:"measure"`
	Trials  []Trial `json:"trials"`
	// Groups is ordered, the best first.
	Groups []Group `json:"groups"`
}

// Group holds the medians of the trials that differ only in their seed.
type Group struct {
	Name    string `json:"name"`
	Error   Float  `json:"error"`
	Seconds Float  `json:"seconds"`
	// Curve is the training error at the start, and after each round.
	Curve []Float `json:"curve"`
}

// NewStudy compares the groups or, if there is only one, reports how stable its audit is.
func NewStudy(trials []Trial) Study {
	s, byGroup := Study{Trials: trials, Groups: []Group{}, Measure: "MSE ÷ variance"}, map[string][]Trial{}
	for i := range trials {
		t := &trials[i]
		if t.Error = t.Summary.Metrics.Headline().Error(); t.Summary.Audit != nil {
			t.Sigmoids, t.AboveOne, t.Matched = t.Summary.Audit.Sigmoids, t.Summary.Audit.AboveOne, t.Summary.Audit.Matched
		}
		if byGroup[t.Group] = append(byGroup[t.Group], *t); t.Summary.Metrics.Headline().Accuracy != nil {
			s.Measure = "share of wrong classes"
		}
	}
	for name, members := range byGroup {
		s.Groups = append(s.Groups, newGroup(name, members))
	}
	slices.SortFunc(s.Groups, func(a, b Group) int { return cmp.Or(cmp.Compare(a.Error, b.Error), cmp.Compare(a.Name, b.Name)) })
	if len(s.Groups) > 1 {
		s.Verdict = describeLead(byGroup[s.Groups[0].Name], byGroup[s.Groups[1].Name], s.Groups[0], s.Groups[1])
	} else if len(trials) > 0 {
		s.Verdict = describeStability(trials)
	}
	return s
}

func newGroup(name string, trials []Trial) Group {
	median := func(of func(Trial) Float) Float {
		var values []float64
		for _, t := range trials {
			values = append(values, float64(of(t)))
		}
		slices.Sort(values)
		return Float(values[(len(values)-1)/2]+values[len(values)/2]) / 2
	}
	g := Group{Name: name, Error: median(func(t Trial) Float { return t.Error }), Seconds: median(func(t Trial) Float { return t.Seconds })}
	for round := range len(slices.MaxFunc(trials, func(a, b Trial) int { return len(a.Steps) - len(b.Steps) }).Steps) {
		g.Curve = append(g.Curve, median(func(t Trial) Float { return Float(t.Steps[min(round, len(t.Steps)-1)].Error) })) // one that has stopped stays there
	}
	return g
}

// describeLead applies the sign test to the seeds that both groups have finished, which share their split.
func describeLead(best, second []Trial, a, b Group) string {
	var wins, losses float64
	for _, ours := range best {
		for _, theirs := range second {
			if ours.Seed == theirs.Seed && ours.Error < theirs.Error {
				wins++
			} else if ours.Seed == theirs.Seed && ours.Error > theirs.Error {
				losses++
			}
		}
	}
	p, judgement := 1.0, "which is within noise"
	if wins > losses {
		p = math.Min(2*distuv.Binomial{N: wins + losses, P: 0.5}.CDF(losses), 1)
	}
	if p < 0.05 {
		judgement = "which is beyond noise"
	}
	return fmt.Sprintf("The %s start has the lowest median error, %s against %s for %s. It wins on %.0f seeds and loses on %.0f, %s (sign test, p = %s).",
		a.Name, Number(a.Error, 3), Number(b.Error, 3), b.Name, wins, losses, judgement, Number(p, 2))
}

func describeStability(trials []Trial) string {
	var matched, aboveOne []float64
	for _, t := range trials {
		if t.Sigmoids > 0 {
			matched, aboveOne = append(matched, float64(t.Matched)/float64(t.Sigmoids)), append(aboveOne, float64(t.AboveOne)/float64(t.Sigmoids))
		}
	}
	if len(matched) == 0 {
		return "None of these fits has a sigmoid."
	}
	span := func(shares []float64) string {
		if slices.Min(shares) == slices.Max(shares) {
			return Percent(shares[0])
		}
		return Percent(slices.Min(shares)) + " to " + Percent(slices.Max(shares))
	}
	return fmt.Sprintf("Over %s with sigmoids, one Gaussian matches %s of them, and %s have C ≥ 1.", table.Count(len(matched), "fit"), span(matched), span(aboveOne))
}
