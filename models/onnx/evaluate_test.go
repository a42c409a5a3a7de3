package onnx

import (
	"strings"
	"testing"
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
	x := &Tensor{Type: Double, Shape: []int{2, 3}, Numbers: []float64{1, 2, 3, 4, 5, 6}, Varies: true}
	values, err := g.Evaluate(Values{"x": x}, result)
	if err != nil {
		t.Fatal(err)
	}
	return values[result]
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
