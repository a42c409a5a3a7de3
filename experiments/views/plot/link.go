package plot

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
)

// LinkedName names the scale on which a model's units add up: "days", "log of days" or "log-odds of cover".
func LinkedName(target models.Variable) string {
	switch target.Link {
	case models.LogLink:
		return "log of " + target.Label()
	case models.LogitLink:
		return "log-odds of " + target.Name
	}
	return target.Label()
}

// LinkScale takes a target's values to the scale of its link, on which none of them is infinite:
//
//	log:    ln(y + margin)
//	logit:  ln((y + margin)/(ceiling − y + margin))
//
// The margin is 0 unless a value lies at a limit. For small counts it is then the usual ½.
type LinkScale struct {
	link            models.Link
	ceiling, margin float64
}

// nearShare is the quantile of the distances from a limit that sets the margin. The least distance could be one tiny value.
const nearShare = 0.05

// NewLinkScale finds the margin that some values of a target need.
func NewLinkScale(target models.Variable, y []float64) LinkScale {
	s := LinkScale{link: target.Link, ceiling: math.Inf(1)}
	if s.link == models.LogitLink {
		s.ceiling = *target.Ceiling
	}
	var distances []float64
	for _, value := range y {
		distance := min(value, s.ceiling-value)
		if distance > 0 {
			distances = append(distances, distance)
		}
	}
	switch len(distances) {
	case len(y):
	case 0:
		s.margin = min(s.ceiling, 1) / 2
	default:
		slices.Sort(distances)
		s.margin = stat.Quantile(nearShare, stat.Empirical, distances, nil) / 2
	}
	return s
}

// At takes one value to the link's scale. One beyond a limit, as the table of an import may have, counts as at it.
func (s LinkScale) At(y float64) float64 {
	const least = 1e-300 // A prediction can round to a limit that no value reaches.
	if s.link == "" {
		return y
	}
	linked := math.Log(max(y+s.margin, s.margin, least))
	if s.link == models.LogitLink {
		linked -= math.Log(max(s.ceiling-y+s.margin, s.margin, least))
	}
	return linked
}

// Residuals returns what some scores leave unexplained of a target's values, on the scale on which the units add up.
// Under a link they are centred, since the link of a mean is not the mean of the link.
func Residuals(target models.Variable, y, scores []float64) []float64 {
	scale := NewLinkScale(target, y)
	residuals := make([]float64, len(y))
	for r, score := range scores {
		residuals[r] = scale.At(y[r]) - scale.At(target.Restore(score))
	}
	if target.Link != "" {
		floats.AddConst(-stat.Mean(residuals, nil), residuals)
	}
	return residuals
}
