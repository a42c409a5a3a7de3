package inspect

import (
	"context"
	"slices"

	"basislab/models"
	"basislab/models/audit"
	"basislab/models/block"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/sphere"
)

// Audit is an audit as a run stores it. Its size does not grow with the number of rows.
type Audit struct {
	audit.Result
	// Frame is the size of the pictures, and nil unless the inputs are an image.
	Frame *Frame `json:"frame,omitempty"`
	// Centres has a picture for each unit of the first audited layer, if that layer reads the image.
	Centres [][]byte `json:"centres,omitempty"`
	// Examples has each row that Rows names.
	Examples map[int]Example `json:"examples,omitempty"`
}

// WithoutRows returns the audit less all that tells of single rows. It takes nil too.
func (a *Audit) WithoutRows() *Audit {
	if a == nil {
		return nil
	}
	return &Audit{Result: audit.Result{Report: a.Report, Cards: a.Cards}, Frame: a.Frame, Centres: a.Centres}
}

// Table is some rows as a model reads them.
type Table struct {
	Raw   dense.Matrix
	Lines []int32
	// Y is the raw target of each row, and nil if the table has none.
	Y []float64
	// IsAssumed marks rows that were drawn at random, for want of a table.
	IsAssumed bool
}

// CanAudit reports whether a model has any unit that an audit asks about.
func CanAudit(m *models.Model) bool {
	hidden := dense.Pick(m.Layers(), m.HiddenLayers())
	return slices.ContainsFunc(hidden, func(l models.Layer) bool { return audit.HasRidges(l.Network) })
}

// Model audits a model on every row of a table or, if it is deep, on as many as can pass through it at once.
func Model(ctx context.Context, m *models.Model, t Table, options audit.Options) (*Audit, error) {
	hidden := m.HiddenLayers()
	if err := sphere.CheckLayer(options.Layer, len(hidden)); err != nil {
		return nil, err
	}
	if !m.IsShallow() {
		t = t.thinned(sphere.MostRows(m.Layers()))
	}
	task := NewTask(m, t.Raw, t.Y)
	result, err := audit.Run(ctx, audit.Subject{
		Layers:     m.Layers(),
		Hidden:     hidden,
		X:          m.Inputs.Features(t.Raw),
		Measure:    task.Measure(),
		Scorer:     task.Scorer,
		Classifies: m.Classifies(),
	}, options)
	if err != nil {
		return nil, err
	}
	a := &Audit{Result: *result}
	if m.Image != nil {
		a.Frame = FrameOf(m.Image)
		a.drawCentres(m.Layers()[0], func(centre []float64) []byte { return CentrePicture(m, centre) })
	}
	if t.IsAssumed {
		return a.WithoutRows(), nil
	}
	a.keepExamples(tableExamples(m, t, a.countCentres()))
	return a, nil
}

func (t Table) thinned(most int) Table {
	if t.Raw.Cols <= most {
		return t
	}
	rows := dense.Spaced(t.Raw.Cols, most)
	t.Raw = t.Raw.PickCols(rows)
	t.Lines = dense.Pick(t.Lines, rows)
	if t.Y != nil {
		t.Y = dense.Pick(t.Y, rows)
	}
	return t
}

// Block audits a captured block on its rows.
func Block(ctx context.Context, b *block.Block, options audit.Options) (*Audit, error) {
	if err := sphere.CheckLayer(options.Layer, 1); err != nil {
		return nil, err
	}
	subject := audit.Subject{Layers: []models.Layer{b.Layer}, Hidden: []int{0}, X: b.Inputs, Measure: audit.ShareKept}
	result, err := audit.Run(ctx, subject, options)
	if err != nil {
		return nil, err
	}
	a := &Audit{Result: *result}
	image := ImageOfShape(b.Image)
	if image != nil {
		a.Frame = FrameOf(image)
		a.drawCentres(b.Layer, func(centre []float64) []byte { return signedPicture(image, centre) })
	}
	a.keepExamples(blockExamples(b, image))
	return a, nil
}

// drawCentres draws those of a network's first layer, if it was audited. draw takes a point among the layer's inputs.
func (a *Audit) drawCentres(first models.Layer, draw func(centre []float64) []byte) {
	if len(a.Layers) == 0 || a.Layers[0].Number != 0 || !audit.HasRidges(first.Network) {
		return
	}
	layer := a.Layers[0]
	gate := match.UnitsOf(first.Network, 1).Gate
	for k, u := range layer.Units {
		centre := Centre(sphere.RidgeAt(gate, k), u.Mirrored, layer.Sphere.Radius)
		if first.Projection != nil { // The centre is then drawn as the direction in which the inputs move towards it.
			centre = first.Projection.PullBack(centre)
		}
		a.Centres = append(a.Centres, draw(centre))
	}
}

// Centre returns that of a ridge unit, or its antipode, on a sphere of some radius.
func Centre(ridge sphere.Ridge, isMirrored bool, radius float64) []float64 {
	if isMirrored {
		ridge = ridge.Mirror()
	}
	centre, _, _ := ridge.ByDistance()
	return dense.Scaled(radius, centre)
}
