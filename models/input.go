package models

import (
	"math"
	"math/rand/v2"
	"slices"

	"basislab/models/dense"
	"basislab/models/table"
)

// Input is a variable with the features that it gives the network. A number
// gives one, and a date two more for each of its cycles. A category gives (indicator − share)/Scale for each level, or for
// the second alone if it has two. A gap or a new level sets them all to 0, the
// training mean.
type Input struct {
	Variable
	// Shares holds each level's share of the training rows.
	Shares []float64 `json:"shares,omitempty"`
	// Cycles lists those whose sine and cosine follow a date's own feature.
	Cycles []Cycle `json:"cycles,omitempty"`
	// FlagsGaps adds a last feature that is 1 where the value is missing.
	FlagsGaps bool `json:"flags_gaps,omitempty"`
}

// FeatureLevels lists the levels that have a feature, in order.
func (in Input) FeatureLevels() []int {
	if len(in.Levels) == 2 {
		return []int{1}
	}
	return dense.Indices(len(in.Levels))
}

// Width returns the number of features.
func (in Input) Width() int {
	width := 1 + 2*len(in.Cycles)
	if in.Type == table.Category {
		width = len(in.FeatureLevels())
	}
	if in.FlagsGaps {
		width++
	}
	return width
}

// Nearest returns the raw value whose features are nearest the given ones.
func (in Input) Nearest(features []float64) float64 {
	if in.Type != table.Category {
		return in.Restore(features[0])
	}
	// Of two levels, the first has no feature. It wins unless the second's indicator is above a half.
	indicators := slices.Repeat([]float64{0.5}, len(in.Levels))
	for f, level := range in.FeatureLevels() {
		indicators[level] = in.Shares[level] + in.Scale*features[f]
	}
	return float64(slices.Index(indicators, slices.Max(indicators)))
}

// featureLimit keeps absurd values from overflowing. Units are flat long before it.
const featureLimit = 1e100

// encode writes the input's features, a row for each.
func (in *Input) encode(dst dense.Matrix, raw []float64) {
	dst.Fill(nil)
	if in.Type == table.Category {
		for f, level := range in.FeatureLevels() {
			in.encodeLevel(dst.Row(f), raw, level)
		}
	} else {
		in.encodeNumber(dst.Row(0), raw)
	}
	for w, wave := range in.Waves() {
		wave.encode(dst.Row(1+w), raw)
	}
	if in.FlagsGaps {
		flagGaps(dst.Row(dst.Rows-1), raw)
	}
}

// encodeLevel leaves dst as it is for a gap or a new level.
func (in *Input) encodeLevel(dst, raw []float64, level int) {
	absent := -in.Shares[level] / in.Scale
	present := absent + 1/in.Scale
	for r, v := range raw {
		if v == float64(level) {
			dst[r] = present
		} else if v >= 0 {
			dst[r] = absent
		}
	}
}

// encodeNumber leaves dst as it is for a gap. It spells out [Variable.Standardise], which would copy the variable for each row.
func (in *Input) encodeNumber(dst, raw []float64) {
	for r, v := range raw {
		if in.Warp != nil {
			v = in.Warp.Apply(v)
		}
		z := (v - in.Mean) / in.Scale
		if math.Abs(z) <= featureLimit {
			dst[r] = z
		} else if !math.IsNaN(z) {
			dst[r] = math.Copysign(featureLimit, z)
		}
	}
}

func flagGaps(dst, raw []float64) {
	for r, v := range raw {
		if math.IsNaN(v) {
			dst[r] = 1
		}
	}
}

// Inputs are a model's input columns, in the order of their features.
type Inputs []Input

// Owners returns the input that each feature comes from.
func (inputs Inputs) Owners() (owners []int) {
	for i, in := range inputs {
		for range in.Width() {
			owners = append(owners, i)
		}
	}
	return owners
}

// Features turns raw values (inputs × rows) into the network's inputs.
func (inputs Inputs) Features(raw dense.Matrix) (features dense.Matrix) {
	inputs.Encode(&features, raw)
	return features
}

// Encode is [Inputs.Features] into a buffer that the caller reuses.
func (inputs Inputs) Encode(dst *dense.Matrix, raw dense.Matrix) {
	dst.Resize(len(inputs.Owners()), raw.Cols)
	first := 0
	for i, in := range inputs {
		in.encode(dst.RowRange(first, first+in.Width()), raw.Row(i))
		first += in.Width()
	}
}

// SyntheticRows draws raw values for rows like the training rows, with each input on its own.
// A number is normal within its range, and a category is uniform. Every call gives the same rows.
func (inputs Inputs) SyntheticRows(rows int) dense.Matrix {
	rng := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // repeatable by design
	raw := dense.New(len(inputs), rows)
	for i, in := range inputs {
		low, high := in.Range()
		for r := range rows {
			value := min(max(in.Restore(rng.NormFloat64()), low), high)
			if in.Levels != nil {
				value = float64(rng.IntN(len(in.Levels)))
			}
			raw.Set(i, r, value)
		}
	}
	return raw
}

// Read returns the raw values (inputs × rows) of a table, matching columns by name.
func (inputs Inputs) Read(t *table.Table) (dense.Matrix, error) {
	raw := dense.New(len(inputs), t.Rows())
	for i, in := range inputs {
		values, err := in.Read(t)
		if err != nil {
			return raw, err
		}
		copy(raw.Row(i), values)
	}
	return raw, nil
}
