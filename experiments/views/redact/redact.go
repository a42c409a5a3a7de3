// Package redact is the one place that decides what a reader may see of a run. It takes a stored result, which holds
// sampled rows of the table, and returns a [Result], which is all that a view is given.
//
// Rows come only from [Result.Rows] and the audit's examples, and [WithoutData] leaves both empty. What a reader
// without the data still learns from the rows is computed here, where the sample is private, and is a total over many:
//
//   - sample.go: the digest of the units and features, and a network's training error
//   - regions.go: the region tree
package redact

import (
	"slices"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/experiments/validate"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// Result is a finished run as one reader may see it. It is not safe for concurrent use.
type Result struct {
	// Model is nil for a captured block, which has only a summary and an audit.
	Model   *models.Model
	Summary experiments.Summary
	// Units is ordered by number. It is nil for a deep model, whose units only its audit describes.
	Units []plot.Unit
	// Features describes each feature on the training rows, and TargetSpan encloses the target's values.
	Features   []experiments.FeatureDigest
	TargetSpan [2]Float
	// SampleSize is how many training rows those describe.
	SampleSize int
	// HasTable is false for a network that came without one, whose rows are synthetic.
	HasTable bool
	// WithheldGroups names the column whose labels and offsets were taken out of Model, if any were.
	WithheldGroups string

	// These are the parts of [experiments.Detail] that hold no row.
	Relevance []Float
	Path      []experiments.PathPoint
	Sphere    *models.Sphere
	Replay    []fit.Frame
	Classes   *experiments.ClassReport

	// Audit names rows only for a reader who may see them.
	Audit *inspect.Audit

	// rows is nil unless the reader may see them.
	rows *Rows
	// sample is nil for a copy that has only the digest.
	sample *Sample
	// digest has no regions until they are first needed. anchors then holds the two rows of each node's split.
	digest  *experiments.Digest
	anchors [][2]int
	detail  *experiments.Detail
}

// Rows is everything of a run that shows single rows of its table.
type Rows struct {
	// Train and Test are random samples. Strongest holds the rows that excite some unit most.
	Train, Test, Strongest experiments.Rows
	// HeldOut is nil if no row was tested, and for a run that was stored without it.
	HeldOut *experiments.HeldOut
	// Sample is Train, taken through the model.
	Sample *Sample
	// ReplayAnchors holds the rows between which a step of the replay split a region, by the step's index.
	ReplayAnchors map[int]experiments.Rows

	result *Result
}

// Rows returns the rows, if the run has some and the reader may see them.
func (r *Result) Rows() (rows *Rows, ok bool) {
	return r.rows, r.rows != nil
}

// WithData prepares a result for its owner, or for the reader of a share that includes the data.
func WithData(stored *experiments.Result) *Result {
	detail := stored.Detail
	r := newResult(stored.Model, stored.Summary, detail)
	r.Summary.Notes = r.noteTexts(detail.Notes)
	r.Audit = detail.Audit
	if !r.hasRealSample() {
		return r
	}
	r.rows = &Rows{
		Train:         detail.Train,
		Test:          detail.Test,
		Strongest:     detail.Strongest,
		HeldOut:       detail.HeldOut,
		Sample:        r.sample,
		ReplayAnchors: map[int]experiments.Rows{},
		result:        r,
	}
	for step, frame := range detail.Replay {
		if frame.Rows != nil {
			r.rows.ReplayAnchors[step] = *frame.Rows
		}
	}
	return r
}

// ErrHoldsRows is for a reader who may not see the data, of a model that would show it.
var ErrHoldsRows = message.Errorf("this model's weights are rows of the data, so it can be shared only with the data included; " +
	"its owner can fit it again with the default recipe, which keeps no row")

// WithoutData prepares a result for a reader who may see no row. It leaves out the rows, the notes and scores that quote
// a cell, the ends of a range that are a cell, and the groups' labels and offsets. A model that holds rows gives
// [ErrHoldsRows].
//
// The stored result is not changed. The returned model is the stored one unless something had to be taken out of it.
func WithoutData(stored *experiments.Result) (*Result, error) {
	if stored.HoldsRows() {
		return nil, ErrHoldsRows
	}
	r := newResult(publicModel(stored), stored.Summary, stored.Detail)
	if stored.Model != nil && stored.Model.Groups != nil {
		r.WithheldGroups = stored.Model.Groups.Column
	}
	r.Summary.Metrics = stored.Summary.Metrics.WithoutCells()
	r.Summary.Notes = r.noteTexts(publicNotes(stored.Detail.Notes))
	return r, nil
}

// publicModel returns the model for new groups, with no range that ends on a cell.
func publicModel(stored *experiments.Result) *models.Model {
	if stored.Model == nil {
		return nil
	}
	model := *stored.Model
	model.Groups = nil
	model.Inputs = slices.Clone(model.Inputs)
	copied := experiments.Result{Model: &model, Detail: stored.Detail}
	concealed := copied.ConcealRanges()
	if !concealed && stored.Model.Groups == nil {
		return stored.Model
	}
	return &model
}

// newResult copies what every reader may see. A field that is added to the detail stays hidden until it is listed here.
func newResult(model *models.Model, summary experiments.Summary, detail *experiments.Detail) *Result {
	r := &Result{
		Model:          model,
		Summary:        summary,
		HasTable:       !detail.Synthetic,
		WithheldGroups: detail.WithheldGroups,
		Relevance:      detail.Relevance,
		Path:           detail.Path,
		Sphere:         detail.Sphere,
		Audit:          detail.Audit.WithoutRows(),
		Classes:        detail.Classes,
		digest:         detail.Digest,
		detail:         detail,
	}
	if model == nil {
		return r
	}
	if summary.Finding == validate.Nothing { // No view may then prefer one input to another.
		r.Relevance = slices.Repeat([]Float{1 / Float(len(model.Inputs))}, len(model.Inputs))
	}
	for _, stored := range detail.Replay {
		frame := stored.Frame
		frame.Anchors = nil
		r.Replay = append(r.Replay, frame)
	}
	if r.digest == nil {
		r.sample = newSample(model, detail.Train)
		r.digest = r.sample.digest(model)
	}
	if model.IsShallow() {
		r.Units = plot.RankUnits(model.Network, r.digest.Units)
	}
	r.Features = r.digest.Features
	r.TargetSpan = r.digest.Target
	r.SampleSize = r.digest.Sample
	return r
}

// ShowsRows reports whether the reader sees any row.
func (r *Result) ShowsRows() bool { return r.rows != nil || r.Audit != nil && r.Audit.Rows != nil }

// hasRealSample reports whether some rows of a table are at hand, whoever may see them.
func (r *Result) hasRealSample() bool {
	return r.sample != nil && r.HasTable
}

// Portable returns the detail that the reader's own copy of the result may store. Without the data it has the digest in
// place of the rows, and no replay, whose early units may lie on rows. Synthetic rows are nobody's secret.
func (r *Result) Portable() *experiments.Detail {
	if r.Model == nil {
		return &experiments.Detail{Audit: r.Audit}
	}
	if r.rows != nil || !r.HasTable {
		whole := *r.detail
		whole.WithheldGroups = r.WithheldGroups
		return &whole
	}
	r.Regions() // the copy has no rows to grow them on
	return &experiments.Detail{
		Notes:          publicNotes(r.detail.Notes),
		Path:           r.Path,
		Relevance:      r.Relevance,
		Sphere:         r.Sphere,
		Audit:          r.Audit,
		Classes:        r.Classes,
		Digest:         r.digest,
		WithheldGroups: r.WithheldGroups,
	}
}

func publicNotes(notes []message.Note) []message.Note {
	return slices.DeleteFunc(slices.Clone(notes), func(note message.Note) bool { return note.Private })
}

// noteTexts lists some notes, and then what the model lacks, so that a reader of the JSON alone is told too.
func (r *Result) noteTexts(notes []message.Note) []string {
	texts := make([]string, len(notes))
	for i, note := range notes {
		texts[i] = note.Text
	}
	if r.WithheldGroups != "" {
		texts = append(texts, r.DescribeWithheld())
	}
	return texts
}

// DescribeWithheld tells a reader that the model lacks its groups. It is empty if it lacks nothing.
func (r *Result) DescribeWithheld() string {
	if r.WithheldGroups == "" {
		return ""
	}
	return "This model predicts as for a new value of " + message.Quote(r.WithheldGroups) +
		". The values in the table, and the offset of each, are data and were left out, " +
		"so a score on known values does not apply to it."
}
