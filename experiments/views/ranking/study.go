package ranking

import (
	"fmt"
	"math"
	"slices"

	"basislab/experiments/validate"
	"basislab/experiments/views/display"
	"basislab/internal/message"
)

// Study sums up fits that were repeated over seeds.
type Study struct {
	Verdict string  `json:"verdict"`
	Measure string  `json:"measure"`
	Split   string  `json:"split" doc:"Which rows the fits hold out, as a sentence."`
	Trials  []Trial `json:"trials"`
	// Groups is ordered, the best first. One that cannot be ranked is left out.
	Groups []Group `json:"groups"`
}

// Trial is one finished fit of a study.
type Trial struct {
	RunID string `json:"run_id"`
	// Group is what the study varies, besides the seed.
	Group    string `json:"group"`
	Seed     uint64 `json:"seed"`
	Ranked   bool   `json:"ranked" doc:"It counts towards its group, since every ranked group has a score for its seed."`
	Error    Float  `json:"error" doc:"Held out: MSE over variance, or the share of wrong classes."`
	Seconds  Float  `json:"seconds"`
	Sigmoids int    `json:"sigmoids"`
	AboveOne int    `json:"above_one"`
	Matched  int    `json:"matched"`
}

// Group holds the medians of the ranked trials that differ only in their seed.
type Group struct {
	Name    string `json:"name"`
	Error   Float  `json:"error"`
	Seconds Float  `json:"seconds"`
	// Curve is the training error at the start, and after each round.
	Curve         []Float        `json:"curve"`
	AgainstRandom *AgainstRandom `json:"against_random,omitempty" doc:"For each other start of a race."`

	group *group
}

func (g Group) nameAndError() (string, Float) { return g.Name, g.Error }

// AgainstRandom tests a start against the random one.
type AgainstRandom struct {
	Contrast
	AdjustedP Float `json:"adjusted_p" doc:"With Holm's correction for the number of starts that are tested."`
}

// randomStart is the usual way to start an MLP, which a race tests the others against.
const randomStart = "random"

// NewStudy compares the starts of a race or, if there is only one group, reports how stable its audit is.
// A study has no link, so its reader is always its owner.
func NewStudy(members []Member) (Study, error) {
	l := newLayout(forReader(members, true))
	s := Study{Measure: l.measure(), Split: l.describeSplits(), Trials: listTrials(l), Groups: []Group{}}
	for _, g := range l.groups {
		if g.ranked != nil {
			s.Groups = append(s.Groups, newGroup(g))
		}
	}
	if len(l.groups) < 2 {
		s.Verdict = display.Sentences(l.describeProgress(), describeStability(s.Trials))
		return s, nil
	}
	leaders := sortByError(s.Groups)
	if err := testAgainstRandom(s.Groups); err != nil {
		return Study{}, err
	}
	findings := display.Sentences(describeLeaders(s.Groups, leaders), describeTests(s.Groups))
	s.Verdict = display.Sentences(l.describeProgress(), l.describeSharing("start"), findings)
	return s, nil
}

func listTrials(l *layout) []Trial {
	trials := []Trial{}
	for _, m := range l.members {
		if m.Summary == nil {
			continue
		}
		t := Trial{RunID: m.RunID, Group: m.Group, Seed: m.Spec.Seed, Error: Float(m.score()), Seconds: Float(m.Seconds)}
		t.Ranked = m.hasScore() && slices.Contains(l.shared, l.repeatOf(m))
		if m.Summary.Audit != nil {
			t.Sigmoids = m.Summary.Audit.Sigmoids
			t.AboveOne = m.Summary.Audit.AboveOne
			t.Matched = m.Summary.Audit.Matched
		}
		trials = append(trials, t)
	}
	return trials
}

