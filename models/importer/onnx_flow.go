package importer

import (
	"iter"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/onnx"
	"basislab/models/unit"
)

// blockAdvice ends the refusal of anything that a network of dense layers does not have.
const blockAdvice = "to audit one MLP block of a larger model, capture it with the function on the import page"

func errForeign(step *onnx.Step) error {
	return step.Errorf("is no part of a network of dense layers, or of a linear scaler; %s", blockAdvice)
}

// checkOperators refuses the first step that cannot be evaluated, or that multiplies two matrices which both vary.
func checkOperators(g *onnx.Graph) error {
	varies := map[string]bool{}
	for _, in := range g.Inputs {
		varies[in.Name] = true
	}
	for _, step := range g.Steps {
		if !step.Known() {
			return errForeign(step)
		}
		read := step.Read()
		if step.Multiplies() && len(read) > 1 && varies[read[0]] && varies[read[1]] {
			return step.Errorf("multiplies two matrices that both depend on the inputs, as attention does; %s", blockAdvice)
		}
		varies[step.Result] = slices.ContainsFunc(read, func(name string) bool { return varies[name] })
	}
	return nil
}

// nonlinearity is some steps that together are a normalisation, or the activation of some units.
type nonlinearity struct {
	result signal
	// arguments has what is normalised, or else the units' z, and then their second factor if they are gated.
	arguments signals
	// reads lists the inputs and the results of earlier nonlinearities of which the arguments are affine functions.
	reads []string

	// sphere is nil for units, and activation for a normalisation.
	sphere     *models.Sphere
	activation *unit.Activation
	alphas     []float64
}

// flow is all that leads from a graph's inputs to its scores: nonlinearities, with affine steps between them.
type flow struct {
	*rowGraph
	scores string
	// Both lists are in the graph's order.
	nonlinear []*nonlinearity
	affine    []*onnx.Step
	// affineMaker gives the step of each tensor that one of those affine steps makes.
	affineMaker map[string]*onnx.Step
}

// newFlow walks back from the scores, and accounts for every step on the way. In that
// direction it meets a nonlinearity at its last step, and so takes a SiLU whole and not as a sigmoid.
func newFlow(g *rowGraph, scores string) (*flow, error) {
	f := &flow{rowGraph: g, scores: scores, affineMaker: map[string]*onnx.Step{}}
	needed := map[string]bool{scores: true}
	for _, step := range slices.Backward(g.Steps) {
		if !needed[step.Result] {
			continue
		}
		sources, err := f.add(step)
		if err != nil {
			return nil, err
		}
		for _, name := range sources {
			needed[name] = true
		}
	}
	slices.Reverse(f.nonlinear)
	slices.Reverse(f.affine)
	if !slices.ContainsFunc(f.nonlinear, f.isHidden) {
		return nil, message.Errorf("the network has no hidden layer")
	}
	return f, nil
}

// add takes in a step, or the nonlinearity that it ends, and returns the tensors that this reads.
func (f *flow) add(step *onnx.Step) ([]string, error) {
	if step.Affine(f.sample) || fillsGaps(step) {
		f.affine = append(f.affine, step)
		f.affineMaker[step.Result] = step
		return step.Sources(f.sample), nil
	}
	if len(f.nonlinear) == maxNonlinearities {
		return nil, errTooDeep
	}
	if err := checkLayerSizes(f.width(), f.widthOf(step.Result), f.widthOf(f.scores)); err != nil {
		return nil, err
	}
	for _, recognise := range []func(string) (*nonlinearity, error){f.readActivation, f.readNormalisation, f.readGatedUnits} {
		found, err := recognise(step.Result)
		if err != nil {
			return nil, err
		}
		if found != nil {
			found.reads = f.reads(found.arguments.names(), nil)
			f.nonlinear = append(f.nonlinear, found)
			return found.arguments.names(), nil
		}
	}
	return nil, f.errUnrecognised(step)
}

// fillsGaps reports whether a step is an imputer that changes no value that is present.
func fillsGaps(step *onnx.Step) bool {
	return step.Op == "Imputer" && math.IsNaN(step.Number("replaced_value_float", 0))
}

func (g *rowGraph) errUnrecognised(step *onnx.Step) error {
	switch {
	case step.Op == "Cast" || step.Op == "CastLike":
		return step.Errorf("rounds the inputs to whole numbers; make every column floating-point, " +
			"and export the network again")
	case step.Elementwise(g.sample) || step.Op == "Div" || step.Op == "Mul":
		return step.Errorf("ends no activation, gated unit or normalisation that Basis Lab knows; %s", blockAdvice)
	}
	return errForeign(step)
}

// isHidden reports whether a nonlinearity is units whose values a matrix multiplies, there or later.
func (f *flow) isHidden(n *nonlinearity) bool {
	isLater := f.descendants(n.result.name)
	weighs := func(step *onnx.Step) bool { return step.Multiplies() && isLater[step.Result] }
	return n.activation != nil && slices.ContainsFunc(f.affine, weighs)
}

// reads walks back from some tensors through affine steps, but not past the listed stops. It lists where it ends, sorted.
func (f *flow) reads(names, stops []string) (ends []string) {
	isStop := marksOn(stops)
	seen := map[string]bool{}
	waiting := slices.Clone(names)
	for len(waiting) > 0 {
		name := waiting[0]
		waiting = waiting[1:]
		if seen[name] {
			continue
		}
		seen[name] = true
		step := f.makerOf(name)
		if step == nil || !step.Affine(f.sample) && !fillsGaps(step) || isStop[name] {
			ends = append(ends, name)
			continue
		}
		waiting = append(waiting, step.Sources(f.sample)...)
	}
	slices.Sort(ends)
	return ends
}

func marksOn(names []string) map[string]bool {
	marks := map[string]bool{}
	for _, name := range names {
		marks[name] = true
	}
	return marks
}

func areMarked(names []string, marks map[string]bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !marks[name] })
}

func isSubset(names, of []string) bool { return areMarked(names, marksOn(of)) }

// region is some steps that compute one tensor from one other, its root.
type region struct {
	root, result string
	steps        []*onnx.Step
}

// regions yields those that end with a tensor and have only admitted steps, from the smallest on.
func (g *rowGraph) regions(result string, admits func(*onnx.Step) bool) iter.Seq[region] {
	const mostSteps = 24 // twice as many as the longest activation or normalisation that an exporter writes
	byPlace := func(a, b string) int { return g.places[a] - g.places[b] }
	return func(yield func(region) bool) {
		var steps []*onnx.Step
		open := []string{result}
		for range mostSteps {
			latest := slices.MaxFunc(open, byPlace)
			step := g.makerOf(latest)
			if step == nil || !admits(step) {
				return
			}
			steps = append(steps, step)
			open = slices.DeleteFunc(open, func(name string) bool { return name == latest })
			open = append(open, step.Sources(g.sample)...)
			slices.Sort(open)
			open = slices.Compact(open)
			if len(open) == 1 && !yield(region{root: open[0], result: result, steps: steps}) {
				return
			}
		}
	}
}
