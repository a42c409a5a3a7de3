package unit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/internal/simd"
)

// tape runs a formula for one unit over a block of rows, and differentiates it in reverse mode.
type tape struct {
	block Block
	x     dense.Matrix
	nodes []node // arguments come first
	// seen holds the nodes made so far, so that a subtree used twice is computed once.
	seen map[*formula.Expr]int
}

// node has a row for each input if it is a term of a sum, and otherwise one row.
type node struct {
	formula.Expr
	args         []int
	field        dense.Matrix
	firstParam   int
	value, slope dense.Matrix
}

func newTape(e formula.Expr, b Block, x dense.Matrix) *tape {
	t := &tape{block: b, x: x, seen: map[*formula.Expr]int{}}
	t.add(e)
	return t
}

// The commonest sums over a field p run as one node, with no row for each input.
const (
	opDot      = formula.OpNone + 1 + iota // Σ p·x
	opDistance                             // Σ (x − p)²
	opNorm                                 // Σ p²
)

func fused(e formula.Expr) formula.Expr {
	if param, ok := e.Product(); ok {
		return formula.Expr{Op: opDot, Name: param}
	}
	if e.Op != formula.OpSumInputs {
		return e
	}
	switch term, first := e.Args[0], e.Args[0].Args[0]; {
	case term.Op == formula.OpSquare && first.Op == formula.OpSub && first.Args[0].Op == formula.OpFeature && first.Args[1].Op == formula.OpParam:
		return formula.Expr{Op: opDistance, Name: first.Args[1].Name}
	case term.Op == formula.OpSquare && first.Op == formula.OpParam:
		return formula.Expr{Op: opNorm, Name: first.Name}
	}
	return e
}

func (t *tape) add(e formula.Expr) int {
	if len(e.Args) > 0 {
		if at, ok := t.seen[&e.Args[0]]; ok {
			return at
		}
	}
	n, rows := node{Expr: fused(e)}, 1
	for _, arg := range n.Args {
		at := t.add(arg)
		if n.args = append(n.args, at); e.Op != formula.OpSumInputs {
			rows = max(rows, t.nodes[at].value.Rows)
		}
	}
	if n.Name != "" {
		_, n.field = t.block.FieldNamed(n.Name)
		if n.firstParam = t.block.fieldStart(t.block.fieldIndex(n.Name)); e.Op != formula.OpSumInputs {
			rows = n.field.Cols
		}
	}
	if n.value = t.x; e.Op != formula.OpFeature {
		n.value = dense.New(rows, t.x.Cols)
	}
	if t.nodes = append(t.nodes, n); len(e.Args) > 0 {
		t.seen[&e.Args[0]] = len(t.nodes) - 1
	}
	return len(t.nodes) - 1
}

// spreadRow lets a matrix of one row stand for any number of them.
func spreadRow(m dense.Matrix, j int) []float64 { return m.Row(min(j, m.Rows-1)) }

func (t *tape) arguments(n *node) (first, last *node) {
	if len(n.args) == 0 {
		return nil, nil
	}
	return &t.nodes[n.args[0]], &t.nodes[n.args[len(n.args)-1]]
}

// forward returns the unit's values, which the next call overwrites.
func (t *tape) forward(unit int) []float64 {
	for i := range t.nodes {
		n := &t.nodes[i]
		a, b := t.arguments(n)
		switch n.Op {
		case formula.OpFeature:
		case formula.OpConstant:
			n.value.Fill([]float64{n.Value})
		case formula.OpParam:
			n.value.Fill(spreadRow(n.field, unit))
		case opDot:
			n.value.Fill(nil)
			for j, p := range spreadRow(n.field, unit) {
				simd.AddScaled(n.value.Data, t.x.Row(j), p)
			}
		case opDistance:
			SquaredDistances(n.value.Data, t.x, spreadRow(n.field, unit))
		case opNorm:
			n.value.Fill([]float64{floats.Dot(spreadRow(n.field, unit), spreadRow(n.field, unit))})
		case formula.OpMix:
			n.value.Fill(nil)
			n.value.AddProduct(1, n.field, a.value)
		case formula.OpSumInputs:
			n.value.Fill(nil)
			for j := range a.value.Rows {
				simd.AddScaled(n.value.Data, a.value.Row(j), 1)
			}
		default:
			for j := range n.value.Rows {
				elementwise(n.Op, n.value.Row(j), spreadRow(a.value, j), spreadRow(b.value, j))
			}
		}
	}
	return t.nodes[len(t.nodes)-1].value.Data
}

