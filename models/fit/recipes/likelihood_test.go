package recipes

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

func TestEveryRecipeFitsAQuasiLikelihoodOrRefusesIt(t *testing.T) {
	byLeastSquares := []string{
		"additive", "gp", "knn", "parzen", "rbf", "rbf-em", "rbf-kmeans", "rbf-ols", "rbf-tree", "spline", "two-stage",
	}
	laws := map[fit.LinkChoice]fittest.Law{fit.Log: fittest.Counts(4), fit.Logit: fittest.Proportions}
	forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
		for link, law := range laws {
			task, means := law.Draw(1, 300)
			task.Link = link
			if r.Name == "memo" { // it has no prior, and is only for rows without noise
				task.Y = slices.Clone(means)
				task.Y[floats.MinIdx(means)] = 0
			}
			fitted, err := r.Fit(t.Context(), task, nil)
			if slices.Contains(byLeastSquares, r.Name) {
				if err == nil || !strings.Contains(err.Error(), "fitted by least squares") {
					t.Errorf("%s gave %v", link, err)
				}
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			// The noise is 0.4 of the means' deviation or less, and forty weights would keep √(40/300) of it.
			miss := floats.Distance(fittest.Predict(fitted.Model, task.Raw), means, 2) / math.Sqrt(float64(len(means)))
			if miss > 0.2*stat.StdDev(means, nil) {
				t.Errorf("under %s it misses the means by %.2f of their deviation", link, miss/stat.StdDev(means, nil))
			}
		}
	})
}

func TestEveryRecipeFitsALogarithmWhenAskedAndPredictsItsMean(t *testing.T) {
	law := fittest.LogNormal(0.8)
	forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
		task, _ := law.Draw(1, 200)
		task.Link = fit.Log
		m := fittest.MustFit(t, r, task, nil).Model
		if m.Target.Link != models.LogLink {
			t.Fatalf("the link is %q", m.Target.Link)
		}
		// The median would give 0.73. These two pass through every row, so their noise is in their predictions.
		bias := law.Bias(m)
		if r.Name != "memo" && r.Name != "rbf" && math.Abs(bias-1) > 0.2 {
			t.Errorf("it predicts %.2f of the mean", bias)
		}
	})
}

func TestOnlyTheDefaultChoosesALinkAndOnlyTheIdentityHasNoFloor(t *testing.T) {
	task, _ := fittest.LogNormal(1).Draw(1, 200)
	far := dense.FromRows([]float64{-6}, []float64{6}, []float64{0})
	m := fittest.MustFit(t, Baseline, task, nil).Model
	lower, _ := m.Bounds(far, m.Scores(far).Data, nil)
	if m.Target.Link != "" || fittest.Predict(m, far)[0] != 0 || lower[0] != 0 {
		t.Errorf("the line has the link %q, and gives %v from %v", m.Target.Link, fittest.Predict(m, far), lower)
	}

	task.Link = fit.Identity
	for _, r := range []*fit.Recipe{Baseline, All[0]} {
		file := string(fileOf(t, fittest.MustFit(t, r, task, nil).Model))
		if !strings.HasPrefix(file, `{"format":1,`) {
			t.Errorf("%s gave the file %.200s", r.Name, file)
		}
	}
}

func TestALinkThatTheValuesCannotTakeIsRefused(t *testing.T) {
	amounts, _ := fittest.LogNormal(2).Draw(1, 100)
	for _, c := range []struct {
		task fit.Task
		link fit.LinkChoice
		want string
	}{
		{fittest.Mixed(1, 50, 0), fit.Log, `the log link cannot take the negative values of the target "y"`},
		{fittest.Mixed(1, 50, 0), fit.Logit, "the logit link cannot take the negative values"},
		{fittest.Mixed(1, 50, 2), fit.Logit, "is for a target of numbers"},
		{amounts, fit.Logit, "has values above 100"},
	} {
		c.task.Link = c.link
		_, err := All[0].Fit(t.Context(), c.task, nil)
		_, isUsers := errors.AsType[*message.InputError](err)
		if !isUsers || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestALinkedIntervalCoversAndWidensAlikeInAnyUnit(t *testing.T) {
	// The first row lies among the training rows, the second well beyond them, and the third absurdly far.
	places := dense.FromRows([]float64{0, 4, 1e9}, []float64{0, 0, 0}, []float64{0, 0, 0})
	for name, law := range map[string]fittest.Law{"amounts": fittest.Gamma(10), "counts": fittest.Counts(6)} {
		var firstBounds []float64
		for _, unit := range []float64{1, 1e3, 1e-11} {
			task, _ := law.Draw(1, 600)
			fresh, _ := law.Fresh()
			floats.Scale(unit, task.Y)
			floats.Scale(unit, fresh.Y)
			task.Link = fit.Log
			m := fittest.MustFit(t, All[0], task, nil).Model
			// 600 residuals fix the coverage to about 1.2%.
			covered := fittest.Coverage(m, fresh)
			if math.Abs(covered-models.Coverage) > 0.04 {
				t.Errorf("%s in units of %v: it covers %.3f", name, unit, covered)
			}
			lower, upper := m.Bounds(places, m.Scores(places).Data, nil)
			predictions := fittest.Predict(m, places)
			if upper[1]/predictions[1] < 1.2*upper[0]/predictions[0] || !dense.AllFinite(upper) || slices.Min(lower) < 0 {
				t.Errorf("%s in units of %v: the intervals are %v to %v", name, unit, lower, upper)
			}
			bounds := dense.Scaled(1/unit, slices.Concat(lower, upper))
			if firstBounds == nil {
				firstBounds = bounds
			}
			if !floats.EqualApprox(bounds, firstBounds, 1e-6) {
				t.Errorf("%s in units of %v: the bounds are %v, and in units of 1 %v", name, unit, bounds, firstBounds)
			}
		}
	}
}
