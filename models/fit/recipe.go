package fit

import (
	"context"
	"slices"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/features"
	"basislab/models/fit/interval"
	"basislab/models/fit/mixed"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/privacy"
)

// Recipe is a named way to fit a model.
type Recipe struct {
	Name     string    `json:"name"`
	Summary  string    `json:"summary"`
	Settings []Setting `json:"settings"`

	// Scaling is how it wants its numbers.
	Scaling features.Scaling `json:"-"`
	// Limit, if not nil, refuses a problem that it cannot take. Its message follows the recipe's name.
	Limit func(*Job) error `json:"-"`
	// Train finds the network. It returns the context's error soon after that ends.
	Train func(*Job) (*Outcome, error) `json:"-"`
	// ClearsRows asks that a centre that ends on a row be moved, so that the model can be shared without the data.
	ClearsRows bool `json:"-"`
	// UnitOnEachRow marks a recipe whose formulas have no place for weights or groups.
	UnitOnEachRow bool `json:"-"`
	// Sketch, if not nil, lets the rows choose a link. It is a quick stand-in for Train, by whose
	// residuals links are compared. A textbook method has none, and takes a link only when it is asked to.
	Sketch func(*Job) (*Outcome, error) `json:"-"`
}

// Task is the training rows and how to work on them.
type Task struct {
	// Inputs and Target need only a name, a type and levels; scaling is learned.
	Inputs []models.Variable
	Target models.Variable
	Raw    dense.Matrix // inputs × rows
	Y      []float64    // the target's raw values, none missing
	// Sampling gives the rows' weights and groups, if they have any.
	Sampling train.Sampling
	// Dependence says which rows may share errors. The fit measures those, and sets Sampling to match.
	Dependence mixed.Dependence
	// Labels, if not nil, names each row's group, which then gets an offset of its own.
	Labels *Labels
	// Link is the user's choice for a target of numbers.
	Link LinkChoice
	Seed uint64
	// Threads changes how long a fit takes, and nothing else. Zero shares those of the context, or else is one.
	Threads int
	// Report is told of progress, one call at a time. It may be nil.
	Report func(Progress)

	// linkIsSettled marks a Target whose link, or lack of one, is to be kept.
	linkIsSettled bool
}

// WithRows returns the task of the listed rows.
func (t Task) WithRows(rows []int) Task {
	t.Raw = t.Raw.PickCols(rows)
	t.Y = dense.Pick(t.Y, rows)
	t.Sampling = t.Sampling.Pick(rows)
	t.Dependence = t.Dependence.Pick(rows)
	if t.Labels != nil {
		t.Labels = &Labels{Column: t.Labels.Column, Names: t.Labels.Names, Of: dense.Pick(t.Labels.Of, rows)}
	}
	return t
}

// Fitted is a model with what was learned on the way to it.
type Fitted struct {
	Model *models.Model
	// Path holds networks of falling size that could stand in for the model's own.
	Path  []models.Network
	Steps []Step
	// Replay is how the network was built, for the recipes that build one step by step.
	Replay []Frame
	Notes  []message.Note

	// These are the outcome's, by which links are compared.
	residuals    []train.Residual
	interpolates bool
}

// ErrOverflow is the error of a fit whose weights are not finite.
var ErrOverflow = message.Errorf("the fit overflowed; look for extreme values in the table")

// LimitError is a recipe's refusal of a table that it does not suit, such as one of too many rows.
type LimitError struct{ error }

// Unwrap returns the [message.InputError].
func (e LimitError) Unwrap() error { return e.error }

// Fit fits the task's rows. A fault in them or in the settings is a [message.InputError].
func (r *Recipe) Fit(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	settings, err := r.Check(settings)
	if err != nil {
		return nil, err
	}
	if task.Threads > 0 {
		ctx = parallel.WithThreads(ctx, task.Threads)
	}
	return r.fitWithLink(ctx, task, settings)
}

