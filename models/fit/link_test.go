package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/baseline"
	"basislab/models/fit/hybrid"
	"basislab/models/fit/internal/fittest"
)

func TestTheRowsChooseTheLinkOfTheirLaw(t *testing.T) {
	const seeds, rows = 4, 400
	for name, c := range map[string]struct {
		law    fittest.Law
		link   models.Link
		family models.Family
	}{
		"line":          {fittest.PositiveLine, "", ""},
		"log-normal":    {fittest.LogNormal(0.5), models.LogLink, ""},
		"very long":     {fittest.LogNormal(1.5), models.LogLink, ""},
		"gamma":         {fittest.Gamma(1), models.LogLink, ""},
		"sparse counts": {fittest.Counts(0.3), models.LogLink, models.Poisson},
		"overdispersed": {fittest.Overdispersed, models.LogLink, models.Poisson},
	} {
		fresh, _ := c.law.Fresh()
		var units, bias, covered float64
		for seed := range uint64(seeds) {
			task, _ := c.law.Draw(seed, rows)
			fitted := fittest.MustFit(t, hybrid.Recipe, task, nil)
			m := fitted.Model
			hasNote := strings.Contains(fmt.Sprint(fitted.Notes), `The link "identity"`)
			if m.Target.Link != c.link || m.Target.Family != c.family || hasNote != (c.link != "") {
				t.Errorf("%s has the link %q, the family %q and the notes %v", name, m.Target.Link, m.Target.Family, fitted.Notes)
			}
			units += float64(m.Network.Units()) / seeds
			bias += c.law.Bias(m) / seeds
			covered += fittest.Coverage(m, fresh) / seeds
		}
		// The longest tail fixes its mean to about 6%, over all the seeds. Its median is a third of that.
		if units > 2.5 || math.Abs(bias-1) > 0.15 || math.Abs(covered-models.Coverage) > 0.03 {
			t.Errorf("%s has %.1f units, predicts %.2f of the mean, and covers %.3f", name, units, bias, covered)
		}
	}
}

func TestALogarithmWhoseScatterGrowsStillPredictsTheMeanAtBothEnds(t *testing.T) {
	law := fittest.Law(func(x []float64, rng *rand.Rand) (y, mean float64) {
		variance := 0.7 + 0.3*x[0]
		return math.Exp(x[0] + math.Sqrt(variance)*rng.NormFloat64()), math.Exp(x[0] + variance/2)
	})
	task, _ := law.Draw(1, 3000)
	task.Link = fit.Log
	m := fittest.MustFit(t, baseline.Linear, task, nil).Model
	fresh, means := law.Fresh()
	// One factor for all rows would be 35% out at the ends.
	ratios := fittest.Predict(m, fresh.Raw)
	floats.Div(ratios, means)
	if slices.Min(ratios) < 0.87 || slices.Max(ratios) > 1.13 {
		t.Errorf("it predicts from %.2f to %.2f of the mean", slices.Min(ratios), slices.Max(ratios))
	}
}

func TestAMistypedValueDoesNotRaiseEveryPrediction(t *testing.T) {
	law := fittest.LogNormal(0.3)
	task, _ := law.Draw(1, 300)
	task.Y[0] *= 1000
	bias := law.Bias(fittest.MustFit(t, hybrid.Recipe, task, nil).Model)
	if math.Abs(bias-1) > 0.1 {
		t.Errorf("it predicts %.2f of the mean", bias)
	}
}

// A network can cut a few events off from the zeros exactly, with weights that overflow between the rows.
func TestAFewEventsAreNotTakenForAnExactFit(t *testing.T) {
	law := fittest.Counts(0.15)
	fresh, _ := law.Fresh()
	for seed := range uint64(30) {
		task, _ := law.Draw(seed, 40)
		m := fittest.MustFit(t, hybrid.Recipe, task, nil).Model
		largest := slices.Max(fittest.Predict(m, fresh.Raw))
		if largest > 5*slices.Max(task.Y) {
			t.Errorf("seed %d predicts up to %.3g with %d units", seed, largest, m.Network.Units())
		}
	}
}

