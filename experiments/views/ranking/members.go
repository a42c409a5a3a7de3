package ranking

import (
	"cmp"
	"fmt"
	"math"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
)

// Member is one fit of a comparison or a study. It has a summary once it is done. Without one it has failed, was
// cancelled, or has yet to end.
type Member struct {
	RunID string
	// Group is what the study varies, besides the seed and the fold.
	Group     string
	Spec      experiments.Spec
	Summary   *experiments.Summary
	Failure   string
	Cancelled bool
	Seconds   float64
	Steps     []fit.Step
	// Open returns its model and detail. Only a few members are opened, and Cache keeps what they were opened for.
	Open  func() (*experiments.Result, error)
	Cache *Cache
}

// member is a [Member] as one reader may see it. Rankings are made of these alone.
type member struct {
	// Member has no Open. The functions below stand in for it, and return only what the reader may be shown.
	Member
	// cacheKey names the run and the kind of reader, even where RunID is hidden.
	cacheKey string
	drawable func() (*drawableFit, error)
	// losses is for the paired test alone, which shows nothing of them but a p-value.
	losses func() (*experiments.HeldOutLosses, error)
}

// drawableFit is what an overlay may draw of one fit.
type drawableFit struct {
	inputs    models.Inputs
	target    models.Variable
	relevance []Float
	// Without the data, train is nil, and so is a model that holds rows.
	model *models.Model
	train *experiments.Rows
}

// forReader is the one place that decides what a ranking may show. A reader without the data gets no row, no model that
// holds rows, no run's ID, and no text that may quote a cell.
func forReader(members []Member, withData bool) []member {
	shown := make([]member, len(members))
	for i, stored := range members {
		m := member{
			Member:   stored,
			cacheKey: fmt.Sprintf("%s/%t", stored.RunID, withData),
			drawable: func() (*drawableFit, error) { return openDrawable(stored, withData) },
			losses:   func() (*experiments.HeldOutLosses, error) { return openLosses(stored) },
		}
		m.Open = nil
		if !withData {
			m.hidePrivateText()
		}
		shown[i] = m
	}
	return shown
}

func (m *member) hidePrivateText() {
	m.RunID = ""
	if m.Failure != "" {
		m.Failure = "a fit failed"
	}
	if m.Summary != nil {
		summary := *m.Summary
		summary.Notes = nil
		summary.Metrics = summary.Metrics.WithoutCells()
		m.Summary = &summary
	}
}

func openDrawable(stored Member, withData bool) (*drawableFit, error) {
	r, err := stored.Open()
	if err != nil {
		return nil, err
	}
	drawable := &drawableFit{inputs: r.Model.Inputs, target: r.Model.Target, relevance: r.Detail.Relevance}
	if withData || !r.Model.HoldsRows {
		drawable.model = r.Model
	}
	if withData {
		drawable.train = &r.Detail.Train
	}
	return drawable, nil
}

func openLosses(stored Member) (*experiments.HeldOutLosses, error) {
	r, err := stored.Open()
	if err != nil {
		return nil, err
	}
	return r.HeldOutLosses(), nil
}

// asBaseline returns the mean, or the class shares, as a member that was tested on the same rows.
func (m member) asBaseline() member {
	summary := *m.Summary
	summary.Metrics.Test = summary.Metrics.Baseline
	baseline := m
	baseline.Summary = &summary
	baseline.cacheKey += "/baseline"
	baseline.losses = func() (*experiments.HeldOutLosses, error) {
		losses, err := m.losses()
		if err != nil {
			return nil, err
		}
		losses.Model = losses.Baseline
		return losses, nil
	}
	return baseline
}

func cacheKeys(members []member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.cacheKey
	}
	return keys
}

// score is the member's error. It is NaN without a result, and on a split whose held-out targets are all equal.
func (m member) score() float64 {
	if m.Summary == nil {
		return math.NaN()
	}
	return float64(m.Summary.Metrics.Headline().Error())
}

func (m member) seconds() float64 { return m.Seconds }

func (m member) hasScore() bool { return dense.IsFinite(m.score()) }

// validation says how a member was tested, as far as that is known. One that has not finished has only its spec to go by,
// and one that was stored without a validation held out random rows, or those of a column.
func (m member) validation() experiments.Validation {
	switch {
	case m.Summary != nil && m.Summary.Validation != nil:
		return *m.Summary.Validation
	case m.Spec.SplitColumn != "":
		return experiments.Validation{Kind: validate.ByColumn, Column: m.Spec.SplitColumn}
	}
	return experiments.Validation{Kind: cmp.Or(m.Spec.SplitBy, validate.ByRows)}
}

// seedChoosesRows reports whether another seed would test other rows. A cross-validation tests them all, and a split by
// time or by a column has no choice.
func (m member) seedChoosesRows() bool {
	v := m.validation()
	return !v.CrossValidated && v.Kind != validate.ByTime && v.Kind != validate.ByColumn
}

// testedRows is equal for members that were tested on the same rows.
func (m member) testedRows() string {
	if m.seedChoosesRows() {
		return m.Spec.Split()
	}
	return fmt.Sprint("fold ", m.Spec.Fold)
}
