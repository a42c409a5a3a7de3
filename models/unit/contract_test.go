package unit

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
)

func randomMatrix(rng *rand.Rand, rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = 0.7 * rng.NormFloat64()
	}
	return m
}

func randomBlock(rng *rand.Rand, kind Kind, units, inputs int) Block {
	b := ZeroBlock(kind, units, inputs)
	b.Params = randomMatrix(rng, 1, len(b.Params)).Data
	return b
}

// rowsOnSphere have length 1, because the spherical kinds are radial only there.
func rowsOnSphere(rng *rand.Rand, inputs, rows int) dense.Matrix {
	x := randomMatrix(rng, inputs, rows)
	for r, square := range x.ColumnSquares() {
		for j := range inputs {
			x.Set(j, r, x.At(j, r)/math.Sqrt(square))
		}
	}
	return x
}

// promise checks one thing that every kind must do, on a block and some rows.
type promise func(t *testing.T, rng *rand.Rand, b Block, x dense.Matrix)

var promises = map[string]promise{
	"the derivatives match central differences": checkDerivatives,
	"the formula gives the values":              checkFormula,
	"the shape gives the values":                checkShape,
	"the profile is that of the family":         checkFamily,
	"a batch equals row by row":                 checkBatch,
	"inputs can be reordered":                   checkRemap,
	"units can be reordered":                    checkSelect,
}

// Listing a kind in Kinds enrols it here.
func TestContract(t *testing.T) {
	for _, kind := range Kinds {
		for name, check := range promises {
			t.Run(kind.Name()+"/"+name, func(t *testing.T) {
				rng := rand.New(rand.NewPCG(3, 4))
				for inputs := 1; inputs <= 6; inputs++ {
					b := randomBlock(rng, kind, 1+rng.IntN(5), inputs)
					check(t, rng, b, rowsOnSphere(rng, inputs, 1+rng.IntN(20)))
				}
			})
		}
	}
}