func elementwise(op formula.Op, dst, a, b []float64) {
	copy(dst, a)
	switch op {
	case formula.OpAdd:
		simd.AddScaled(dst, b, 1)
	case formula.OpSub:
		simd.AddScaled(dst, b, -1)
	case formula.OpMul, formula.OpSquare:
		simd.MulAffine(dst, a, b, 1, 0)
	case formula.OpExp:
		simd.Exp(dst, 1)
	case formula.OpLogistic:
		simd.Logistic(dst)
	default:
		for r, z := range a {
			dst[r] = op.At(z)
		}
	}
}

// backward gives add each parameter's index with scale·∂φ/∂p, perhaps in several parts.
func (t *tape) backward(unit int, scale []float64, add func(param int, slopes []float64)) {
	t.forward(unit)
	for i := range t.nodes {
		t.nodes[i].slope.Resize(t.nodes[i].value.Rows, t.x.Cols)
		t.nodes[i].slope.Fill(nil)
	}
	copy(t.nodes[len(t.nodes)-1].slope.Data, scale)
	term := make([]float64, t.x.Cols)
	for i := range slices.Backward(t.nodes) {
		n := &t.nodes[i]
		a, _ := t.arguments(n)
		for j := range n.slope.Rows {
			switch slope := n.slope.Row(j); n.Op {
			case formula.OpFeature, formula.OpConstant:
			case formula.OpParam:
				add(n.firstParam+min(unit, n.field.Rows-1)*n.field.Cols+j, slope)
			case opDot, opDistance, opNorm:
				for l, p := range spreadRow(n.field, unit) {
					switch n.Op {
					case opDot:
						simd.MulAffine(term, slope, t.x.Row(l), 1, 0)
					case opDistance:
						simd.MulAffine(term, slope, t.x.Row(l), -2, p)
					default:
						floats.ScaleTo(term, 2*p, slope)
					}
					add(n.firstParam+min(unit, n.field.Rows-1)*n.field.Cols+l, term)
				}
			case formula.OpMix:
				for l := range a.value.Rows {
					simd.MulAffine(term, slope, a.value.Row(l), 1, 0)
					add(n.firstParam+j*n.field.Cols+l, term)
					simd.AddScaled(a.slope.Row(l), slope, n.field.At(j, l))
				}
			case formula.OpSumInputs:
				for l := range a.slope.Rows {
					simd.AddScaled(a.slope.Row(l), slope, 1)
				}
			default:
				t.chain(n, j, term)
			}
		}
	}
}

// chain passes row j of an elementwise node's slope on to its arguments.
func (t *tape) chain(n *node, j int, term []float64) {
	a, b := t.arguments(n)
	slope, argument := n.slope.Row(j), spreadRow(a.value, j)
	copy(term, slope)
	switch n.Op {
	case formula.OpAdd:
		simd.AddScaled(spreadRow(b.slope, j), slope, 1)
	case formula.OpSub:
		simd.AddScaled(spreadRow(b.slope, j), slope, -1)
	case formula.OpMul:
		simd.MulAffine(term, slope, argument, 1, 0)
		simd.AddScaled(spreadRow(b.slope, j), term, 1)
		simd.MulAffine(term, slope, spreadRow(b.value, j), 1, 0)
	case formula.OpSquare:
		simd.MulAffine(term, slope, argument, 2, 0)
	case formula.OpExp:
		exponential.chain(term, n.value.Row(j))
	case formula.OpLogistic:
		logistic.chain(term, n.value.Row(j))
	case formula.OpLog:
		floats.Div(term, argument)
	case formula.OpSine:
		for r, z := range argument {
			term[r] *= math.Cos(z)
		}
	}
	simd.AddScaled(spreadRow(a.slope, j), term, 1)
}
