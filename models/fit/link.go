package fit

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/interval"
	"basislab/models/fit/train"
	"basislab/models/table"
)

// LinkChoice is what a user asks of a target of numbers. The empty choice leaves it to the data.
type LinkChoice string

// The choices. Identity is the plain model: its predictions have no limits, and its interval follows no input.
const (
	Identity LinkChoice = "identity"
	Log      LinkChoice = "log"
	Logit    LinkChoice = "logit"
)

// WithLinkOf returns the task with the link and the limits of a finished model, which any recipe then keeps.
// If that link cannot take one of the task's values, such as a 0 that the model never saw, it is [Task.WithoutLink].
func (t Task) WithLinkOf(m *models.Model) Task {
	if m.Target.Link != "" && !m.Target.Admits(t.Y) {
		return t.WithoutLink()
	}
	t.Target.Floor = m.Target.Floor
	t.Target.Ceiling = m.Target.Ceiling
	return t.withLink(m.Target.Link, m.Target.Family)
}

// WithoutLink returns the task with no link, and no search for one. Unless the user chose [Identity], it has limits.
func (t Task) WithoutLink() Task {
	t.Target.Floor = nil
	t.Target.Ceiling = nil
	if t.Link != Identity {
		t.Target = withLimits(t.Target, dense.Present(t.Y))
	}
	return t.withLink("", "")
}

func (t Task) withLink(link models.Link, family models.Family) Task {
	t.Target.Link = link
	t.Target.Family = family
	t.linkIsSettled = true
	return t
}

// fitWithLink settles the target's link and limits, and fits it.
func (r *Recipe) fitWithLink(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	if task.linkIsSettled || task.Target.Link != "" {
		return r.fitSettled(ctx, task, settings)
	}
	task = task.WithoutLink()
	if task.Link == Log || task.Link == Logit {
		return r.fitAskedLink(ctx, task, settings)
	}

	fitLink := r.fitSettled
	if r.Sketch != nil {
		fitLink = r.fitBestLink
	}
	fitted, err := fitLink(ctx, task, settings)
	if err != nil {
		return nil, err
	}
	fitted.Notes = append(fitted.Notes, choiceNotes(fitted.Model.Target)...)
	return fitted, nil
}

// fitSettled fits a task whose link is settled, so that the model predicts the mean.
func (r *Recipe) fitSettled(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	fitted, err := r.fitOnce(ctx, task, settings)
	if err != nil {
		return nil, err
	}
	m := fitted.Model
	if m.Target.Family == models.Poisson && isCount(task.Y) {
		m.Interval.ZeroBelow = 1 // a count of a lower mean is 0 more than a third of the time
	}
	if fitsLogarithm(m.Target) {
		predictMean(m, task, fitted.residuals)
	}
	return fitted, nil
}

// fitsLogarithm reports whether a target is fitted by least squares on its logarithm.
func fitsLogarithm(target models.Variable) bool {
	return target.Link == models.LogLink && target.Family == ""
}

func (r *Recipe) fitAskedLink(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	task, err := r.withAskedLink(ctx, task)
	if err != nil {
		return nil, err
	}
	fitted, err := r.fitSettled(ctx, task, settings)
	if err != nil {
		return nil, err
	}
	if task.Link == Logit && *task.Target.Ceiling == wholePercent {
		fitted.Notes = append(fitted.Notes, message.Notef("The logit link takes the target for a percentage, from 0 to 100."))
	}
	return fitted, nil
}

// withAskedLink gives a task, which has its limits, the link that the user chose.
func (r *Recipe) withAskedLink(ctx context.Context, task Task) (Task, error) {
	name := message.Quote(task.Target.Name)
	switch {
	case task.Target.Type != table.Number:
		return task, message.Errorf("the %s link is for a target of numbers, and %s is not one", task.Link, name)
	case len(task.Y) == 0:
		return task, nil // the fit says that it needs rows
	case floats.Min(task.Y) < 0:
		return task, message.Errorf("the %s link cannot take the negative values of the target %s", task.Link, name)
	case task.Link == Logit:
		return withLogit(task)
	case slices.Contains(task.Y, 0):
		return task.withLink(models.LogLink, models.Poisson), nil
	case r.Sketch != nil:
		return withBestLogLink(ctx, task), nil
	}
	return task.withLink(models.LogLink, ""), nil
}

func withLogit(task Task) (Task, error) {
	largest := floats.Max(task.Y)
	switch {
	case largest > wholePercent:
		const text = "the logit link is for a proportion from 0 to 1, or a percentage, and the target %s has values above 100"
		return task, message.Errorf(text, message.Quote(task.Target.Name))
	case largest > whole:
		task.Target.Ceiling = new(wholePercent)
	case task.Target.Ceiling == nil:
		task.Target.Ceiling = new(whole)
	}
	return task.withLink(models.LogitLink, models.Binomial), nil
}

// choiceNotes tells of a link or a ceiling that the user did not ask for. A floor of 0 surprises nobody.
func choiceNotes(target models.Variable) []message.Note {
	var text string
	switch {
	case target.Family == models.Binomial:
		text = "The target behaves as a proportion, so the model has a logit link: its units add up on the scale of log odds."
	case target.Family == models.Poisson:
		text = "The target scatters as counts do, so the model has a log link (quasi-Poisson): its units multiply."
	case target.Link == models.LogLink:
		text = "The target scatters in proportion to its size, so the model has a log link: its units multiply."
	case target.Ceiling != nil:
		const held = `The target looks like a proportion, so predictions stay from 0 to %v. The link "identity" lifts that.`
		return []message.Note{message.Notef(held, *target.Ceiling)}
	default:
		return nil
	}
	const overruling = `It still predicts the mean. The link "identity" fits the values as they are.`
	return []message.Note{message.Notef("%s %s", text, overruling)}
}

// blocks labels the rows that are to be left out together, or is nil.
func (t Task) blocks() []int {
	if t.Dependence.IsZero() {
		return t.Sampling.Groups
	}
	return t.Dependence.Blocks()
}

// intervalTraining returns what the interval of a fit to p, the task's problem, is learned from.
func (t Task) intervalTraining(p train.Problem, residuals []train.Residual) interval.Training {
	return interval.Training{
		Raw:           t.Raw,
		Y:             p.Y.Data,
		Groups:        t.blocks(),
		Residuals:     residuals,
		FollowsInputs: t.Link != Identity,
	}
}
