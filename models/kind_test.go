package models

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

func randomMatrix(rng *rand.Rand, rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = 0.7 * rng.NormFloat64()
	}
	return m
}

func randomNetwork(rng *rand.Rand, inputs, outputs int, kinds ...unit.Kind) Network {
	n := NewNetwork(inputs, outputs)
	for _, kind := range kinds {
		shape := unit.Block{Kind: kind, Units: 1 + rng.IntN(5), Inputs: inputs}
		var fields []dense.Matrix
		for _, f := range kind.Fields() {
			rows, cols := shape.FieldSize(f)
			fields = append(fields, randomMatrix(rng, rows, cols))
		}
		n = n.With(unit.NewBlock(kind, shape.Units, inputs, fields...), randomMatrix(rng, outputs, shape.Units))
	}
	n.Bias = randomMatrix(rng, 1, outputs).Data
	return n
}

// Listing a kind enrols it here, alone and between two others.
func TestKindContract(t *testing.T) {
	mixes := map[string][]unit.Kind{}
	for _, kind := range unit.Kinds {
		mixes[kind.Name()], mixes[kind.Name()+" mixed"] = []unit.Kind{kind}, []unit.Kind{unit.Gaussian, kind, unit.Sigmoid}
	}
	for mix, members := range mixes {
		for promise, check := range map[string]func(*testing.T, *rand.Rand, Network, dense.Matrix){
			"derivatives match central differences": checkDerivatives,
			"formula and shape give the values":     checkDescriptions,
			"batch equals row by row":               checkBatch,
			"inputs can be reordered":               checkRemap,
			"JSON keeps every weight":               checkJSON,
		} {
			t.Run(mix+"/"+promise, func(t *testing.T) {
				rng := rand.New(rand.NewPCG(3, 4))
				for range 4 {
					inputs := 1 + rng.IntN(6)
					check(t, rng, randomNetwork(rng, inputs, 1+rng.IntN(3), members...), (&Sphere{Map: Normalise}).Apply(randomMatrix(rng, inputs, 1+rng.IntN(20))))
				}
			})
		}
	}
}

func checkDerivatives(t *testing.T, rng *rand.Rand, n Network, x dense.Matrix) {
	mix, params := randomMatrix(rng, n.Outputs(), x.Cols), n.Params()
	pass, jacobian, gradient := Pass{Network: n}, dense.New(n.Size(), x.Cols), make([]float64, n.Size())
	pass.Forward(x)
	pass.Jacobian(jacobian, mix)
	pass.AddGradient(gradient, mix)
	for r := range x.Cols {
		want := fd.Gradient(nil, func(p []float64) float64 {
			n.SetParams(p)
			return floats.Dot(n.Evaluate(x).Col(r), mix.Col(r))
		}, params, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(jacobian.Col(r), want, 1e-7) {
			t.Fatalf("row %d: Jacobian %v, want %v", r, jacobian.Col(r), want)
		}
		floats.Sub(gradient, want)
	}
	if left := floats.Norm(gradient, math.Inf(1)); left > 1e-6 {
		t.Errorf("the gradient misses the summed differences by %v", left)
	}
}

// evaluate reads a formula as an export would.
func evaluate(e formula.Expr, b unit.Block, unit int, x []float64, j int) float64 {
	arg := func(i int) float64 { return evaluate(e.Args[i], b, unit, x, j) }
	switch e.Op {
	case formula.OpConstant:
		return e.Value
	case formula.OpFeature:
		return x[j]
	case formula.OpParam:
		_, field := b.FieldNamed(e.Name)
		return field.At(min(unit, field.Rows-1), min(j, field.Cols-1))
	case formula.OpSumInputs:
		sum := 0.0
		for j := range x {
			sum += evaluate(e.Args[0], b, unit, x, j)
		}
		return sum
	case formula.OpAdd:
		return arg(0) + arg(1)
	case formula.OpSub:
		return arg(0) - arg(1)
	case formula.OpMul:
		return arg(0) * arg(1)
	case formula.OpMix:
		_, field := b.FieldNamed(e.Name)
		sum := 0.0
		for l := range x {
			sum += field.At(j, l) * evaluate(e.Args[0], b, unit, x, l)
		}
		return sum
	case formula.OpShare:
		sum := 0.0
		for other := range b.Units {
			sum += math.Exp(evaluate(e.Args[0], b, other, x, j))
		}
		return math.Exp(arg(0)) / sum
	}
	return e.Op.At(arg(0))
}

func checkDescriptions(t *testing.T, _ *rand.Rand, n Network, x dense.Matrix) {
	for k, values := range n.Values(x).RowSlices() {
		b, unit := n.Unit(k)
		shape := b.Kind.Shape(b, unit)
		for r, coordinate := range shape.Coordinates(x) {
			if b.Kind.Formula().Op == formula.OpNone {
				break
			}
			formula, profile := evaluate(b.Kind.Formula(), b, unit, x.Col(r), 0), shape.Profile(coordinate)
			if !scalar.EqualWithinAbsOrRel(formula, values[r], 1e-13, 1e-13) || !shape.Relative && !scalar.EqualWithinAbsOrRel(profile, values[r], 1e-13, 1e-13) {
				t.Fatalf("unit %d: value %v, formula %v, profile %v", k, values[r], formula, profile)
			}
		}
	}
}

func checkRemap(t *testing.T, rng *rand.Rand, n Network, x dense.Matrix) {
	order := rng.Perm(n.Inputs)
	if !floats.EqualApprox(n.Remap(order).Evaluate(x.PickRows(order)).Data, n.Evaluate(x).Data, 1e-12) {
		t.Error("another order of the inputs gave other outputs")
	}
}

func checkBatch(t *testing.T, rng *rand.Rand, n Network, _ dense.Matrix) {
	x := (&Sphere{Map: Normalise}).Apply(randomMatrix(rng, n.Inputs, dense.BlockSize+13))
	batch := n.Evaluate(x)
	for r := range x.Cols {
		if alone := n.Evaluate(x.PickCols([]int{r})).Data; !floats.EqualApprox(alone, batch.Col(r), 1e-14) {
			t.Fatalf("row %d gives %v alone and %v in a batch", r, alone, batch.Col(r))
		}
	}
}

func checkJSON(t *testing.T, _ *rand.Rand, n Network, x dense.Matrix) {
	var back Network
	file, err := n.MarshalJSON()
	if err == nil {
		err = back.UnmarshalJSON(file)
	}
	if err != nil || !slices.Equal(back.Evaluate(x).Data, n.Evaluate(x).Data) {
		t.Errorf("the round trip changed the network: %v", err)
	}
}

func TestSteepUnitsAndScoresDoNotOverflow(t *testing.T) {
	steep := unit.NewBlock(unit.Sigmoid, 1, 2, dense.FromRows([]float64{800, 0}), dense.New(1, 1))
	if got := steep.Values(dense.FromRows([]float64{1, -1}, []float64{0, 0})).Data; !floats.EqualApprox(got, []float64{1, 0}, 1e-60) {
		t.Errorf("activations %v", got)
	}
	var p dense.Matrix
	if likelihood.Probabilities(&p, dense.From(3, 1, []float64{900, 0, -900})); !slices.Equal(p.Data, []float64{1, 0, 0}) {
		t.Errorf("probabilities %v", p.Data)
	}
	if likelihood.Probabilities(&p, dense.From(1, 1, []float64{-900})); !floats.EqualApprox(p.Data, []float64{1, 0}, 1e-60) {
		t.Errorf("probabilities of two classes %v", p.Data)
	}
}
