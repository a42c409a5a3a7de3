package equivalence

import (
	"cmp"
	"math"
	"slices"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/experiments/views/plot"
	"basislab/experiments/views/redact"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/match"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Audit answers which of a network's units are really Gaussians, and what it costs to take them all for such.
type Audit struct {
	Verdict string `json:"verdict"`
	audit.Report
	// The rest is about one layer.
	Layer  int           `json:"layer" doc:"The number of the layer that the other fields describe."`
	Tally  audit.Tally   `json:"tally"`
	Sphere models.Sphere `json:"sphere"`
	// Units covers every unit, by number. Only those of the page asked for have a Detail.
	Units []Unit `json:"units"`
	// Selected lists the places in Units of those that pass the filter, in its order.
	Selected []int `json:"selected"`
	// Map and Constant are for sigmoids alone. Constant lists those whose w is zero, and so have no centre.
	Map      *plot.GapMap `json:"map,omitempty"`
	Constant []int        `json:"constant,omitempty"`

	layer *layer
}

// Unit is an audited unit, seen from the centre of its one Gaussian.
type Unit struct {
	plot.UnitRef
	Index   int           `json:"index"`
	Verdict audit.Verdict `json:"verdict" enum:"dead,linear,gaussian,multiscale,other"`
	On      Float         `json:"on"`
	Width   Float         `json:"width"`
	// Error is that of one Gaussian on all the table's rows, over the unit's standard deviation.
	Error   Float `json:"error"`
	Matched bool  `json:"matched"`
	*Sigmoid
	Detail *Card `json:"detail,omitempty"`

	// place is its index among the layer's audited units.
	place int
}

// Sigmoid is a sigmoid in the memo's terms.
type Sigmoid struct {
	Norm      Float `json:"norm"`
	Theta     Float `json:"theta"`
	LogC      Float `json:"log_c"`
	OtherLogC Float `json:"other_log_c" doc:"ln C from the opposite centre."`
	Mirrored  bool  `json:"mirrored" doc:"Whether the centre is that of 1 − σ."`
	Gap       Float `json:"gap"`
}

// layer is one layer of a stored audit.
type layer struct {
	audit.Layer
	result *redact.Result
	stored *inspect.Audit
	// at is its index among the audit's layers.
	at int
}

// Of describes the layer that a filter names, or the first if there is none such. It details no unit yet.
func Of(result *redact.Result, filter Filter) *Audit {
	stored := result.Audit
	if stored == nil {
		return &Audit{Verdict: NothingToAudit, Report: audit.Report{Layers: []audit.Layer{}}, Units: []Unit{}, Selected: []int{}}
	}
	at := max(slices.IndexFunc(stored.Layers, func(l audit.Layer) bool { return l.Number == filter.Layer }), 0)
	l := &layer{Layer: stored.Layers[at], result: result, stored: stored, at: at}
	a := &Audit{
		Verdict: DescribeCost(l.Layer, targetOf(result.Model), len(stored.Layers) > 1),
		Report:  stored.Report,
		Layer:   l.Number,
		Tally:   l.Tally(),
		Sphere:  models.Sphere{Map: l.Sphere.Map, Radius: l.Sphere.Radius},
		layer:   l,
	}
	a.listUnits()
	a.Selected = filter.apply(a.Units, l.labelsNear)
	if l.HasPlainSigmoids() {
		a.Map = new(mapAround(a.Units))
	}
	return a
}

func targetOf(m *models.Model) models.Variable {
	if m == nil {
		return models.Variable{}
	}
	return m.Target
}

// Chosen returns the layer that the audit describes.
func (a *Audit) Chosen() audit.Layer { return a.layer.Layer }

// IsByIndex reports whether units go by their index in the file, as those of a block or a deep model do.
// A shallow model's have the numbers that they have in the other tabs.
func (a *Audit) IsByIndex() bool { return a.layer.result.Units == nil }

// IsMirrored reports whether a unit is seen from its antipode.
func (a *Audit) IsMirrored(u Unit) bool { return a.layer.Units[u.place].Mirrored }

func (a *Audit) listUnits() {
	l := a.layer
	refs := map[int]plot.UnitRef{}
	for _, u := range l.result.Units {
		refs[u.Index] = u.Ref()
	}
	a.Units = make([]Unit, 0, len(l.Units))
	for place, found := range l.Units {
		ref, isNumbered := refs[found.Index]
		if !isNumbered {
			ref = plot.RefOfKind(l.kindAt(place))
			ref.Number = found.Index
			ref.Share = Float(found.Share)
		}
		if l.HasPlainSigmoids() && found.Norm == 0 {
			a.Constant = append(a.Constant, ref.Number)
			continue
		}
		a.Units = append(a.Units, l.unitAt(place, ref))
	}
	slices.SortFunc(a.Units, func(x, y Unit) int { return cmp.Compare(x.Number, y.Number) })
}

func (l *layer) activationAt(place int) *unit.Activation {
	return unit.ActivationNamed(l.stored.Cards[l.at][place].Activation)
}

func (l *layer) kindAt(place int) unit.Kind {
	if l.IsGated {
		return l.activationAt(place).Gated
	}
	return l.activationAt(place).Ridge
}

func (l *layer) unitAt(place int, ref plot.UnitRef) Unit {
	found := l.Units[place]
	u := Unit{
		UnitRef: ref,
		Index:   found.Index,
		Verdict: found.Verdict,
		On:      Float(found.On),
		Width:   Float(found.Width),
		Error:   Float(found.Errors[0]),
		Matched: found.Verdict == audit.Gaussian,
		place:   place,
	}
	if !l.HasPlainSigmoids() {
		return u
	}
	theta := found.Theta
	if found.Mirrored {
		theta = -theta
	}
	logC := -(theta + found.Norm)
	u.Sigmoid = &Sigmoid{
		Norm:      Float(found.Norm),
		Theta:     Float(theta),
		LogC:      Float(logC),
		OtherLogC: Float(theta - found.Norm),
		Mirrored:  found.Mirrored,
		Gap:       Float(sphere.Gap(logC)),
	}
	return u
}

// IsMatch reports whether a stand-in with this error counts as matching a unit.
func IsMatch[F ~float64](relativeError F) bool { return relativeError <= match.Close }

const (
	// leastMapExtent, in |w| and θ, keeps the line C = 1 in view. The margins keep the outermost unit off the map's edge.
	leastMapExtent = 4.0
	mapNormMargin  = 1.1
	mapThetaMargin = 1.15
)

// mapAround returns the part of the (|w|, θ) plane that holds some sigmoids.
func mapAround(units []Unit) plot.GapMap {
	norm, theta := leastMapExtent, leastMapExtent
	for _, u := range units {
		norm = max(norm, float64(u.Norm))
		theta = max(theta, math.Abs(float64(u.Theta)))
	}
	height := mapThetaMargin * max(theta, norm/2)
	return plot.NewGapMap(mapNormMargin*norm, -height, height)
}
