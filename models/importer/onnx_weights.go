package importer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// layerReader measures the weights of one planned layer.
type layerReader struct {
	*flow
	layerPlan
	from, to signals
	layer    models.Layer
	// shuffle, unless it is nil, is the signed permutation that takes the layer's inputs to what the graph normalises.
	shuffle []signedPlace
}

// signedPlace says that an element is sign·x[place].
type signedPlace struct {
	place int
	sign  float64
}

// readLayer measures a layer, and compares it with its part of the graph.
func (r *onnxReader) readLayer(plan layerPlan) (models.Layer, error) {
	l := &layerReader{flow: r.flow, layerPlan: plan, from: r.signalsOf(plan.inputs), to: r.signalsOf(plan.outputs)}
	for _, step := range []func() error{l.readSphere, l.readUnits, l.readOutputs, l.compare} {
		if err := step(); err != nil {
			return models.Layer{}, err
		}
	}
	return l.layer, nil
}

// signalsOf says how the model holds some tensors between two layers.
func (r *onnxReader) signalsOf(names []string) (held signals) {
	for _, name := range names {
		s, ok := r.held[name]
		if !ok {
			s = r.plainSignal(name)
		}
		held = append(held, s)
	}
	return held
}

// countNumbers is about how many a planned layer has, with those of an identity, before any memory is taken for them.
func (f *flow) countNumbers(plan layerPlan) int {
	inputs := f.widthOf(plan.inputs...)
	outputs := f.widthOf(plan.outputs...)
	features := inputs
	count := 0
	if plan.normalisation != nil {
		features = f.widthOf(plan.normalisation.result.name)
		count += features * inputs
	}
	for _, n := range plan.units {
		count += f.widthOf(n.result.name) * (len(n.arguments)*features + outputs)
	}
	passes, skips := f.bypasses(plan)
	if passes {
		count += outputs * (features + outputs)
	}
	if skips {
		count += outputs * inputs
	}
	return count
}

// bypasses reports whether a layer passes its features on through linear units, and whether it has a skip connection.
func (f *flow) bypasses(plan layerPlan) (passes, skips bool) {
	if plan.units == nil && plan.normalisation == nil {
		return true, false
	}
	isRead := marksOn(f.reads(plan.outputs, plan.inputs))
	passes = plan.normalisation != nil && isRead[plan.normalisation.result.name]
	skips = slices.ContainsFunc(plan.inputs, func(name string) bool { return isRead[name] })
	return passes, skips
}

// readSphere gives the layer a projection only if the normalisation reads more than its inputs in some order.
func (l *layerReader) readSphere() error {
	if l.normalisation == nil {
		return nil
	}
	l.layer.Sphere = l.normalisation.sphere
	projection, err := l.measure(l.from, l.normalisation.arguments)
	if err != nil {
		return err
	}
	l.shuffle = signedPermutation(projection)
	negates := slices.ContainsFunc(l.shuffle, func(p signedPlace) bool { return p.sign < 0 })
	if l.shuffle == nil || negates && l.layer.Sphere.Map == models.LayerNorm { // A change of sign changes the mean.
		l.shuffle = nil
		l.layer.Projection = &projection
	}
	return nil
}

// signedPermutation returns nil unless a map only reorders and negates its inputs, up to rounding.
func signedPermutation(a models.Affine) (shuffle []signedPlace) {
	const rounding = 1e-9 // The bias of a scaler is the difference of two numbers that may be far larger than its results.
	isTaken := make([]bool, a.Weights.Cols)
	isUsed := func(weight float64) bool { return weight != 0 }
	for i, row := range a.Weights.RowSlices() {
		place := slices.IndexFunc(row, isUsed)
		if floats.Count(isUsed, row) != 1 || isTaken[place] {
			return nil
		}
		if !(math.Abs(math.Abs(row[place])-1) < rounding && math.Abs(a.Bias[i]) < rounding) {
			return nil
		}
		isTaken[place] = true
		shuffle = append(shuffle, signedPlace{place: place, sign: math.Copysign(1, row[place])})
	}
	if slices.Contains(isTaken, false) {
		return nil
	}
	return shuffle
}

// features returns what the layer's units read.
func (l *layerReader) features() signals {
	if l.normalisation != nil {
		return signals{l.normalisation.result}
	}
	return l.from
}

// adaptToSphere turns weights on the graph's normalised vector into weights on the layer's. After a
// LayerNorm the elements add up to 0, so a unit's mean weight has no effect, and would only inflate its length.
func (l *layerReader) adaptToSphere(weights dense.Matrix) {
	for _, row := range weights.RowSlices() {
		byElement := slices.Clone(row)
		for element, p := range l.shuffle {
			row[p.place] = p.sign * byElement[element]
		}
		if l.layer.Sphere != nil && l.layer.Sphere.Map == models.LayerNorm {
			floats.AddConst(-floats.Sum(row)/float64(len(row)), row)
		}
	}
}

func (l *layerReader) readUnits() error {
	gain, _ := l.features().joined()
	l.layer.Network.Inputs = len(gain)
	if l.units == nil {
		return nil
	}
	var projections []unit.Projections
	for i := range l.units[0].arguments {
		var arguments signals
		for _, n := range l.units {
			arguments = append(arguments, n.arguments[i])
		}
		measured, err := l.measure(l.features(), arguments)
		if err != nil {
			return err
		}
		l.adaptToSphere(measured.Weights)
		projections = append(projections, unit.Projections{Weights: measured.Weights, Thresholds: measured.Bias})
	}
	ridges := unit.Ridges{Activation: l.units[0].activation, Gate: projections[0]}
	if len(projections) > 1 {
		ridges.Up = &projections[1]
	}
	for _, n := range l.units {
		ridges.Alphas = append(ridges.Alphas, n.alphas...)
	}
	l.layer.Network.Blocks = []unit.Block{ridges.Block()}
	return nil
}

// readOutputs measures the outputs in one map of the units, the features that are passed on, and the inputs that skip.
func (l *layerReader) readOutputs() error {
	passes, skips := l.bypasses(l.layerPlan)
	var passed, skipping signals
	if passes {
		passed = l.features()
	}
	if skips {
		skipping = l.from
	}
	measured, err := l.measure(slices.Concat(l.unitResults(), passed, skipping), l.to)
	if err != nil {
		return err
	}
	endOfUnits := l.widthOf(l.unitResults().names()...)
	endOfPassed := endOfUnits + l.widthOf(passed.names()...)
	network := &l.layer.Network
	network.Weights = measured.Weights
	network.Bias = measured.Bias
	if endOfUnits < measured.Weights.Cols {
		network.Weights = measured.Weights.ColRange(0, endOfUnits).Clone()
	}
	if passes {
		weights := measured.Weights.ColRange(endOfUnits, endOfPassed).Clone()
		l.adaptToSphere(weights)
		addLinearUnits(network, weights)
	}
	if skips {
		l.layer.Skip = &models.Affine{Weights: measured.Weights.ColRange(endOfPassed, measured.Weights.Cols).Clone()}
	}
	return nil
}