func TestAKnownGroupOfALogNormalTargetGetsItsOwnMeanAndInterval(t *testing.T) {
	const groups, rows = 60, 600
	rng := rand.New(rand.NewPCG(1, 1))
	factors := make([]float64, groups)
	labels := &fit.Labels{Column: "subject"}
	for g := range factors {
		factors[g] = math.Exp(rng.NormFloat64())
		labels.Names = append(labels.Names, fmt.Sprint(g))
	}
	draw := func(seed uint64) (fit.Task, []float64) {
		task, means := fittest.LogNormal(0.3).Draw(seed, rows)
		for r := range rows {
			task.Y[r] *= factors[r%groups]
			means[r] *= factors[r%groups]
		}
		return task, means
	}
	task, _ := draw(1)
	for r := range rows {
		labels.Of = append(labels.Of, float64(r%groups))
		task.Dependence.Groups = append(task.Dependence.Groups, r%groups)
	}
	task.Labels = labels
	task.Link = fit.Log
	m := fittest.MustFit(t, baseline.Linear, task, nil).Model

	fresh, means := draw(2)
	known := labels.KnownTo(m)
	scores := m.Scores(fresh.Raw)
	m.Groups.AddOffsets(scores, known)
	lower, upper := m.Bounds(fresh.Raw, scores.Data, known)
	covered := 0.0
	for r, y := range fresh.Y {
		if lower[r] <= y && y <= upper[r] {
			covered += 1.0 / rows
		}
	}
	// The factor for a new group would give 1.65.
	bias := floats.Sum(m.Interpret(scores).Data) / floats.Sum(means)
	if math.Abs(bias-1) > 0.1 || covered < 0.83 {
		t.Errorf("it predicts %.2f of the mean, and covers %.3f", bias, covered)
	}
}

func TestAnotherFitKeepsTheLinkAndLimitsOfAModelOrDropsTheLink(t *testing.T) {
	task, _ := fittest.Law(fittest.Proportions).Draw(1, 100)
	floats.Scale(100, task.Y)
	task.Link = fit.Logit
	m := fittest.MustFit(t, baseline.Linear, task, nil).Model

	task, _ = fittest.Law(fittest.PositiveLine).Draw(1, 100)
	kept := fittest.MustFit(t, hybrid.Recipe, task.WithLinkOf(m), nil).Model.Target
	if kept.Link != models.LogitLink || kept.Family != models.Binomial || *kept.Ceiling != 100 {
		t.Errorf("the target is %+v", kept)
	}
	task.Y[0] = 101
	if task.WithLinkOf(m).Target.Link != "" {
		t.Error("the logit link was kept for a value above its ceiling")
	}
	task, _ = fittest.LogNormal(1).Draw(1, 100)
	plain := fittest.MustFit(t, hybrid.Recipe, task.WithoutLink(), nil).Model.Target
	if plain.Link != "" || plain.Floor == nil {
		t.Errorf("the target is %+v", plain)
	}
}

func TestProgressNeverMovesBackWhileLinksAreCompared(t *testing.T) {
	for _, rows := range []int{300, 4100} {
		task, _ := fittest.Counts(40).Draw(1, rows)
		var fractions []float64
		task.Report = func(p fit.Progress) { fractions = append(fractions, math.Round(1e6*p.Fraction)) }
		fittest.MustFit(t, hybrid.Recipe, task, nil)
		if !slices.IsSorted(fractions) || slices.Max(fractions) < 0.8e6 {
			t.Errorf("on %d rows the bar went through %v millionths", rows, fractions)
		}
	}
}

func TestTheIntervalOfARareEventHoldsEveryZero(t *testing.T) {
	law := fittest.Counts(0.03)
	task, _ := law.Draw(1, 300)
	task.Y[0] = 2
	m := fittest.MustFit(t, hybrid.Recipe, task, nil).Model
	lower, _ := m.Bounds(task.Raw, m.Scores(task.Raw).Data, nil)
	if slices.Max(lower) > 0 {
		t.Errorf("a lower bound is %v", slices.Max(lower))
	}
}

func TestZerosAloneDoNotMakeAnExactTargetNoisy(t *testing.T) {
	hinge := func(x []float64) float64 { return max(x[0]-0.3, 0) }
	m := fittest.MustFit(t, hybrid.Recipe, fittest.Function(1, 300, 2, 0, hinge), nil).Model
	miss := fittest.RootMeanError(m, fittest.Function(2, 1000, 2, 0, hinge))
	if miss > 0.005 {
		t.Errorf("under the link %q it misses by %.4f", m.Target.Link, miss)
	}
}
