package audit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/match"
	"basislab/models/unit"
)

// A head is audited on at most headRows, and on fewer if its inputs would then have more than headCells.
const headRows, headCells = 20_000, 4_000_000

// auditHead describes the softmax of the last layer, whose inputs are x.
//
// On the unit sphere a class's score w·h + b is (b + |w|) − |w|·r²/2, for the distance r from w/|w|. So its
// exponential is a Gaussian. Adding one vector to every class's w changes no probability, so their mean is taken off.
func (a *auditor) auditHead(last models.Layer, x dense.Matrix) {
	rows := dense.Spaced(x.Cols, min(headRows, headCells/(last.Network.Units()+last.Network.Inputs)+leastRows))
	h, classes, on := headOf(last, x.PickCols(rows))
	classes.Weights.CentreColumns()
	dense.From(len(classes.Thresholds), 1, classes.Thresholds).CentreColumns()
	scores := dense.New(classes.Weights.Rows, h.Cols)
	classes.Write(scores, h)
	given := likelihood.Likeliest(scores)

	radius := on.Radius
	if on.Normalises() {
		radius = 1
	}
	a.result.Head = &Head{Sphere: measureSphere(on, h)}
	for class, z := range scores.RowSlices() {
		u := match.Unit{Norm: radius * floats.Norm(classes.Weights.Row(class), 2), Theta: classes.Thresholds[class]}
		a.result.Head.Prototypes = append(a.result.Head.Prototypes, prototypeOf(u, z, given, class))
		nearest := dense.Pick(rows, match.Outermost(z, +1, NearestRows))
		a.result.Rows.Head = append(a.result.Rows.Head, Neighbours{Nearest: dense.Pick(a.order.rows, nearest)})
	}
}

// headOf returns what the softmax's weights multiply, a copy of those weights with a row for each class, and the sphere.
func headOf(last models.Layer, x dense.Matrix) (h dense.Matrix, classes unit.Projections, on *models.Sphere) {
	n := last.Network
	classes = unit.Projections{Weights: n.Weights.Clone(), Thresholds: make([]float64, n.Outputs())}
	copy(classes.Thresholds, n.Bias)
	h = last.Features(x)
	if last.IsLinear() {
		classes = linearMapOf(n)
	} else {
		h = n.Values(h)
	}
	if n.Outputs() == 1 { // Of two classes, the first has the score 0.
		classes.Weights = dense.New(1, h.Rows).Above(classes.Weights)
		classes.Thresholds = []float64{0, classes.Thresholds[0]}
	}
	if last.IsLinear() && last.Sphere.Normalises() {
		return h, classes, last.Sphere
	}
	return h, classes, models.SphereAround(h)
}

// linearMapOf measures a network of linear units, at the origin and one step along each input.
func linearMapOf(n models.Network) unit.Projections {
	bias := n.Evaluate(dense.New(n.Inputs, 1)).Data
	weights := n.Evaluate(dense.Identity(n.Inputs))
	weights.AddToRows(dense.Scaled(-1, bias))
	return unit.Projections{Weights: weights, Thresholds: bias}
}

// prototypeOf takes a class's score z on each row, and the class that each row is given.
func prototypeOf(u match.Unit, z []float64, given []int, class int) Prototype {
	p := Prototype{LogHeight: finite(u.Peak())}
	if u.Norm > 0 {
		p.Width = finite(widthOf(u.Norm / 2))
	}
	var total, count float64
	for r, score := range z {
		if given[r] == class {
			total += math.Sqrt(max(u.SquaredDistance(score, false), 0))
			count++
		}
	}
	p.Distance = finite(total / max(count, 1))
	return p
}