// fitOnce fits a task whose Target has its link and its limits.
func (r *Recipe) fitOnce(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	model := &models.Model{Format: models.Format, Recipe: r.Name}
	rows := features.Rows{Inputs: task.Inputs, Target: task.Target, Raw: task.Raw, Y: task.Y, Sampling: task.Sampling}
	problem, err := features.Encode(ctx, model, rows, r.Scaling)
	if err != nil {
		return nil, err
	}

	order := sortFeatures(problem.X)
	job := NewJob(ctx, problem.WithFeatures(order), settings, task.Seed)
	job.Progress.report = task.Report
	outcome, err := r.runWithSharedErrors(job, task.Dependence)
	if err != nil {
		return nil, err
	}
	restore := inverseOrder(order, outcome.Network.Inputs)
	model.Sphere = outcome.Sphere
	model.Network = outcome.Network.Remap(restore)

	if hasInterval(job.Problem) {
		training := task.intervalTraining(job.Problem, outcome.Residuals)
		training.Interpolated = outcome.Interpolates
		model.Interval = interval.Learn(ctx, model, training, job.Stream(IntervalStream))
		outcome.Notes = append(outcome.Notes, interval.Notes(len(outcome.Residuals))...)
	}
	if r.ClearsRows && !outcome.HoldsRows && !isNoiseFree(outcome.Residuals) {
		model.HoldsRows = clearCentres(job, model, task.Raw)
	} else {
		model.HoldsRows = outcome.HoldsRows || privacy.HoldsRows(model, task.Raw)
	}
	if task.Labels != nil {
		model.Groups = learnOffsets(task.Labels, problem, model.Scores(task.Raw))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &Fitted{
		Model:  model,
		Path:   remapPath(outcome.Path, restore, model.Network),
		Steps:  job.Progress.stepsByMember(),
		Replay: job.Replay.remapped(restore),
		Notes:  outcome.Notes,

		residuals:    outcome.Residuals,
		interpolates: outcome.Interpolates,
	}, nil
}

func hasInterval(p train.Problem) bool {
	_, ok := p.Likelihood.(likelihood.WithInterval)
	return ok
}

// run returns a network whose weights are finite and, if an interval needs them, its residuals.
func (r *Recipe) run(job *Job) (*Outcome, error) {
	if r.Limit != nil {
		if err := r.Limit(job); err != nil {
			return nil, LimitError{message.Errorf("%s %v; hybrid suits this table", r.Name, err)}
		}
	}
	outcome, err := r.averageStarts(job)
	if err != nil {
		return nil, err
	}
	if outcome.Residuals == nil && hasInterval(job.Problem) {
		if outcome.Residuals, err = r.heldOutResiduals(job); err != nil {
			return nil, err
		}
	}
	if err := job.Context.Err(); err != nil {
		return nil, err
	}
	if !dense.AllFinite(outcome.Network.Params()) {
		return nil, ErrOverflow
	}
	return outcome, nil
}

// heldOutResiduals serves a recipe that has no estimate of its own. It fits again
// without some of the rows, and returns the residuals of those.
func (r *Recipe) heldOutResiduals(job *Job) ([]train.Residual, error) {
	job.Progress.Advance("Measuring the interval on held-out rows", MembersShare)
	fold := job.Problem.HoldOutFifth(job.Stream(IntervalStream))
	outcome, err := r.Train(NewJob(job.Context, fold.Train, job.settings, job.seed))
	if err != nil {
		return nil, err
	}
	scores := outcome.Network.Evaluate(outcome.Sphere.Apply(fold.Held.X))
	return fold.Held.Residuals(scores.Data), nil
}

// sortFeatures orders the features by their values, so that the order and the names of the columns change nothing.
func sortFeatures(x dense.Matrix) []int {
	order := dense.Indices(x.Rows)
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(x.Row(a), x.Row(b)) })
	return order
}

// inverseOrder undoes an order, for a network of so many inputs. The coordinate that a sphere adds stays last.
func inverseOrder(order []int, inputs int) []int {
	positions := dense.Indices(inputs)
	for position, feature := range order {
		positions[feature] = position
	}
	return positions
}

// remapPath puts the final network, whose centres may have been moved, in place of the one of its size.
func remapPath(path []models.Network, restore []int, final models.Network) []models.Network {
	var remapped []models.Network
	for _, n := range path {
		if n.Units() == final.Units() {
			remapped = append(remapped, final)
		} else {
			remapped = append(remapped, n.Remap(restore))
		}
	}
	return remapped
}
