package importer

import (
	"math"
	"slices"

	"basislab/models"
	"basislab/models/onnx"
)

// ending is what a regression's graph does to its one score z, in a model's terms:
//
//	min(max(link⁻¹(mean + scale·z), floor), ceiling)
//
// Under the logit link the ceiling is also the height of the sigmoid. A limit that is absent is infinite.
type ending struct {
	// steps, if there are any, starts with one that is not affine and ends with the graph's one output.
	steps          []*onnx.Step
	link           models.Link
	mean, scale    float64
	floor, ceiling float64
	// isRegression is set if the last steps show that the graph is no classifier's.
	isRegression bool
}

// readEnding gives no steps for a graph whose output is linear. Nor does it for one that ends with a bare sigmoid,
// which is judged as a classifier. A sigmoid or a ReLU that no link or limit can express is left to the layers, as a unit.
func (g *rowGraph) readEnding() (*ending, error) {
	steps := g.endingSteps()
	e, err := g.foldEnding(steps)
	if len(steps) == 0 {
		return e, err
	}
	first := steps[0].Op
	if err == nil && first == "Sigmoid" && e.floor == 0 && e.ceiling == 1 {
		return g.foldEnding(nil)
	}
	if err != nil && (first == "Sigmoid" || first == "Relu") {
		e, err = g.foldEnding(g.fromFirstBend(steps[1:]))
	}
	if err != nil {
		return nil, err
	}
	e.isRegression = true
	return e, nil
}

func (g *rowGraph) foldEnding(steps []*onnx.Step) (*ending, error) {
	e := &ending{steps: steps, scale: 1, floor: math.Inf(-1), ceiling: math.Inf(1)}
	for _, step := range steps {
		if err := e.add(g, step); err != nil {
			return nil, err
		}
	}
	return e, nil
}

var endingOperators = []string{"Exp", "Sigmoid", "Relu", "Clip", "Max", "Min"}

// endingSteps walks back from a lone output, through the steps that turn one number into another.
func (g *rowGraph) endingSteps() (steps []*onnx.Step) {
	name := g.Outputs[0]
	if len(g.Outputs) > 1 || g.widthOf(name) != 1 {
		return nil
	}
	for _, step := range slices.Backward(g.Steps) {
		if step.Result != name {
			continue
		}
		sources := step.Sources(g.sample)
		isKnown := step.Affine(g.sample) && !step.Multiplies() || slices.Contains(endingOperators, step.Op)
		if !isKnown || len(sources) != 1 || g.widthOf(sources[0]) != 1 {
			break
		}
		steps = append(steps, step)
		name = sources[0]
	}
	slices.Reverse(steps)
	return g.fromFirstBend(steps)
}

// fromFirstBend leaves out the affine steps at the start, which are measured with the last layer.
func (g *rowGraph) fromFirstBend(steps []*onnx.Step) []*onnx.Step {
	for len(steps) > 0 && steps[0].Affine(g.sample) {
		steps = steps[1:]
	}
	return steps
}

// add takes in the next step, or refuses it.
func (e *ending) add(g *rowGraph, step *onnx.Step) error {
	if step.Affine(g.sample) {
		line, err := g.measure(signals{g.plainSignal(step.Sources(g.sample)[0])}, signals{g.plainSignal(step.Result)})
		if err != nil {
			return err
		}
		return e.addLine(step, line.Weights.At(0, 0), line.Bias[0])
	}
	if step.Op == "Exp" || step.Op == "Sigmoid" {
		return e.addLink(step)
	}
	low, high, ok := step.Limits(g.sample)
	if !ok {
		return step.Errorf("must hold the prediction to limits that are single numbers")
	}
	return e.addLimits(step, low, high)
}

// addLine follows the ending with y → gain·y + offset.
func (e *ending) addLine(step *onnx.Step, gain, offset float64) error {
	if !(gain > 0) {
		return step.Errorf("turns the prediction over after its link or its limits, which a model cannot express")
	}
	if e.link != "" && offset != 0 {
		return step.Errorf("shifts the prediction after its link, which a model cannot express")
	}
	e.floor = gain*e.floor + offset
	e.ceiling = gain*e.ceiling + offset
	switch e.link {
	case models.LogLink:
		e.mean += math.Log(gain)
	case models.LogitLink: // The ceiling has taken the gain.
	default:
		e.mean = gain*e.mean + offset
		e.scale *= gain
	}
	return nil
}

// addLink follows the ending with an exponential or a sigmoid. Either rises, so a limit before it is a limit after it.
func (e *ending) addLink(step *onnx.Step) error {
	switch {
	case e.link != "":
		return step.Errorf("is a second activation on the network's output; a model has one link")
	case step.Op == "Exp":
		e.link = models.LogLink
		e.floor = math.Exp(e.floor)
		e.ceiling = math.Exp(e.ceiling)
	case math.IsInf(e.ceiling, 1):
		e.link = models.LogitLink
		e.floor = 1 / (1 + math.Exp(-e.floor))
		e.ceiling = 1
	default:
		return errCutSigmoid(step)
	}
	return nil
}

func errCutSigmoid(step *onnx.Step) error {
	return step.Errorf("stops a sigmoid on the output short of its full height, which a model cannot express")
}

// addLimits follows the ending with y → min(max(y, low), high).
func (e *ending) addLimits(step *onnx.Step, low, high float64) error {
	const noLimit = math.MaxFloat32 // exporters write this for a limit that was left out
	if e.link == models.LogitLink && high < e.ceiling {
		return errCutSigmoid(step)
	}
	if !(low <= -noLimit) {
		e.floor = max(e.floor, low)
	}
	if !(high >= noLimit) {
		e.ceiling = min(e.ceiling, high)
	}
	if !(e.floor < e.ceiling) {
		return step.Errorf("leaves no room between the prediction's limits")
	}
	return nil
}

// writeTo gives a network the ending's link, scaling and limits.
func (e *ending) writeTo(network *plain) {
	network.Link = e.link
	network.OutputMean = e.mean
	network.OutputScale = e.scale
	if !math.IsInf(e.floor, -1) {
		network.Floor = &e.floor
	}
	if !math.IsInf(e.ceiling, 1) {
		network.Ceiling = &e.ceiling
	}
}
