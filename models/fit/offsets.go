package fit

import (
	"math"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/mixed"
	"basislab/models/fit/train"
)

// Labels names the group of each row, where a column does.
type Labels struct {
	Column string
	Names  []string
	// Of holds each row's index into Names, or a negative number or NaN for a row that has no label.
	Of []float64
}

// KnownTo returns, for each row, its index into a model's own labels, as [models.Groups.Read] does.
func (l *Labels) KnownTo(m *models.Model) []float64 {
	if l == nil || m.Groups == nil {
		return nil
	}
	place := map[string]float64{}
	for i, name := range m.Groups.Labels {
		place[name] = float64(i)
	}
	known := slices.Repeat([]float64{models.NewLevel}, len(l.Of))
	for r, label := range l.Of {
		if label >= 0 {
			if at, found := place[l.Names[int(label)]]; found {
				known[r] = at
			}
		}
	}
	return known
}

const (
	// maxOffsets bounds what the groups add to a model file, which every page of a run reads.
	maxOffsets = 20_000
	// leastOffset, on the scale of the scores, is below what any prediction would show.
	leastOffset = 1e-3
)

// learnOffsets returns the intercept of each labelled group, given a network's scores on the rows of p. It returns nil
// if there are too many groups, or if they do not differ.
func learnOffsets(labels *Labels, p train.Problem, scores dense.Matrix) *models.Groups {
	lacksLabel := func(r int) bool { return math.IsNaN(labels.Of[r]) || labels.Of[r] < 0 }
	labelled := slices.DeleteFunc(dense.Indices(p.Rows()), lacksLabel)
	p = p.WithFeatures(nil).WithRows(labelled)
	p.Groups = make([]int, len(labelled))
	for i, r := range labelled {
		p.Groups[i] = int(labels.Of[r])
	}
	groups := len(mixed.Runs(p.Groups))
	if groups < 2 || groups*p.Outputs() > maxOffsets {
		return nil
	}
	offsets := mixed.FitOffsets(p, scores.PickCols(labelled))
	if !slices.ContainsFunc(offsets.Values.Data, func(offset float64) bool { return math.Abs(offset) > leastOffset }) {
		return nil
	}
	return &models.Groups{
		Column:    labels.Column,
		Labels:    dense.Pick(labels.Names, offsets.Groups),
		Offsets:   offsets.Values.RowSlices(),
		Narrowing: offsets.Narrowing,
	}
}
