package importer

import (
	"math"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/onnx"
)

// stage says what a tensor is an affine function of.
type stage int

const (
	ofInputs     stage = iota
	ofNormalised       // the inputs, divided by their length
	ofUnits            // the hidden units' values
	ofHead             // the result of the sigmoid or the softmax on the scores
	ofClass            // any function, affine or not, of the likeliest class's index
	ofSquares          // the squared length of another tensor, on the way to normalising it
	ofLength           // its length
)

// origin is how a tensor that varies comes from the inputs.
type origin struct {
	stage stage
	// step made the tensor. It is nil for an input.
	step *onnx.Step
	// weighted marks a tensor that has passed a matrix product since its stage began.
	weighted bool
	// measured is the tensor whose length this is, at the stages ofSquares and ofLength.
	measured string
}

// layers is the shape of a graph's network: the few steps that are not affine.
// All the steps between them are, whatever the inputs, so a few evaluations give their weights.
type layers struct {
	// hidden is the units' activation. The others may be nil.
	imputer, normaliser, hidden, head, argMax *onnx.Step
	// scaled lists the tensors that hold the scaled inputs: those that are normalised, or else first multiplied by a matrix.
	scaled  []string
	origins map[string]origin

	sample onnx.Values
}

const accepted = "a network with one hidden layer of sigmoid or tanh units"

// checkOperators refuses the first step that cannot be evaluated.
func checkOperators(g *onnx.Graph) error {
	pastUnits := false
	for _, step := range g.Steps {
		rectifies := strings.Contains(strings.ToLower(step.Op), "elu") || step.Op == "Softplus" // Relu, Gelu, Selu…
		switch {
		case rectifies && !pastUnits:
			return errActivation(step.Op)
		case step.Known():
			pastUnits = pastUnits || isSigmoidal(step)
		default:
			return errForeign(step)
		}
	}
	return nil
}

func isSigmoidal(step *onnx.Step) bool { return step.Op == "Sigmoid" || step.Op == "Tanh" }

func errForeign(step *onnx.Step) error {
	return step.Errorf("is no part of %s, or of a linear scaler", accepted)
}

// findLayers accounts for every step of a graph, given one evaluation of it, and the steps of its ending.
func findLayers(g *onnx.Graph, sample onnx.Values, ending []*onnx.Step) (*layers, error) {
	l := &layers{origins: map[string]origin{}, sample: sample}
	for _, step := range g.Steps {
		if !sample[step.Result].Varies || slices.Contains(ending, step) {
			continue
		}
		from, err := l.follow(step)
		if err != nil {
			return nil, err
		}
		from.step = step
		l.origins[step.Result] = from
	}
	if !slices.ContainsFunc(g.Steps, func(step *onnx.Step) bool { return l.weighs(step, ofUnits) }) {
		return nil, message.Errorf("the network has no hidden layer")
	}
	return l, nil
}

// weighs reports whether a step multiplies a tensor of some stage by a matrix.
func (l *layers) weighs(step *onnx.Step, at stage) bool {
	return isProduct(step) && l.sample[step.Result].Varies && l.origins[step.Result].stage == at
}

func isProduct(step *onnx.Step) bool { return step.Op == "MatMul" || step.Op == "Gemm" }

// follow returns the origin of a step's result.
func (l *layers) follow(step *onnx.Step) (origin, error) {
	sources := step.Sources(l.sample)
	from := l.origins[sources[0]]
	if l.dividesByLength(step) {
		return l.normalise(step, from)
	}
	for _, name := range sources[1:] {
		if l.origins[name].stage != from.stage {
			return from, step.Errorf("joins values from two layers, as a skip connection or a gated unit does, "+
				"and is no part of %s", accepted)
		}
		from.weighted = from.weighted || l.origins[name].weighted
	}
	switch {
	case from.stage == ofClass:
		return from, nil
	case from.stage == ofSquares || from.stage == ofLength:
		return l.followLength(step, from)
	case step.Affine(l.sample):
		return l.followAffine(step, from)
	case from.stage <= ofNormalised:
		return l.followInputs(step, from)
	}
	return l.followOutputs(step, from)
}

