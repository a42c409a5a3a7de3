package ranking

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views/display"
)

// Comparison ranks recipes that were fitted on the same splits.
type Comparison struct {
	Verdict string `json:"verdict"`
	Measure string `json:"measure"`
	Split   string `json:"split" doc:"Which rows the fits hold out, as a sentence."`
	// Entries is ordered, the best first. Those that cannot be ranked come last.
	Entries []Entry `json:"entries"`
	// Baseline is nil until a fit has finished, and for runs that were stored without it.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Repeats is in the order of the plan, and so are the fits of each.
	Repeats []Repeat `json:"repeats"`
	Overlay *Overlay `json:"overlay,omitempty"`
}

// Entry is one recipe at one size. Its figures are means over the splits for which every ranked entry has a score.
type Entry struct {
	Name       string  `json:"name"`
	RunID      string  `json:"run_id,omitempty" doc:"Its fit on the first shared split."`
	Errors     []Float `json:"errors" doc:"Held out, for each shared split and seed. Empty if it cannot be ranked."`
	Error      Float   `json:"error"`
	Spread     Float   `json:"spread" doc:"The standard deviation of errors."`
	Parameters Float   `json:"parameters"`
	Seconds    Float   `json:"seconds"`
	Finished   int     `json:"finished" doc:"How many of its fits finished, on shared splits or not."`
	Failure    string  `json:"failure,omitempty"`

	group *group
}

func (e Entry) nameAndError() (string, Float) { return e.Name, e.Error }

// Repeat is one split and seed, with each entry's fit on it.
type Repeat struct {
	Name   string      `json:"name"`
	Shared bool        `json:"shared" doc:"The ranking uses it."`
	Fits   []RepeatFit `json:"fits"`
}

// RepeatFit is one entry's fit on one split.
type RepeatFit struct {
	Entry  string `json:"entry"`
	RunID  string `json:"run_id,omitempty"`
	Status string `json:"status" enum:"done,failed,cancelled,pending,deleted"`
	Error  Float  `json:"error"`
}

// NewComparison ranks the members that are done. along names the overlay's
// input. Without the data it shows no row, no run's ID, no failure's text, and no curve of a model that holds rows.
func NewComparison(members []Member, along string, withData bool) (*Comparison, error) {
	l := newLayout(forReader(members, withData))
	c := &Comparison{Measure: l.measure(), Split: l.describeSplits(), Entries: []Entry{}, Repeats: listRepeats(l)}
	for _, g := range l.groups {
		c.Entries = append(c.Entries, newEntry(g, l.repeats))
	}
	leaders := sortByError(c.Entries)
	ranked := slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return e.group.ranked == nil })
	c.Verdict = display.Sentences(l.describeProgress(), l.describeSharing("recipe"))
	if len(ranked) == 0 {
		return c, nil
	}
	c.Baseline = baselineOf(ranked[0].group)
	findings, err := describeFindings(ranked, leaders, c.Baseline)
	if err != nil {
		return nil, err
	}
	c.Verdict = display.Sentences(c.Verdict, findings)
	c.Overlay, err = leadingOverlay(ranked, along)
	return c, err
}

func newEntry(g *group, repeats []string) Entry {
	errors := g.each(member.score)
	e := Entry{
		Name:       g.name,
		Errors:     append([]Float{}, experiments.Cast[Float](errors)...),
		Error:      Float(stat.Mean(errors, nil)),
		Spread:     Float(math.NaN()),
		Parameters: Float(g.mean(func(m member) float64 { return float64(m.Summary.Parameters) })),
		Seconds:    Float(g.mean(member.seconds)),
		group:      g,
	}
	if len(errors) > 1 {
		e.Spread = Float(stat.StdDev(errors, nil))
	}
	if g.ranked != nil {
		e.RunID = g.ranked[0].RunID
	}
	for _, repeat := range repeats {
		e.Failure = cmp.Or(e.Failure, g.fits[repeat].Failure)
		if g.fits[repeat].Summary != nil {
			e.Finished++
		}
	}
	return e
}

func listRepeats(l *layout) []Repeat {
	repeats := make([]Repeat, len(l.repeats))
	for i, name := range l.repeats {
		repeats[i] = Repeat{Name: name, Shared: slices.Contains(l.shared, name)}
		for _, g := range l.groups {
			m, planned := g.fits[name]
			f := RepeatFit{Entry: g.name, RunID: m.RunID, Status: "deleted", Error: Float(m.score())}
			if planned {
				f.Status = statusOf(m)
			}
			repeats[i].Fits = append(repeats[i].Fits, f)
		}
	}
	return repeats
}

func statusOf(m member) string {
	switch {
	case m.Summary != nil:
		return "done"
	case m.Failure != "":
		return "failed"
	case m.Cancelled:
		return "cancelled"
	}
	return "pending"
}
