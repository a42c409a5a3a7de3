package importer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// scaling is what a graph does to each input on its own, before it mixes them.
type scaling struct {
	*flow
	// tensors lists those that hold the scaled inputs, and inputs has an entry for each.
	tensors []string
	inputs  []scaledInput
	// normalises is set if one of those tensors is normalised, and imputes if the graph has an imputer.
	normalises, imputes bool

	means, scales []float64
	// imputed marks the inputs in which the graph fills a gap.
	imputed []bool
	// fillsRoughly is set if the means are what fills a gap only to single precision.
	fillsRoughly bool
}

// scaledInput is where the graph holds one input after scaling it, as gain·x + offset. One that it does not has a gain of 0.
type scaledInput struct {
	tensor       string
	element      int
	gain, offset float64
}

// readScaling takes the inputs' means and scales from the graph's scalers.
// The weights are measured in those terms, so any choice gives the same function.
func readScaling(f *flow) (*scaling, error) {
	s := &scaling{flow: f, inputs: make([]scaledInput, f.width()), imputed: make([]bool, f.width())}
	if err := s.findTensors(); err != nil {
		return nil, err
	}
	for _, name := range s.tensors {
		if err := s.findInputsIn(name); err != nil {
			return nil, err
		}
	}
	for _, in := range s.inputs {
		mean, scale := 0.0, 1.0
		if in.gain != 0 {
			mean = 0 - in.offset/in.gain // a plain minus would write a mean of −0
			scale = 1 / math.Abs(in.gain)
		}
		s.means = append(s.means, mean)
		s.scales = append(s.scales, scale)
	}
	return s, s.readGaps()
}

// findTensors lists what is first multiplied by a matrix or bent. The latter
// come last and so prevail, since a normalisation that reads the model's own features needs no projection.
func (s *scaling) findTensors() error {
	isUnweighted := marksOn(s.inputNames())
	for _, step := range s.affine {
		sources := step.Sources(s.sample)
		readsInputs := areMarked(sources, isUnweighted)
		if fillsGaps(step) && !readsInputs {
			return errForeign(step)
		}
		s.imputes = s.imputes || fillsGaps(step)
		isUnweighted[step.Result] = readsInputs && !step.Multiplies()
		if readsInputs && step.Multiplies() && !slices.Contains(s.tensors, sources[0]) {
			s.tensors = append(s.tensors, sources[0])
		}
	}
	for _, n := range s.nonlinear {
		if isUnweighted[n.arguments[0].name] {
			s.tensors = append(s.tensors, n.arguments[0].name)
			s.normalises = s.normalises || n.sphere != nil
		}
	}
	return nil
}

// findInputsIn notes the elements of a tensor that depend on one input each.
func (s *scaling) findInputsIn(name string) error {
	if err := checkLayerSizes(s.width(), s.widthOf(name), s.widthOf(s.scores)); err != nil {
		return err
	}
	var raw signals
	for _, in := range s.Inputs {
		raw = append(raw, s.plainSignal(in.Name))
	}
	measured, err := s.measure(raw, signals{s.plainSignal(name)})
	if err != nil {
		return err
	}
	for element, gains := range measured.Weights.RowSlices() {
		isUsed := func(gain float64) bool { return gain != 0 }
		j := slices.IndexFunc(gains, isUsed)
		if j >= 0 && !slices.ContainsFunc(gains[j+1:], isUsed) {
			s.inputs[j] = scaledInput{tensor: name, element: element, gain: gains[j], offset: measured.Bias[element]}
		}
	}
	return nil
}

// readGaps makes the value that an imputer puts in a gap the input's mean, since that is what a model puts there.
func (s *scaling) readGaps() error {
	if !s.imputes {
		return nil
	}
	gaps := dense.FromRows(slices.Repeat([]float64{math.NaN()}, s.width()))
	filled := map[string]dense.Matrix{}
	fillsAll := true
	for _, name := range s.tensors {
		values, err := s.numbers(s.inputNames(), gaps, name)
		if err != nil {
			return err
		}
		filled[name] = values
		fillsAll = fillsAll && !floats.HasNaN(values.Data)
	}
	fills := slices.Clone(s.means)
	fillsWithMeans := true
	for j, in := range s.inputs {
		if in.gain == 0 { // its fill cannot be read off, so the comparison will show whether it matters
			s.imputed[j] = fillsAll
			continue
		}
		scaledFill := filled[in.tensor].At(0, in.element)
		if math.IsNaN(scaledFill) {
			continue
		}
		s.imputed[j] = true
		fills[j] = (scaledFill - in.offset) / in.gain
		fillsWithMeans = fillsWithMeans && near(fills[j], s.means[j], math.Abs(fills[j])+s.scales[j])
	}
	// To move the means by a rounding error would cost a normalisation a whole projection.
	s.fillsRoughly = s.normalises && fillsWithMeans
	if !s.fillsRoughly {
		s.means = fills
	}
	return nil
}

// inputSignals gives the graph's inputs in terms of the model's features.
func (s *scaling) inputSignals() (inputs signals) {
	first := 0
	for i, in := range s.Inputs {
		end := first + s.widths[i]
		inputs = append(inputs, signal{name: in.Name, gain: s.scales[first:end], offset: s.means[first:end]})
		first = end
	}
	return inputs
}