func newGroup(g *group) Group {
	summary := Group{
		Name:    g.name,
		Error:   Float(g.median(member.score)),
		Seconds: Float(g.median(member.seconds)),
		Curve:   []Float{},
		group:   g,
	}
	rounds := 0
	for _, m := range g.ranked {
		rounds = max(rounds, len(m.Steps))
	}
	for round := range rounds {
		median := g.median(func(m member) float64 { return errorAfter(m, round) })
		summary.Curve = append(summary.Curve, Float(median))
	}
	return summary
}

// errorAfter returns a fit's training error after a round. One that has stopped stays where it was.
func errorAfter(m member, round int) float64 {
	if len(m.Steps) == 0 {
		return math.NaN()
	}
	return m.Steps[min(round, len(m.Steps)-1)].Error
}

// testAgainstRandom sets AgainstRandom for each other start, if the random one is ranked and rows were held out.
func testAgainstRandom(groups []Group) error {
	random := slices.IndexFunc(groups, func(g Group) bool { return g.Name == randomStart })
	if random < 0 || groups[random].group.ranked[0].Summary.Metrics.Test == nil {
		return nil
	}
	var tests []*AgainstRandom
	var p []float64
	for i := range groups {
		if i == random {
			continue
		}
		contrast, err := newContrast(groups[i].group, groups[random].group)
		if err != nil {
			return err
		}
		groups[i].AgainstRandom = &AgainstRandom{Contrast: contrast}
		tests = append(tests, groups[i].AgainstRandom)
		p = append(p, float64(contrast.P))
	}
	for i, adjusted := range validate.Holm(p) {
		tests[i].AdjustedP = Float(adjusted)
	}
	return nil
}

func describeLeaders(groups []Group, leaders []string) string {
	switch {
	case len(groups) < 2:
		return ""
	case len(leaders) > 1:
		lowest := display.Number(groups[0].Error, errorDigits)
		return fmt.Sprintf("The %s starts tie for the lowest median error, %s.", message.ListInWords(leaders), lowest)
	}
	best, second := groups[0], groups[1]
	bestError, secondError := writeApart(best.Error, second.Error)
	return fmt.Sprintf("The %s start has the lowest median error, %s; the next is %s.", best.Name, bestError, secondError)
}

// describeTests names the starts that differ from the random one beyond noise.
func describeTests(groups []Group) string {
	var findings []string
	tested := 0
	for _, g := range groups {
		test := g.AgainstRandom
		if test == nil {
			continue
		}
		tested++
		direction := "worse"
		if test.Difference < 0 {
			direction = "better"
		}
		if test.AdjustedP < validate.Significance {
			p := display.Number(test.AdjustedP, pDigits)
			findings = append(findings, fmt.Sprintf("%s is %s (p = %s)", g.Name, direction, p))
		}
	}
	switch {
	case tested == 0:
		return ""
	case findings == nil:
		return "Each start’s difference from the random one is within noise."
	}
	sentence := "Against the random start, " + message.ListInWords(findings) + ", beyond noise"
	if len(findings) < tested {
		return sentence + "; any other difference is within noise."
	}
	return sentence + "."
}

// describeStability says how much the audit's verdict varies between the seeds.
func describeStability(trials []Trial) string {
	if len(trials) == 0 {
		return ""
	}
	var matched, aboveOne []float64
	for _, t := range trials {
		if t.Sigmoids > 0 {
			matched = append(matched, float64(t.Matched)/float64(t.Sigmoids))
			aboveOne = append(aboveOne, float64(t.AboveOne)/float64(t.Sigmoids))
		}
	}
	if len(matched) == 0 {
		return "No finished fit has a sigmoid."
	}
	span := func(shares []float64) string {
		if slices.Min(shares) == slices.Max(shares) {
			return display.Percent(shares[0])
		}
		return display.Percent(slices.Min(shares)) + " to " + display.Percent(slices.Max(shares))
	}
	return fmt.Sprintf("Over %s with sigmoids, one Gaussian matches %s of them, and %s have C ≥ 1.",
		message.Count(len(matched), "fit"), span(matched), span(aboveOne))
}
