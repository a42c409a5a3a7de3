// Package fit holds the recipes: named ways to fit a model to rows.
package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
)

// Recipe is a named way to fit a model.
type Recipe struct {
	Name     string    `json:"name"`
	Summary  string    `json:"summary"`
	Settings []Setting `json:"settings"`

	scaling scaling
	// clearsRows marks a recipe that moves any centre that ends on a row, so that its model can be shared without the data.
	clearsRows bool
	// limit, if not nil, refuses a table on which the cost would explode. Its message follows the recipe's name.
	limit func(*job) error
	fit   func(*job) (*outcome, error)
}

func (r *Recipe) limited(limit func(*job) error) *Recipe {
	r.limit = limit
	return r
}

var errOverflow = message.Errorf("the fit overflowed; look for extreme values in the table")

// Recipes is the one registry, which feeds the form, the API, the command
// line and the contract test. The first is the default.
var Recipes = []*Recipe{
	hybrid, prbfn, prbfn2, prbfnRBF, prbfnMLP, twoStage,
	memo, mlp, constrainedMLP, ppr, fourier, exponential, smlp, higherOrder, additive,
	rbf, spline, parzen, grbf, hyperBF, multiscale, rbfKMeans, rbfEM, rbfOLS, rbfTree,
	Yardstick, knn, gp,
}

// Find returns the recipe of a name, or the default for an empty one.
func Find(name string) (*Recipe, error) {
	var names []string
	for _, r := range Recipes {
		if r.Name == name || name == "" {
			return r, nil
		}
		names = append(names, r.Name)
	}
	return nil, message.Errorf("there is no model %s; the models are %s", message.Quote(name), message.QuoteList(names))
}

// Task is the training rows and how to work on them.
type Task struct {
	// Inputs and Target need only a name, a type and levels; scaling is learned.
	Inputs []models.Variable
	Target models.Variable
	Raw    dense.Matrix // inputs × rows
	Y      []float64    // the target's raw values, none missing
	Seed   uint64
	// Threads changes how long a fit takes, and nothing else. Zero is one.
	Threads int
	// Report is told of progress, one call at a time. It may be nil.
	Report func(Progress)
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
}

// outcome is what a recipe finds, over standardised features.
type outcome struct {
	// sphere, if not nil, maps the features before the network sees them.
	sphere *models.Sphere
	// holdsRows marks a method that puts its units on rows by design. Every other model is measured.
	holdsRows bool
	network   models.Network
	path      []models.Network
	// misses estimates the errors on new rows, for a regression's interval. If it is nil, rows are held out to find them.
	misses []miss
	notes  []message.Note
}

// Fit fits the task's rows. A fault in them or in the settings is a [message.InputError].
func (r *Recipe) Fit(ctx context.Context, task Task, settings Settings) (*Fitted, error) {
	settings, err := r.Check(settings)
	if err != nil {
		return nil, err
	}
	model := &models.Model{Format: models.Format, Recipe: r.Name}
	ctx = parallel.WithThreads(ctx, task.Threads)
	rows, err := encode(ctx, model, task, r.scaling)
	if err != nil {
		return nil, err
	}
	order, restore := featureOrder(rows.x)
	j := &job{ctx: ctx, data: rows.withFeatures(order), settings: settings, seed: task.Seed}
	j.progress.report = task.Report
	found, err := r.find(j)
	if err != nil {
		return nil, err
	}

	if found.network.Inputs > len(restore) { // the lifted coordinate stays last
		restore = append(restore, len(restore))
	}
	model.Sphere = found.sphere
	model.Network = found.network.Remap(restore)
	fitted := &Fitted{Model: model, Steps: j.progress.sortedSteps(), Notes: found.notes}
	if !model.Classifies() {
		model.Interval = learnInterval(j, found.misses, model, task.Raw)
		fitted.Notes = append(fitted.Notes, intervalNotes(found.misses)...)
	}
	if r.clearsRows && !isNoiseFree(found.misses) {
		model.HoldsRows = clearCentres(j, model, task.Raw)
	} else {
		model.HoldsRows = found.holdsRows || privacy.HoldsRows(model, task.Raw)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	for _, n := range found.path {
		if n.Units() == model.Network.Units() { // the model's own, whose centres may have moved
			fitted.Path = append(fitted.Path, model.Network)
		} else {
			fitted.Path = append(fitted.Path, n.Remap(restore))
		}
	}
	for _, f := range j.replay {
		fitted.Replay = append(fitted.Replay, f.remap(restore))
	}
	return fitted, nil
}

// featureOrder sorts the features by their values, so that the order and the
// names of the columns change nothing. restore undoes that order.
func featureOrder(x dense.Matrix) (order, restore []int) {
	order = dense.Indices(x.Rows)
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(x.Row(a), x.Row(b)) })
	restore = make([]int, len(order))
	for position, feature := range order {
		restore[feature] = position
	}
	return order, restore
}

// find runs the recipe on the job's rows, and returns a network whose weights are finite.
func (r *Recipe) find(j *job) (*outcome, error) {
	if r.limit != nil {
		if err := r.limit(j); err != nil {
			return nil, message.Errorf("%s %v; hybrid suits this table", r.Name, err)
		}
	}
	found, err := r.fitStarts(j)
	if err == nil && found.misses == nil && !j.data.classifies() {
		found.misses, err = r.heldOutMisses(j)
	}
	if err = cmp.Or(err, j.ctx.Err()); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(found.network.Params(), notFinite) {
		return nil, errOverflow
	}
	return found, nil
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
