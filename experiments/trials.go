package experiments

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/structure"
	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
)

// tested is the trials of one scheme, with their predictions. It has no trials if no row was held out.
type tested struct {
	scheme validate.Scheme
	trials validate.Trials
	// rows are the trials' test rows, for which predictions has a column each.
	rows        []int
	predictions dense.Matrix
}

// judgement is the scheme that the verdict quotes, and those that are shown beside it.
type judgement struct {
	quoted tested
	others []tested
}

// heldOutOnce is the one trial of a model on the problem's test rows, without its predictions.
func (p *problem) heldOutOnce(m *models.Model) tested {
	t := tested{scheme: p.scheme, rows: p.test}
	if len(p.test) > 0 {
		t.trials = validate.Trials{{Split: validate.Split{Train: p.train, Test: p.test}, Model: m}}
	}
	return t
}

// onTrainingRows stands in for the trials where no row was held out.
func (p *problem) onTrainingRows(m *models.Model) validate.Trials {
	return validate.Trials{{Split: validate.Split{Train: p.train, Test: p.train}, Model: m}}
}

func (p *problem) judgeOnTestRows(ctx context.Context, m *models.Model) *judgement {
	t := p.heldOutOnce(m)
	t.predictions = t.trials.Predict(ctx, p.table(0))
	return &judgement{quoted: t}
}

// fitter makes a run's fits: first the one that is delivered, and then those that validate it.
type fitter struct {
	*problem
	recipe *fit.Recipe
	spec   Spec
	report func(fit.Progress)

	// splits holds those of each kind of validation that needs fits of its own.
	splits map[validate.Kind][]validate.Split

	mutex sync.Mutex
	// steps are the delivered fit's. planned counts the fits after it, and finished those of them that have ended.
	steps             []fit.Step
	planned, finished int
}

// calibrationShare of the training rows size the interval for later rows or new blocks, where there is no cross-validation.
const calibrationShare = 0.25

func newFitter(p *problem, recipe *fit.Recipe, spec Spec, report func(fit.Progress)) *fitter {
	f := &fitter{problem: p, recipe: recipe, spec: spec, report: report, splits: map[validate.Kind][]validate.Split{}}
	rows := p.splittable(p.train)
	if p.crossValidates() {
		first, rivals, others := p.structure.Trials()
		for _, kind := range slices.Concat([]validate.Kind{first}, rivals, others) {
			rows.Scheme = p.structure.Scheme(kind)
			f.splits[kind] = rows.CrossValidation(spec.Seed)
		}
	} else if f.needsCalibration() {
		f.splits[p.scheme.Kind] = []validate.Split{rows.Holdout(calibrationShare, spec.Seed)}
	}
	for _, splits := range f.splits {
		f.planned += len(splits)
	}
	return f
}

// needsCalibration reports whether the model will be used on rows that its own interval is not sized for. A fit that
// allows for groups sizes it for new ones, but no fit can tell how fast the future drifts away.
func (f *fitter) needsCalibration() bool {
	if f.target.Levels != nil || len(f.train) < 2*LeastRowsToSplit {
		return false
	}
	holdsOut := len(f.test) > 0 && f.spec.SplitColumn == ""
	switch f.scheme.Kind {
	case validate.ByGroups:
		return holdsOut && f.structure.GroupStanding < structure.Certain
	case validate.ByTime:
		return holdsOut || f.structure.TimeStanding >= structure.Certain
	}
	return false
}

// fitDelivered fits the model that the user gets.
func (f *fitter) fitDelivered(ctx context.Context) (*fit.Fitted, error) {
	task := f.table(f.spec.Seed).WithRows(f.train)
	if f.report != nil {
		task.Report = func(progress fit.Progress) {
			f.steps = progress.Steps
			progress.Fraction /= float64(1 + f.planned)
			f.report(progress)
		}
	}
	return f.recipe.Fit(ctx, task, f.spec.Settings)
}

// validate scores the delivered model, or others that are fitted like it. It widens m's interval where those call for it.
func (f *fitter) validate(ctx context.Context, m *models.Model) (*judgement, error) {
	if f.crossValidates() {
		return f.crossValidate(ctx, m)
	}
	if f.planned > 0 {
		inner, err := f.try(ctx, m, f.scheme.Kind)
		if err != nil {
			return nil, err
		}
		m.Interval.Widen(inner.trials.Widening(ctx, f.table(0)))
	}
	return f.judgeOnTestRows(ctx, m), nil
}

func (f *fitter) crossValidate(ctx context.Context, m *models.Model) (*judgement, error) {
	first, rivals, others := f.structure.Trials()
	quoted, err := f.try(ctx, m, first)
	if err != nil {
		return nil, err
	}
	j := &judgement{quoted: quoted}
	for _, kind := range slices.Concat(rivals, others) {
		other, err := f.try(ctx, m, kind)
		if err != nil {
			return nil, err
		}
		if slices.Contains(rivals, kind) && f.isClearlyWorse(other, j.quoted) {
			j.quoted, other = other, j.quoted
		}
		j.others = append(j.others, other)
	}
	if m.Interval != nil && j.quoted.scheme.Kind != validate.ByRows {
		m.Interval.Widen(j.quoted.trials.Widening(ctx, f.table(0)))
		j.quoted.trials = j.quoted.trials.WidenedByOthers(ctx, f.table(0))
	}
	return j, nil
}

// try fits a model like m on each split of some kind. They keep m's link, which is too small a choice to flatter them.
func (f *fitter) try(ctx context.Context, m *models.Model, kind validate.Kind) (tested, error) {
	table := f.table(f.spec.Seed)
	f.advance(0)
	trials, err := validate.FitTrials(ctx, table, f.splits[kind], func(task fit.Task) (*fit.Fitted, error) {
		defer f.advance(1)
		return f.recipe.Fit(ctx, task.WithLinkOf(m), f.spec.Settings)
	})
	if err != nil {
		return tested{}, err
	}
	predictions := trials.Predict(ctx, table)
	return tested{scheme: f.structure.Scheme(kind), trials: trials, rows: trials.Tested(), predictions: predictions}, nil
}

// advance reports that so many more of the validating fits have ended.
func (f *fitter) advance(fits int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.finished += fits
	if f.report == nil {
		return
	}
	stage := "Measuring the interval on held-out rows"
	if f.crossValidates() {
		stage = fmt.Sprintf("Cross-validating: %d of %d fits done", f.finished, f.planned)
	}
	f.report(fit.Progress{Stage: stage, Fraction: float64(1+f.finished) / float64(1+f.planned), Steps: f.steps})
}

// isClearlyWorse compares two schemes on the rows that both tested.
func (f *fitter) isClearlyWorse(rival, usual tested) bool {
	usualLoss := map[int]float64{}
	for i, loss := range f.squaredErrors(usual) {
		usualLoss[usual.rows[i]] = loss
	}
	var rows []int
	var losses, usualLosses []float64
	for i, loss := range f.squaredErrors(rival) {
		if other, found := usualLoss[rival.rows[i]]; found {
			rows = append(rows, rival.rows[i])
			losses = append(losses, loss)
			usualLosses = append(usualLosses, other)
		}
	}
	return len(rows) > 0 && rival.scheme.IsClearlyWorse(rows, losses, usualLosses)
}

// squaredErrors returns that of each tested row. For classes it is the Brier score.
func (p *problem) squaredErrors(t tested) []float64 {
	errors := targetKindOf(p.target).perfectPredictions(dense.Pick(p.y, t.rows))
	floats.Sub(errors.Data, t.predictions.Data)
	return errors.ColumnSquares()
}
