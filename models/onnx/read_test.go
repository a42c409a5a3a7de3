package onnx

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestStoredNumbersAreReadByTheirType(t *testing.T) {
	for _, c := range []struct {
		element Type
		bits    []int
		want    []float64
	}{
		{Float16, []int{0x3c00, 0xc100, 0x0001, 0x7bff, 0x7c00}, []float64{1, -2.5, 0x1p-24, 65504, math.Inf(1)}},
		{BFloat16, []int{0x3f80, 0xc020, 0x3e20}, []float64{1, -2.5, 0.15625}},
		{Int16, []int{-3, 300}, []float64{-3, 300}},
	} {
		var raw []byte
		for _, bits := range c.bits {
			raw = append(raw, byte(bits), byte(bits>>8))
		}
		asRaw := wireMessage{}.withBytes(tensorRaw, raw)
		asIntegers := wireMessage{}.withIntegers(tensorInt32s, c.bits...)
		for _, elements := range []wireMessage{asRaw, asIntegers} {
			got := evaluate(t, 18, func(b *Builder, _ string) string {
				return b.Op("Identity", b.initializer(c.element, []int{len(c.bits)}, elements))
			})
			if !floats.Equal(got.Numbers, c.want) {
				t.Errorf("type %d: got %v, want %v", c.element, got.Numbers, c.want)
			}
		}
	}
}
