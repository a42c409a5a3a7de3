package importer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/onnx"
	"basislab/models/unit"
)

// activationProbes are the values of z at which steps are compared with an activation. The first
// three give its offset, its gain and its α. The rest lie close where activations bend, and go far out to meet any clip.
var activationProbes = func() []float64 {
	const nearest, farthestClose, closeRatio = 1.0 / 64, 64, 1.25
	const farthest, farRatio = 1e30, 1e3
	probes := []float64{probeZero: 0, probeOne: 1, probeMinusOne: -1}
	for z := nearest; z < farthestClose; z *= closeRatio {
		probes = append(probes, z, -z)
	}
	for z := farRatio; z <= farthest; z *= farRatio {
		probes = append(probes, z, -z)
	}
	return probes
}()

// The places of the first three probes.
const (
	probeZero = iota
	probeOne
	probeMinusOne
)

func (g *rowGraph) isElementwise(step *onnx.Step) bool { return step.Elementwise(g.sample) }

// readActivation recognises a tensor as gain·φ(slope·root) + offset, for a known φ and an earlier tensor as the root.
// It goes by the values that the steps compute, since each exporter and opset has its own steps. It returns nil for none.
func (g *rowGraph) readActivation(result string) (*nonlinearity, error) {
	bends := func(step *onnx.Step) bool { return !step.Affine(g.sample) }
	for r := range g.regions(result, g.isElementwise) {
		if !slices.ContainsFunc(r.steps, bends) {
			continue
		}
		candidates, err := g.possibleSlopes(r)
		if err != nil {
			return nil, err
		}
		for _, slopes := range candidates {
			found, err := g.matchActivation(r, slopes)
			if found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

// possibleSlopes lists the factors, one for each unit, by which a region may multiply its root on the way into φ:
// 1, or the 1.702 of x·σ(1.702x), the β of a softplus, the α of a Swish or the 1/α of a CELU.
func (g *rowGraph) possibleSlopes(r region) ([][]float64, error) {
	width := g.widthOf(r.root)
	everywhere := func(slope float64) []float64 { return slices.Repeat([]float64{slope}, width) }
	candidates := [][]float64{everywhere(1)}
	for _, step := range r.steps {
		switch step.Op {
		case "Swish":
			candidates = append(candidates, everywhere(step.Number("alpha", 1)))
		case "Celu":
			candidates = append(candidates, everywhere(1/step.Number("alpha", 1)))
		case "Sigmoid", "Softplus":
			slopes, err := g.numbers([]string{r.root}, dense.FromRows(everywhere(1)), step.Operands[0])
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, slopes.Data)
		}
	}
	return slices.CompactFunc(candidates, slices.Equal), nil
}

// matchActivation tries each activation on a region, with the given slopes.
func (g *rowGraph) matchActivation(r region, slopes []float64) (*nonlinearity, error) {
	argument := g.plainSignal(r.root)
	floats.Div(argument.gain, slopes)
	values, err := g.numbersFor([]string{r.root}, len(activationProbes), []string{r.result}, func(i int, row []float64) {
		floats.ScaleTo(row, activationProbes[i], argument.gain)
	})
	if err != nil {
		return nil, err
	}
	curves := values.Transposed()
	for _, activation := range unit.Activations {
		n := &nonlinearity{result: g.plainSignal(r.result), arguments: signals{argument}, activation: activation}
		if n.fitCurves(curves) {
			return n, nil
		}
	}
	return nil, nil
}

// fitCurves sets each unit's gain, offset and α from its values at the first probes.
// It reports whether they then give its values at all the others.
func (n *nonlinearity) fitCurves(curves dense.Matrix) bool {
	standard := slices.Clone(activationProbes)
	n.activation.Apply(standard, 1)
	for k, curve := range curves.RowSlices() {
		gain := snap((curve[probeOne]-curve[probeZero])/(standard[probeOne]-standard[probeZero]), 1, 1)
		offset := snap(curve[probeZero]-gain*standard[probeZero], 0, math.Abs(gain))
		want := standard
		if n.activation.HasAlpha() {
			alpha := (curve[probeMinusOne] - offset) / (gain * standard[probeMinusOne])
			n.alphas = append(n.alphas, alpha)
			want = slices.Clone(activationProbes)
			n.activation.Apply(want, alpha)
		}
		agree := func(got, want float64) bool { return near((got-offset)/gain, want, 1+math.Abs(want)) }
		if !floats.EqualFunc(curve, want, agree) {
			return false
		}
		n.result.gain[k] = gain
		n.result.offset[k] = offset
	}
	return true
}

// readGatedUnits recognises a tensor as φ(z)·y. It returns nil if it is not.
func (g *rowGraph) readGatedUnits(result string) (*nonlinearity, error) {
	step := g.makerOf(result)
	if step.Op != "Mul" || !g.isElementwise(step) {
		return nil, nil
	}
	for range g.regions(result, g.isElementwise) {
		return nil, nil // Both factors come from one number, as Mish's do, so this is an activation that is not known.
	}
	// If both are activations, the earlier is the layer's input and the later its gate.
	later, earlier := step.Operands[0], step.Operands[1]
	if g.places[later] < g.places[earlier] {
		later, earlier = earlier, later
	}
	found, err := g.readGate(result, later, earlier)
	if found != nil || err != nil {
		return found, err
	}
	return g.readGate(result, earlier, later)
}

func (g *rowGraph) readGate(result, gate, up string) (*nonlinearity, error) {
	n, err := g.readActivation(gate)
	if n == nil || !isZero(n.result.offset) {
		return nil, err
	}
	factor := g.plainSignal(up)
	floats.Div(factor.gain, n.result.gain) // The second factor takes in the gate's gain.
	n.arguments = append(n.arguments, factor)
	n.result = g.plainSignal(result)
	return n, nil
}

func isZero(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != 0 })
}
