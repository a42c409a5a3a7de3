package onnx

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// evaluate runs some steps on the matrix [[1, 2, 3], [4, 5, 6]].
func evaluate(t *testing.T, opset int, steps func(b *Builder, x string) string) *Tensor {
	t.Helper()
	b := &Builder{Opset: opset}
	result := b.Output(steps(b, b.Input("x", Double, 0, 3)), Double)
	g, err := Read(b.File())
	if err != nil {
		t.Fatal(err)
	}
	values, err := g.Evaluate(Values{"x": {Type: Double, Shape: []int{2, 3}, Numbers: []float64{1, 2, 3, 4, 5, 6},
		Varies: true}}, result)
	if err != nil {
		t.Fatal(err)
	}
	return values[result]
}

// The exporters' own graphs, in models/importer, try the usual forms. These are the others.
func TestOperatorsFollowTheSpecification(t *testing.T) {
	for name, c := range map[string]struct {
		steps   func(b *Builder, x string) string
		shape   []int
		numbers []float64
	}{
		"both sides broadcast": {func(b *Builder, _ string) string {
			return b.Op("Sub", b.Doubles([]float64{10, 20}, 2, 1), b.Doubles([]float64{1, 2}, 2))
		}, []int{2, 2}, []float64{9, 8, 19, 18}},
		"integers divide towards zero": {func(b *Builder, _ string) string {
			return b.Op("Div", b.Indices(7, -7), b.Indices(2))
		},
			[]int{2}, []float64{3, -3}},
		"Gemm with A transposed": {func(b *Builder, x string) string {
			return b.OpWith("Gemm", Int("transA", 1), x, b.Doubles([]float64{1, 10}, 2, 1), b.Scalar(0.5))
		}, []int{3, 1}, []float64{41.5, 52.5, 63.5}},
		"MatMul by a vector": {func(b *Builder, x string) string { return b.Op("MatMul", x, b.Doubles([]float64{1, 0, -2}, 3)) },
			[]int{2}, []float64{-5, -8}},
		"Slice to the end, by twos": {func(b *Builder, x string) string {
			return b.Op("Slice", x, b.Indices(-3), b.Indices(math.MaxInt64), b.Indices(1), b.Indices(2))
		}, []int{2, 2}, []float64{1, 3, 4, 6}},
		"Transpose": {func(b *Builder, x string) string {
			return b.Op("Transpose", x)
		}, []int{3, 2}, []float64{1, 4, 2, 5, 3, 6}},
		"Reshape by 0 and -1": {func(b *Builder, x string) string {
			return b.Op("Reshape", x, b.Indices(0, 1, -1))
		}, []int{2, 1, 3}, []float64{1, 2, 3, 4, 5, 6}},
		"a reduction down the columns": {func(b *Builder, x string) string {
			return b.OpWith("ReduceSumSquare", Int("keepdims", 0), x, b.Indices(0))
		},
			[]int{3}, []float64{17, 29, 45}},
		"a constant cast to half precision": {func(b *Builder, _ string) string {
			return b.OpWith("Cast", Int("to", int(Float16)), b.Doubles([]float64{0.1, 2049, 1e-7}, 3))
		}, []int{3}, []float64{0.0999755859375, 2048, 0x1p-23}},
	} {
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
		for _, elements := range []wireMessage{wireMessage{}.withBytes(tensorRaw, raw),
			wireMessage{}.withIntegers(tensorInt32s, c.bits...)} {
			got := evaluate(t, 18, func(b *Builder, _ string) string {
				return b.Op("Identity", b.initializer(c.element, []int{len(c.bits)}, elements))
			})
			if !floats.Equal(got.Numbers, c.want) {
				t.Errorf("type %d: got %v, want %v", c.element, got.Numbers, c.want)
			}
		}
	}
}

func TestAGraphsWorkIsBounded(t *testing.T) {
	b := &Builder{Opset: 18}
	square := b.Op("Expand", b.Scalar(1), b.Indices(500, 500))
	result := b.Output(b.Op("MatMul", b.Op("Mul", square, b.Input("x", Double, 1)), square), Double)
	g, err := Read(b.File())
	if err != nil {
		t.Fatal(err)
	}
	g.work = maxWork - 1_000_000 // as if it had been evaluated many times
	_, err = g.Evaluate(Values{"x": {Type: Double, Shape: []int{1}, Numbers: []float64{1}, Varies: true}}, result)
	if err == nil || !strings.Contains(err.Error(), `"MatMul" step takes too long`) {
		t.Errorf("got %v", err)
	}
}
