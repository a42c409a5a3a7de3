package match

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/unit"
)

// Unit is φ(z), or φ(z)·y if it is gated.
type Unit struct {
	// Index is its place in its network.
	Index      int
	Activation *unit.Activation
	Alpha      float64
	IsGated    bool
	// Norm is |w| on the unit sphere, where z runs from Theta − Norm to Theta + Norm.
	Norm, Theta float64
}

// Peak is z at the unit's centre.
func (u Unit) Peak() float64 { return u.Theta + u.Norm }

// Trough is z at its antipode.
func (u Unit) Trough() float64 { return u.Theta - u.Norm }

// Profile returns φ(z) for each z.
func (u Unit) Profile(z []float64) []float64 {
	values := slices.Clone(z)
	u.Activation.Apply(values, u.Alpha)
	return values
}

// Write writes the unit's value on each row, which makes it its own [StandIn].
func (u Unit) Write(dst, z, up []float64) {
	copy(dst, z)
	u.Activation.Apply(dst, u.Alpha)
	multiplyByUp(dst, up)
}

func multiplyByUp(values, up []float64) {
	if up != nil {
		simd.MulAffine(values, values, up, 1, 0)
	}
}

// Units are all the ridge units of a network.
type Units struct {
	List []Unit
	// Gate gives each one's z, and Up its y. Up is nil if none is gated.
	Gate unit.Projections
	Up   *unit.Projections
}

// UnitsOf gathers a network's ridge units. radius is that of the sphere on which its inputs lie, or onto which they are lifted.
func UnitsOf(n models.Network, radius float64) Units {
	var u Units
	var gates, ups []unit.Projections
	first := 0
	for _, b := range n.Blocks {
		ridges, ok := b.Ridges()
		if ok {
			u.add(ridges, first, radius)
			gates = append(gates, ridges.Gate)
			ups = append(ups, upOf(ridges))
		}
		first += b.Units
	}
	u.Gate = joined(gates)
	if slices.ContainsFunc(u.List, func(one Unit) bool { return one.IsGated }) {
		u.Up = new(joined(ups))
	}
	return u
}

func (u *Units) add(ridges unit.Ridges, first int, radius float64) {
	for k, weights := range ridges.Gate.Weights.RowSlices() {
		u.List = append(u.List, Unit{
			Index:      first + k,
			Activation: ridges.Activation,
			Alpha:      ridges.Alpha(k),
			IsGated:    ridges.Up != nil,
			Norm:       radius * floats.Norm(weights, 2),
			Theta:      ridges.Gate.Thresholds[k],
		})
	}
}

// upOf lets the gate's own projections hold the place of those that plain units lack. They are never read.
func upOf(ridges unit.Ridges) unit.Projections {
	if ridges.Up == nil {
		return ridges.Gate
	}
	return *ridges.Up
}

func joined(parts []unit.Projections) unit.Projections {
	if len(parts) == 1 {
		return parts[0]
	}
	var weights [][]float64
	var thresholds []float64
	for _, part := range parts {
		weights = append(weights, part.Weights.RowSlices()...)
		thresholds = append(thresholds, part.Thresholds...)
	}
	return unit.Projections{Weights: dense.FromRows(weights...), Thresholds: thresholds}
}

// Indices lists each unit's place in its network.
func (u Units) Indices() []int {
	indices := make([]int, len(u.List))
	for k, one := range u.List {
		indices[k] = one.Index
	}
	return indices
}

const (
	// A panel of units is taken to the rows at once. It has at most so many units, and about so many cells.
	mostPanelUnits = 48
	mostPanelCells = 2_000_000
)

// panel holds what one thread needs to scan some units.
type panel struct {
	z, up, values dense.Matrix
}

var panels = sync.Pool{New: func() any { return new(panel) }}

// Scan calls visit with each unit on the columns of x, on several threads at once. k is the unit's
// place in the list, and the rows hold only until visit returns. Its only error is ctx's.
//
// Cost: O(units · inputs · rows), in memory for one panel a thread.
func (u Units) Scan(ctx context.Context, x dense.Matrix, visit func(k int, rows Rows)) error {
	height := min(max(mostPanelCells/max(x.Cols, 1), 1), mostPanelUnits)
	inputs := newInputs(x, len(u.List))
	count := (len(u.List) + height - 1) / height
	parallel.Each(ctx, count, func(i int) {
		if ctx.Err() == nil {
			u.scanPanel(inputs, i*height, min((i+1)*height, len(u.List)), visit)
		}
	})
	return ctx.Err()
}

func (u Units) scanPanel(x *inputs, from, to int, visit func(k int, rows Rows)) {
	p := panels.Get().(*panel)
	defer panels.Put(p)
	x.project(&p.z, u.Gate.Range(from, to))
	if u.Up != nil {
		x.project(&p.up, u.Up.Range(from, to))
	}
	p.values.Resize(1, p.z.Cols)
	for k := from; k < to; k++ {
		rows := Rows{Unit: u.List[k], Z: p.z.Row(k - from), Values: p.values.Data}
		if rows.IsGated {
			rows.Up = p.up.Row(k - from)
		}
		rows.Write(rows.Values, rows.Z, rows.Up)
		visit(k, rows)
	}
}
