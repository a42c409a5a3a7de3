package models

import (
	"math"
	"math/rand/v2"
	"slices"

	"basislab/models/dense"
	"basislab/models/table"
)

// Variable is a column of the user's table, as a model knows it. A row gives
// it one raw value: a number, days since 1970, or an index into Levels; NaN
// if it is missing, and [NewLevel] for a category that training never saw.
type Variable struct {
	Name   string     `json:"name"`
	Unit   string     `json:"unit,omitempty"`
	Type   table.Type `json:"type"`
	Levels []string   `json:"levels,omitempty"`
	// A number is standardised as (warp(x) − Mean)/Scale.
	Warp  *Warp   `json:"warp,omitempty"`
	Mean  float64 `json:"mean"`
	Scale float64 `json:"scale"`
	// Low and High enclose the training values. They are rounded outwards, so that neither is the value of a single row, unless that is 0.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// NewLevel is the raw value of a category that training never saw.
const NewLevel = -1

// Warp is x → asinh((x − Centre)/Width). It acts as a logarithm on a long
// tail, yet is defined everywhere.
type Warp struct {
	Centre float64 `json:"centre"`
	Width  float64 `json:"width"`
}

// Apply warps x. A nil warp leaves it as it is.
func (w *Warp) Apply(x float64) float64 {
	if w == nil {
		return x
	}
	return math.Asinh((x - w.Centre) / w.Width)
}

// Standardise takes a number from the user's units to the network's.
func (v Variable) Standardise(x float64) float64 { return (v.Warp.Apply(x) - v.Mean) / v.Scale }

// Restore undoes [Variable.Standardise].
func (v Variable) Restore(z float64) float64 {
	x := v.Mean + v.Scale*z
	if v.Warp != nil {
		return v.Warp.Centre + v.Warp.Width*math.Sinh(x)
	}
	return x
}

// HasRange reports whether Low and High are known. A category has none, nor has a network imported without a table.
func (v Variable) HasRange() bool { return v.High > v.Low }

// Range returns Low and High or, where those are unknown, three standard deviations to each side.
func (v Variable) Range() (low, high float64) {
	if v.HasRange() || v.Levels != nil {
		return v.Low, v.High
	}
	return v.Restore(-3), v.Restore(3)
}

// Label is the variable's name with its unit.
func (v Variable) Label() string {
	if v.Unit == "" {
		return v.Name
	}
	return v.Name + " (" + v.Unit + ")"
}

// Input is a variable with the features that it gives the network. A number
// gives one. A category gives (indicator − share)/Scale for each level, or for
// the second alone if it has two. A gap or a new level sets them all to 0, the
// training mean.
type Input struct {
	Variable
	// Shares holds each level's share of the training rows.
	Shares []float64 `json:"shares,omitempty"`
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
	width := 1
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
	indicators := slices.Repeat([]float64{0.5}, len(in.Levels)) // of two levels, the first has no feature
	for f, level := range in.FeatureLevels() {
		indicators[level] = in.Shares[level] + in.Scale*features[f]
	}
	return float64(slices.Index(indicators, slices.Max(indicators)))
}

// featureLimit keeps absurd values from overflowing. Units are flat long before it.
const featureLimit = 1e100

func (in *Input) encode(dst dense.Matrix, raw []float64) {
	dst.Fill(nil)
	if in.Type == table.Category {
		for f, level := range in.FeatureLevels() {
			row, off := dst.Row(f), -in.Shares[level]/in.Scale
			for r, v := range raw {
				if v == float64(level) {
					row[r] = off + 1/in.Scale
				} else if v >= 0 {
					row[r] = off
				}
			}
		}
	} else {
		row := dst.Row(0)
		for r, v := range raw {
			if in.Warp != nil { // this is Standardise, without copying the variable for each row
				v = in.Warp.Apply(v)
			}
			if z := (v - in.Mean) / in.Scale; math.Abs(z) <= featureLimit {
				row[r] = z
			} else if !math.IsNaN(z) {
				row[r] = math.Copysign(featureLimit, z)
			}
		}
	}
	for r := 0; in.FlagsGaps && r < len(raw); r++ {
		if math.IsNaN(raw[r]) {
			dst.Set(dst.Rows-1, r, 1)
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
func (inputs Inputs) SyntheticRows(rows int) dense.Matrix {
	rng, raw := rand.New(rand.NewPCG(1, 1)), dense.New(len(inputs), rows) //nolint:gosec // repeatable by design
	for i, in := range inputs {
		low, high := in.Range()
		for r := range rows {
			if raw.Set(i, r, min(max(in.Restore(rng.NormFloat64()), low), high)); in.Levels != nil {
				raw.Set(i, r, float64(rng.IntN(len(in.Levels))))
			}
		}
	}
	return raw
}

// Read returns the variable's raw value in each row of a table, which the
// caller must not change.
func (v Variable) Read(t *table.Table) ([]float64, error) {
	column, err := t.Require(v.Name)
	if err != nil {
		return nil, err
	}
	if v.Type != table.Category {
		return column.Values(v.Type)
	}
	return column.Match(v.Levels, NewLevel), nil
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
