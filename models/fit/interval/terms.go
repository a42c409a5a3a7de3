package interval

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/privacy"
	"basislab/models/table"
)

// The width follows the inputs by an additive model of its logarithm: a gamma regression of the residuals'
// sizes, fitted by Fisher's scoring. A number's term is a broken line, and a category's a step for each level.
// The ridge falls on each piece's rise, so a term stays level unless the rows say otherwise.

const (
	// It takes leastTermRows to see the width change, and mostTermRows are plenty.
	leastTermRows, mostTermRows = 30, 2000
	// maxTerms bounds the inputs that the width follows, and termPieces is the pieces of a broken line.
	maxTerms, termPieces = 3, 8
	// spanTail is the share of the rows that lies beyond each end of a broken line, before rounding.
	spanTail = 0.02
	// maxTermLevels bounds the levels that have a step of their own: the commonest.
	maxTermLevels = 30
	// A term must gain leastTermGain nats on left-out rows, and the logarithm of the number of inputs that were tried.
	leastTermGain = 3
	// mostSizeRatio bounds a size over its expected one, so that an outlier does not pass for a wide region.
	// Normal errors pass it once in sixty.
	mostSizeRatio = 3
	// scoringSteps lets the width fall to about a thirtieth, since a step lowers its logarithm by 1 at most.
	scoringSteps = 4
)

// termRidges are the variance of a size's ratio to its mean (0.57 for normal errors), over that of a piece's rise.
var termRidges = []float64{1, 4, 16}

// candidate is a term whose values are still to be found.
type candidate struct {
	term models.WidthTerm
	// shapes has a row for each weight, with what it adds to the term's values, and basis what it adds at each row.
	shapes, basis dense.Matrix
	// risk is the left-out error of the term alone.
	risk float64
}

// learnTerms returns the terms that the sizes of some residuals support. raw has the rows of those, and groups
// their groups or nil. logFactors is what the terms add to each row's log width when that row is left out.
func learnTerms(
	inputs models.Inputs, raw dense.Matrix, groups []int, sizes []float64,
) (terms []models.WidthTerm, logFactors []float64) {
	sampling := train.Sampling{Groups: groups}
	level := slices.Repeat([]float64{math.Log(stat.Mean(sizes, nil) + leastWidth)}, len(sizes))
	chosen, basis := chooseTerms(inputs, raw, sampling, workingSizes(sizes, level))
	if chosen == nil {
		return nil, nil
	}

	var fit train.RidgeFit
	logSizes := level
	for range scoringSteps {
		fit = train.Ridge(basis, workingSizes(sizes, logSizes), sampling, termRidges...)
		// A step from the left-out widths keeps each row's own size out of its next one.
		logSizes = fit.LeftOut.Data
	}

	weights := fit.Weights.Data
	offset := fit.Bias[0]
	for _, c := range chosen {
		values := dense.RowVector(c.term.Values)
		values.AddProduct(1, dense.RowVector(weights[:c.shapes.Rows]), c.shapes)
		weights = weights[c.shapes.Rows:]
		terms = append(terms, c.term)
	}
	floats.AddConst(-offset, logSizes)
	return terms, logSizes
}

// workingSizes returns the response of one step of Fisher's scoring from some logarithms of the expected sizes.
func workingSizes(sizes, logSizes []float64) dense.Matrix {
	working := dense.New(1, len(sizes))
	for r, size := range sizes {
		working.Data[r] = logSizes[r] + min(size/math.Exp(logSizes[r]), mostSizeRatio) - 1
	}
	return working
}

// chooseTerms tries the best few candidates in turn, and keeps each that lowers the left-out error enough.
func chooseTerms(
	inputs models.Inputs, raw dense.Matrix, sampling train.Sampling, working dense.Matrix,
) (chosen []candidate, basis dense.Matrix) {
	var best []candidate
	for i := range inputs {
		c, ok := newCandidate(inputs, i, raw.Row(i))
		if ok {
			c.risk = train.Ridge(c.basis, working, sampling, termRidges...).Risk
			best = append(best, c)
			slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(a.risk, b.risk) })
			best = best[:min(len(best), maxTerms)]
		}
	}

	basis = dense.New(0, raw.Cols)
	risk := train.Ridge(dense.New(1, raw.Cols), working, sampling, 1).Risk // of a level width
	neededGain := leastTermGain + math.Log(float64(len(inputs)))
	for _, c := range best {
		with := basis.Above(c.basis)
		riskWith := train.Ridge(with, working, sampling, termRidges...).Risk
		gain := float64(independentRows(sampling.Groups, raw.Cols)) / 2 * math.Log(risk/riskWith)
		if gain > neededGain {
			chosen = append(chosen, c)
			basis, risk = with, riskWith
		}
	}
	return chosen, basis
}

// independentRows counts the groups, or the rows if there are none.
func independentRows(groups []int, rows int) int {
	if groups == nil {
		return rows
	}
	return len(slices.Compact(slices.Sorted(slices.Values(groups))))
}

// newCandidate reports false if the input has nothing for a term to follow.
func newCandidate(inputs models.Inputs, input int, raw []float64) (candidate, bool) {
	in := &inputs[input]
	present := dense.Present(raw)
	if !dense.Varies(present) {
		return candidate{}, false
	}
	c := candidate{term: models.WidthTerm{Input: input}}
	if in.Type == table.Category {
		c.shapes = levelShapes(len(in.Levels), present)
	} else {
		c.shapes = rampShapes()
		c.term.Span = spanOf(in, present)
	}
	c.term.Values = make([]float64, c.shapes.Cols)

	// Each shape is centred on the rows, so that a gap, which adds nothing, has the usual width.
	c.basis = dense.New(c.shapes.Rows, len(raw))
	for k, shape := range c.shapes.RowSlices() {
		alone := c.term
		alone.Values = shape
		sum := 0.0
		for _, v := range present {
			sum += alone.At(in, v)
		}
		floats.AddConst(-sum/float64(len(present)), shape)
		for r, v := range raw {
			c.basis.Set(k, r, alone.At(in, v))
		}
	}
	return c, c.shapes.Rows > 0
}

// rampShapes each rise by 1 over one piece of a broken line.
func rampShapes() dense.Matrix {
	shapes := dense.New(termPieces, termPieces+1)
	for piece, shape := range shapes.RowSlices() {
		floats.AddConst(1, shape[piece+1:])
	}
	return shapes
}

// levelShapes each raise one level. A rare level has none, since its width would tell of its few rows.
func levelShapes(levels int, present []float64) dense.Matrix {
	counts := make([]int, levels)
	for _, level := range present {
		if level != models.NewLevel {
			counts[int(level)]++
		}
	}
	common := slices.DeleteFunc(dense.Indices(levels), func(level int) bool { return counts[level] < privacy.LeastSharedRows })
	slices.SortStableFunc(common, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	common = common[:min(len(common), maxTermLevels)]

	shapes := dense.New(len(common), levels)
	for k, level := range common {
		shapes.Set(k, level, 1)
	}
	return shapes
}

// spanOf encloses most of an input's standardised values, with round ends that quote no row. It sorts present.
func spanOf(in *models.Input, present []float64) models.Span {
	slices.Sort(present)
	low := in.Standardise(stat.Quantile(spanTail, stat.Empirical, present, nil))
	high := in.Standardise(stat.Quantile(1-spanTail, stat.Empirical, present, nil))
	low, high = privacy.RoundOutwards(low, high)
	return models.Span{Low: low, High: high}
}
