package models

import (
	"math"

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
	// Link is only for a target, which is then standardised as (link(y) − Mean)/Scale.
	Link Link `json:"link,omitempty"`
	// Family is how a target with a link scatters. Training and the interval need it, and a prediction does not.
	Family Family `json:"family,omitempty"`
	// Floor and Ceiling are limits that a target cannot pass, such as 0 for an amount. No prediction or bound does either.
	Floor   *float64 `json:"floor,omitempty"`
	Ceiling *float64 `json:"ceiling,omitempty"`
	// Low and High enclose the training values. They are rounded outwards, so
	// that neither is the value of a single row, unless that is 0.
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
func (v Variable) Standardise(x float64) float64 {
	return (v.Warp.Apply(v.applyLink(x)) - v.Mean) / v.Scale
}

// mostLogRatio bounds the logarithm of a prediction over a typical one. A line would overflow at an absurd input.
const mostLogRatio = 200

// Restore undoes [Variable.Standardise].
func (v Variable) Restore(z float64) float64 {
	x := v.Mean + v.Scale*z
	if v.Link == LogLink {
		x = min(x, v.Mean+mostLogRatio)
	}
	if v.Warp != nil {
		return v.Warp.Centre + v.Warp.Width*math.Sinh(x)
	}
	return v.invertLink(x)
}

// HasRange reports whether Low and High are known. A category has none, nor has a network imported without a table.
func (v Variable) HasRange() bool { return v.High > v.Low }

// Range returns Low and High or, where those are unknown, three standard deviations to each side.
func (v Variable) Range() (low, high float64) {
	if v.HasRange() || v.Levels != nil {
		return v.Low, v.High
	}
	const deviations = 3
	return v.Restore(-deviations), v.Restore(deviations)
}

// Label is the variable's name with its unit.
func (v Variable) Label() string {
	if v.Unit == "" {
		return v.Name
	}
	return v.Name + " (" + v.Unit + ")"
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
