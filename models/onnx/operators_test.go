package onnx

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The exporters' own graphs, in models/importer, try the usual forms. These are the others.
var operatorCases = map[string]struct {
	steps   func(b *Builder, x string) string
	shape   []int
	numbers []float64
}{
	"both sides broadcast": {
		steps: func(b *Builder, _ string) string {
			return b.Op("Sub", b.Doubles([]float64{10, 20}, 2, 1), b.Doubles([]float64{1, 2}, 2))
		},
		shape:   []int{2, 2},
		numbers: []float64{9, 8, 19, 18},
	},
	"integers divide towards zero": {
		steps: func(b *Builder, _ string) string {
			return b.Op("Div", b.Indices(7, -7), b.Indices(2))
		},
		shape:   []int{2},
		numbers: []float64{3, -3},
	},
	"Gemm with A transposed": {
		steps: func(b *Builder, x string) string {
			return b.OpWith("Gemm", Int("transA", 1), x, b.Doubles([]float64{1, 10}, 2, 1), b.Scalar(0.5))
		},
		shape:   []int{3, 1},
		numbers: []float64{41.5, 52.5, 63.5},
	},
	"MatMul by a vector": {
		steps: func(b *Builder, x string) string {
			return b.Op("MatMul", x, b.Doubles([]float64{1, 0, -2}, 3))
		},
		shape:   []int{2},
		numbers: []float64{-5, -8},
	},
	"Slice to the end, by twos": {
		steps: func(b *Builder, x string) string {
			return b.Op("Slice", x, b.Indices(-3), b.Indices(math.MaxInt64), b.Indices(1), b.Indices(2))
		},
		shape:   []int{2, 2},
		numbers: []float64{1, 3, 4, 6},
	},
	"Where with both choices broadcast": {
		steps: func(b *Builder, x string) string {
			return b.Op("Where", b.Op("LessOrEqual", x, b.Scalar(2)), b.Scalar(0), b.Doubles([]float64{7, 8, 9}, 3))
		},
		shape:   []int{2, 3},
		numbers: []float64{0, 0, 9, 7, 8, 9},
	},
	"ConstantOfShape without a value": {
		steps: func(b *Builder, x string) string {
			return b.Op("ConstantOfShape", b.Op("Shape", x))
		},
		shape:   []int{2, 3},
		numbers: make([]float64, 6),
	},
	"Transpose": {
		steps: func(b *Builder, x string) string {
			return b.Op("Transpose", x)
		},
		shape:   []int{3, 2},
		numbers: []float64{1, 4, 2, 5, 3, 6},
	},
	"Reshape by 0 and -1": {
		steps: func(b *Builder, x string) string {
			return b.Op("Reshape", x, b.Indices(0, 1, -1))
		},
		shape:   []int{2, 1, 3},
		numbers: []float64{1, 2, 3, 4, 5, 6},
	},
	"a reduction down the columns": {
		steps: func(b *Builder, x string) string {
			return b.OpWith("ReduceSumSquare", Int("keepdims", 0), x, b.Indices(0))
		},
		shape:   []int{3},
		numbers: []float64{17, 29, 45},
	},
	"a constant cast to half precision": {
		steps: func(b *Builder, _ string) string {
			return b.OpWith("Cast", Int("to", int(Float16)), b.Doubles([]float64{0.1, 2049, 1e-7}, 3))
		},
		shape:   []int{3},
		numbers: []float64{0.0999755859375, 2048, 0x1p-23},
	},
}

func TestOperatorsFollowTheSpecification(t *testing.T) {
	for name, c := range operatorCases {
		got := evaluate(t, 18, c.steps)
		if !slices.Equal(got.Shape, c.shape) || !floats.Equal(got.Numbers, c.numbers) {
			t.Errorf("%s: got %v of shape %v", name, got.Numbers, got.Shape)
		}
	}
}

func TestSoftmaxChangedItsAxesAtOpset13(t *testing.T) {
	for opset, want := range map[int]float64{12: 1, 13: 3} {
		got := evaluate(t, opset, func(b *Builder, x string) string { return b.OpWith("Softmax", Int("axis", 0), x) })
		if math.Abs(floats.Sum(got.Numbers)-want) > 1e-12 {
			t.Errorf("opset %d: %v should add up to %v", opset, got.Numbers, want)
		}
	}
}
