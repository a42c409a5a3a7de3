package views

import (
	"basislab/models"
	"basislab/models/table"
)

// feature is one of the network's inputs, traced back to its column.
type feature struct {
	models.Input
	// input is the column's index among the model's inputs.
	input int
	label string
	// An indicator is 1 for a level or a gap, and 0 otherwise. Its feature is (indicator − zero)/step.
	indicator  bool
	zero, step float64
	// mean and deviation are the feature's on the training rows.
	mean, deviation float64
}

// features lists the model's features, in the order in which the network gets them.
func (s *Source) features() []feature {
	var features []feature
	for i, in := range s.Model.Inputs {
		features = append(features, featuresOf(i, in)...)
	}
	for j, digest := range s.result.Features {
		features[j].mean = float64(digest.Mean)
		features[j].deviation = float64(digest.Deviation)
	}
	return features
}

// featuresOf lists the features that encode one input: its number and waves, or its levels, and then its gaps.
func featuresOf(input int, in models.Input) []feature {
	indicator := func(label string, zero, step float64) feature {
		return feature{Input: in, input: input, label: label, indicator: true, zero: zero, step: step}
	}
	var features []feature
	if in.Type != table.Category {
		features = append(features, feature{Input: in, input: input, label: in.Label()})
	}
	for _, wave := range in.Waves() {
		number := models.Input{Variable: models.Variable{Type: table.Number, Scale: models.WaveScale}}
		features = append(features, feature{Input: number, input: input, label: in.Name + ", " + wave.Name()})
	}
	for _, level := range in.FeatureLevels() {
		features = append(features, indicator(in.Name+" = "+in.Levels[level], in.Shares[level], in.Scale))
	}
	if in.FlagsGaps {
		features = append(features, indicator(in.Name+" is missing", 0, 1))
	}
	return features
}
