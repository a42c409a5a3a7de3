package formula

import "basislab/models/dense"

// Tape is a formula compiled for one block of units and one block of rows. It
// evaluates and differentiates one unit at a time, over all the rows at once.
// It is not safe for concurrent use.
type Tape struct {
	x      dense.Matrix // inputs × rows
	fields Fields
	// nodes lists each node after its arguments, so the last is the whole formula.
	nodes []node
	// compiled finds a node by the address of its first argument, which all the copies
	// of an Expr share. A subtree that is used twice is therefore computed once.
	compiled map[*Expr]int
	// scratch has a value for each row.
	scratch []float64
}

// Fields looks up a field by its name. values has a row for each unit, or one row that all
// units share. first is the index of its first value among all the parameters.
type Fields func(name string) (values dense.Matrix, first int)

// node is one step of a tape.
type node struct {
	Expr
	// left and right are the indices of the arguments. With one argument they are equal.
	left, right int
	// field and firstParam are what [Fields] gave, for a node that names a field.
	field      dense.Matrix
	firstParam int
	// value and gradient have a row for each input in the term of a sum, and otherwise one row.
	value, gradient dense.Matrix
}

// The commonest sums over a field p are fused into one node, which needs no row for each input.
const (
	opDot             = opCount + iota // Σ p·x
	opSquaredDistance                  // Σ (x − p)²
	opSquaredNorm                      // Σ p²
)

// NewTape compiles a formula for the columns of x. It panics if the formula has
// an operation that one unit alone cannot evaluate: [Share], [Named] or [None].
func NewTape(e Expr, fields Fields, x dense.Matrix) *Tape {
	t := &Tape{x: x, fields: fields, compiled: map[*Expr]int{}}
	t.compile(e)
	return t
}

// compile appends the nodes of a subtree, and returns the index of its root.
func (t *Tape) compile(e Expr) int {
	if e.Op == OpShare || e.Op == OpNamed || e.Op == OpNone {
		panic("formula: a tape cannot evaluate this operation")
	}
	if len(e.Args) == 0 {
		return t.addNode(e)
	}
	index, ok := t.compiled[&e.Args[0]]
	if !ok {
		index = t.addNode(fuse(e))
		t.compiled[&e.Args[0]] = index
	}
	return index
}

func (t *Tape) addNode(e Expr) int {
	n := node{Expr: e}
	if len(e.Args) > 0 {
		n.left = t.compile(e.Args[0])
		n.right = n.left
	}
	if len(e.Args) > 1 {
		n.right = t.compile(e.Args[1])
	}
	if e.Name != "" {
		n.field, n.firstParam = t.fields(e.Name)
	}
	n.value = t.storageFor(&n)
	t.nodes = append(t.nodes, n)
	return len(t.nodes) - 1
}

// storageFor returns the matrix that holds a node's value.
func (t *Tape) storageFor(n *node) dense.Matrix {
	switch n.Op {
	case OpFeature:
		return t.x
	case OpConstant, OpSumInputs, opDot, opSquaredDistance, opSquaredNorm:
		return dense.New(1, t.x.Cols)
	case OpParam, OpMix:
		return dense.New(n.field.Cols, t.x.Cols)
	default:
		left, right := t.arguments(n)
		return dense.New(max(1, left.value.Rows, right.value.Rows), t.x.Cols)
	}
}

// fuse returns the one node that stands for a sum, or e itself if there is none.
func fuse(e Expr) Expr {
	if param, ok := e.Product(); ok {
		return Expr{Op: opDot, Name: param}
	}
	if e.Op != OpSumInputs || e.Args[0].Op != OpSquare {
		return e
	}
	base := e.Args[0].Args[0]
	switch {
	case base.Op == OpParam:
		return Expr{Op: opSquaredNorm, Name: base.Name}
	case base.Op == OpSub && base.Args[0].Op == OpFeature && base.Args[1].Op == OpParam:
		return Expr{Op: opSquaredDistance, Name: base.Args[1].Name}
	default:
		return e
	}
}

func (t *Tape) arguments(n *node) (left, right *node) { return &t.nodes[n.left], &t.nodes[n.right] }

func (t *Tape) root() *node { return &t.nodes[len(t.nodes)-1] }

// params returns a unit's values of the node's field.
func (n *node) params(unit int) []float64 { return n.field.BroadcastRow(unit) }

// paramIndex returns the index of the unit's j-th value of the node's field, among all the parameters.
func (n *node) paramIndex(unit, j int) int {
	row := min(unit, n.field.Rows-1)
	return n.firstParam + row*n.field.Cols + j
}
