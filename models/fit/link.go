package fit

import (
	"context"

	"basislab/models"
	"basislab/models/fit/interval"
	"basislab/models/fit/train"
)

// LinkChoice is what a user asks of a target of numbers. The empty choice leaves it to the data.
type LinkChoice string

// The choices. Identity is the plain model, whose predictions have no limits.
const (
	Identity LinkChoice = "identity"
	Log      LinkChoice = "log"
	Logit    LinkChoice = "logit"
)

// WithLinkOf returns the task with the link and the limits of a finished model, which any recipe then keeps.
func (t Task) WithLinkOf(m *models.Model) Task {
	t.Target.Link = m.Target.Link
	t.Target.Floor = m.Target.Floor
	t.Target.Ceiling = m.Target.Ceiling
	t.linkIsSettled = true
	return t
}

// WithoutLink returns the task with no link, and no search for one. Unless the user chose [Identity], it has limits.
func (t Task) WithoutLink() Task {
	t.Target.Link = ""
	t.Target.Floor = nil
	t.Target.Ceiling = nil
	if t.Link != Identity {
		t.Target = withLimits(t.Target, t.Y)
	}
	t.linkIsSettled = true
	return t
}

// fitWithLink settles the target's link and limits, and fits it.
func (r *Recipe) fitWithLink(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	if !task.linkIsSettled {
		task = task.WithoutLink()
	}
	return r.fitOnce(ctx, task, settings)
}

// intervalTraining returns what the interval of a fit to p, the task's problem, is learned from.
func (t Task) intervalTraining(p train.Problem, residuals []train.Residual) interval.Training {
	return interval.Training{Raw: t.Raw, Y: p.Y.Data, Residuals: residuals}
}
