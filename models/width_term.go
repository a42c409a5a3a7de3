package models

import (
	"math"

	"basislab/models/table"
)

// Span is the numbers from Low to High.
type Span struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Hold returns the nearest number within the span.
func (s Span) Hold(x float64) float64 { return min(max(x, s.Low), s.High) }

// WidthTerm is what one input adds to the logarithm of the width. A gap or a new level adds nothing.
type WidthTerm struct {
	Input int `json:"input"`
	// Values has one for each level of a category. For a number they lie evenly
	// over Span, which is standardised; lines join them, and beyond its ends they stay level.
	Values []float64 `json:"values"`
	Span   Span      `json:"span,omitzero"`
}

// At returns the term at a raw value of its input.
func (t WidthTerm) At(in *Input, raw float64) float64 {
	if math.IsNaN(raw) || in.Type == table.Category && raw == NewLevel {
		return 0
	}
	if in.Type == table.Category {
		return t.Values[int(raw)]
	}
	pieces := len(t.Values) - 1
	place := float64(pieces) * (t.Span.Hold(in.Standardise(raw)) - t.Span.Low) / (t.Span.High - t.Span.Low)
	piece := min(int(place), pieces-1)
	return t.Values[piece] + (place-float64(piece))*(t.Values[piece+1]-t.Values[piece])
}

// fits reports whether the term names one of the inputs, and has the values that it needs.
func (t WidthTerm) fits(inputs Inputs) bool {
	if t.Input < 0 || t.Input >= len(inputs) {
		return false
	}
	if inputs[t.Input].Type == table.Category {
		return len(t.Values) == len(inputs[t.Input].Levels)
	}
	length := t.Span.High - t.Span.Low
	return len(t.Values) > 1 && length > 0 && length < farthest
}