func checkDerivatives(t *testing.T, rng *rand.Rand, b Block, x dense.Matrix) {
	scale := randomMatrix(rng, b.Units, x.Cols)
	jacobian := randomMatrix(rng, len(b.Params), x.Cols) // A kind must overwrite all of it,
	b.Kind.Jacobian(jacobian, b, x, b.Values(x), scale.Clone())
	gradient := randomBlock(rng, b.Kind, b.Units, b.Inputs) // and must add to this.
	wantGradient := slices.Clone(gradient.Params)
	b.Kind.AddGradient(gradient, b, x, b.Values(x), scale.Clone())

	for r := range x.Cols {
		scaledSum := func(params []float64) float64 {
			moved := b
			moved.Params = params
			return floats.Dot(moved.Values(x).Col(r), scale.Col(r))
		}
		want := fd.Gradient(nil, scaledSum, b.Params, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(jacobian.Col(r), want, 1e-7) {
			t.Fatalf("row %d: the Jacobian is %v, want %v", r, jacobian.Col(r), want)
		}
		floats.Add(wantGradient, jacobian.Col(r))
	}
	if !floats.EqualApprox(gradient.Params, wantGradient, 1e-11) {
		t.Errorf("the gradient is %v, and the Jacobian's sums give %v", gradient.Params, wantGradient)
	}
}

// reader evaluates a formula at one row, as an export would.
type reader struct {
	block Block
	x     []float64
}

// value is that of one unit. j is the input of the present term of a sum.
func (r reader) value(e formula.Expr, unit, j int) float64 {
	argument := func(i int) float64 { return r.value(e.Args[i], unit, j) }
	switch e.Op {
	case formula.OpConstant:
		return e.Value
	case formula.OpFeature:
		return r.x[j]
	case formula.OpParam:
		values := r.block.vector(e.Name, unit)
		return values[min(j, len(values)-1)]
	case formula.OpAdd:
		return argument(0) + argument(1)
	case formula.OpSub:
		return argument(0) - argument(1)
	case formula.OpMul:
		return argument(0) * argument(1)
	case formula.OpSumInputs:
		return sum(len(r.x), func(l int) float64 { return r.value(e.Args[0], unit, l) })
	case formula.OpMix:
		_, matrix := r.block.FieldNamed(e.Name)
		return sum(len(r.x), func(l int) float64 { return matrix.At(j, l) * r.value(e.Args[0], unit, l) })
	case formula.OpShare:
		numerator := func(k int) float64 { return math.Exp(r.value(e.Args[0], k, j)) }
		return numerator(unit) / sum(r.block.Units, numerator)
	default:
		return e.Op.At(argument(0))
	}
}

func sum(n int, term func(i int) float64) float64 {
	total := 0.0
	for i := range n {
		total += term(i)
	}
	return total
}

func agree(a, b float64) bool { return scalar.EqualWithinAbsOrRel(a, b, 1e-13, 1e-13) }

func checkFormula(t *testing.T, _ *rand.Rand, b Block, x dense.Matrix) {
	if !b.Kind.HasFormula() {
		t.Skip("the kind has no formula")
	}
	for k, values := range b.Values(x).RowSlices() {
		for r, want := range values {
			got := reader{block: b, x: x.Col(r)}.value(b.Kind.Formula(), k, 0)
			if !agree(got, want) {
				t.Fatalf("unit %d, row %d: the formula gives %v, and the value is %v", k, r, got, want)
			}
		}
	}
}

func checkShape(t *testing.T, _ *rand.Rand, b Block, x dense.Matrix) {
	for k, values := range b.Values(x).RowSlices() {
		shape := b.Kind.Shape(b, k)
		if len(shape.Weights) != b.Inputs || shape.Radial() && len(shape.Centre) != b.Inputs {
			t.Fatalf("unit %d of %d inputs has the shape %+v", k, b.Inputs, shape)
		}
		for r, coordinate := range shape.Coordinates(x) {
			if !shape.Relative && !agree(shape.Profile(coordinate), values[r]) {
				t.Fatalf("unit %d, row %d: the profile gives %v, and the value is %v", k, r, shape.Profile(coordinate), values[r])
			}
		}
	}
}

// checkFamily holds a kind to what conversions assume of its family.
func checkFamily(t *testing.T, rng *rand.Rand, b Block, _ dense.Matrix) {
	shape := b.Kind.Shape(b, 0)
	z := 2 * rng.Float64()
	switch b.Kind.Family() {
	case GaussianFamily:
		if !shape.Radial() || shape.exact != nil || !agree(shape.Profile(z), math.Exp(-z*z/2)) {
			t.Error("it is no Gaussian along the inputs' axes")
		}
	case SigmoidFamily:
		checkRidges(t, rng, b)
		if !shape.Radial() && (shape.exact != nil || !agree(shape.Profile(z), 1/(1+math.Exp(-z)))) {
			t.Error("it is no sigmoid of a projection")
		}
	case RidgeFamily:
		checkRidges(t, rng, b)
	case OtherFamily:
	default:
		t.Errorf("the family %q is not known", b.Kind.Family())
	}
}

func checkRidges(t *testing.T, rng *rand.Rand, b Block) {
	x := rowsOnSphere(rng, b.Inputs, 9)
	ridges, ok := b.Ridges()
	if !ok || !floats.EqualApprox(ridges.Block().Values(x).Data, b.Values(x).Data, 1e-12) {
		t.Error("its ridge form gives other values")
	}
}

func checkBatch(t *testing.T, rng *rand.Rand, b Block, _ dense.Matrix) {
	x := rowsOnSphere(rng, b.Inputs, dense.BlockSize+13)
	batch := b.Values(x)
	for r := range x.Cols {
		alone := b.Values(x.PickCols([]int{r})).Data
		if !floats.EqualApprox(alone, batch.Col(r), 1e-14) {
			t.Fatalf("row %d gives %v alone and %v in a batch", r, alone, batch.Col(r))
		}
	}
}

func checkRemap(t *testing.T, rng *rand.Rand, b Block, x dense.Matrix) {
	order := rng.Perm(b.Inputs)
	if !floats.EqualApprox(b.Remap(order).Values(x.PickRows(order)).Data, b.Values(x).Data, 1e-12) {
		t.Error("another order of the inputs gave other values")
	}
}

func checkSelect(t *testing.T, rng *rand.Rand, b Block, x dense.Matrix) {
	order := rng.Perm(b.Units)
	if !floats.EqualApprox(b.Select(order).Values(x).Data, b.Values(x).PickRows(order).Data, 1e-14) {
		t.Error("another order of the units gave other values")
	}
}