// followAffine takes an affine step, and notes the first matrix product on the inputs.
func (l *layers) followAffine(step *onnx.Step, from origin) (origin, error) {
	if !isProduct(step) {
		return from, nil
	}
	if from.stage == ofHead {
		return from, l.head.Errorf("feeds another layer, so the network has more than one hidden layer; " +
			"the equivalence with Gaussians holds for one")
	}
	if from.stage == ofInputs && !from.weighted {
		l.scaled = append(l.scaled, step.Sources(l.sample)[0])
	}
	from.weighted = true
	return from, nil
}

// followInputs takes a step that is not affine, up to the hidden units.
func (l *layers) followInputs(step *onnx.Step, from origin) (origin, error) {
	unweighted := from.stage == ofInputs && !from.weighted
	switch {
	case unweighted && step.Op == "Imputer" && math.IsNaN(step.Number("replaced_value_float", 0)):
		l.imputer = step // it changes no value that is present
		return from, nil
	case isL2Normaliser(step):
		return l.normalise(step, from)
	case unweighted && step.Op == "ReduceSumSquare":
		return origin{stage: ofSquares, measured: step.Operands[0]}, nil
	case unweighted && step.Op == "ReduceL2":
		return origin{stage: ofLength, measured: step.Operands[0]}, nil
	case step.Op == "Cast" || step.Op == "CastLike":
		return from, step.Errorf("rounds the inputs to whole numbers; make every column floating-point, " +
			"and export the network again")
	case isSigmoidal(step) && from.weighted && l.hidden == nil:
		l.hidden = step
		return origin{stage: ofUnits}, nil
	}
	return from, errForeign(step)
}

func isL2Normaliser(step *onnx.Step) bool {
	switch step.Op {
	case "Normalizer":
		return step.Text("norm") == "L2"
	case "LpNormalization":
		return step.Number("p", 2) == 2
	}
	return false
}

// followLength takes a step between measuring the inputs' length and dividing by it.
func (l *layers) followLength(step *onnx.Step, from origin) (origin, error) {
	const largestFloor = 1e-9 // PyTorch keeps a length above 1e-12, only so as not to divide by zero
	if len(step.Sources(l.sample)) > 1 || !l.sample[step.Operands[0]].Varies {
		return from, errForeign(step)
	}
	switch {
	case step.Op == "Sqrt" && from.stage == ofSquares:
		from.stage = ofLength
		return from, nil
	case step.Op == "Expand" || step.Op == "Unsqueeze":
		return from, nil
	case step.Op == "Clip" && from.stage == ofLength:
		low, high := step.Bounds(l.sample)
		if low <= largestFloor && high >= math.MaxFloat32 {
			return from, nil
		}
	}
	return from, errForeign(step)
}

func (l *layers) dividesByLength(step *onnx.Step) bool {
	if step.Op != "Div" {
		return false
	}
	divisor := l.origins[step.Operands[1]]
	return divisor.stage == ofLength && divisor.measured == step.Operands[0]
}

func (l *layers) normalise(step *onnx.Step, from origin) (origin, error) {
	if from.stage != ofInputs || from.weighted || l.normaliser != nil {
		return from, errNormalises(step)
	}
	l.normaliser = step
	l.scaled = []string{step.Operands[0]}
	return origin{stage: ofNormalised}, nil
}

func errNormalises(step *onnx.Step) error {
	return step.Errorf("normalises something other than all the inputs, once, after scaling each on its own")
}

// followOutputs takes a step that is not affine, after the hidden units.
func (l *layers) followOutputs(step *onnx.Step, from origin) (origin, error) {
	activates := isSigmoidal(step) || step.Op == "Softmax" || step.Op == "LogSoftmax"
	switch {
	case step.Op == "ArgMax" && l.argMax == nil:
		l.argMax = step
		return origin{stage: ofClass}, nil
	case activates && from.stage == ofUnits && l.head == nil:
		l.head = step
		return origin{stage: ofHead}, nil
	}
	return from, errForeign(step)
}

// since lists the operators that lead to a tensor from the start of its stage.
func (l *layers) since(name string) (ops []string) {
	at := l.origins[name].stage
	from := l.origins[name]
	for from.step != nil && from.stage == at {
		ops = append(ops, from.step.Op)
		source := from.step.Sources(l.sample)[0]
		from = l.origins[source]
	}
	slices.Reverse(ops)
	return ops
}
