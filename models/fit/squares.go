package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// smoother is fixed units whose output weights fit the target or, for classes, its indicators.
type smoother struct {
	units   []unit.Block
	weights dense.Matrix
	bias    []float64
	// leftOut is the answer for each row when that row is left out, and risk its
	// squared error. The risk is infinite if float64 cannot solve the system.
	leftOut dense.Matrix
	risk    float64
}

var unsolved = smoother{risk: math.Inf(1)}

func safest(fits []smoother) smoother {
	return slices.MinFunc(fits, func(a, b smoother) int { return cmp.Compare(a.risk, b.risk) })
}

// labels is the rows of y that have an output.
func (d data) labels() dense.Matrix { return d.y.RowRange(d.y.Rows-d.outputs(), d.y.Rows) }

// centred returns a copy of m with each row's mean taken off, and the means.
func centred(m dense.Matrix) (dense.Matrix, []float64) {
	out, means := m.Clone(), make([]float64, m.Rows)
	for i, row := range out.RowSlices() {
		means[i] = stat.Mean(row, nil)
		floats.AddConst(-means[i], row)
	}
	return out, means
}

// leastSquares fits y to values (units × rows) and a bias, with the ridge
// that best predicts a row left out, whose residual grows by 1/(1 − leverage).
func leastSquares(values, y dense.Matrix, ridges ...float64) smoother {
	values, rests := centred(values)
	gram, fits := dense.New(values.Rows, values.Rows), []smoother{unsolved}
	gram.AddGram(values)
	var whitened dense.Matrix
	for _, ridge := range ridges {
		var factor dense.Cholesky
		if !factor.Factor(gram, slices.Repeat([]float64{ridge}, values.Rows)) {
			continue
		}
		f := smoother{weights: dense.New(y.Rows, values.Rows)}
		f.leftOut, f.bias = centred(y)
		f.weights.AddDots(1, f.leftOut, values)
		for o, weights := range f.weights.RowSlices() {
			factor.Solve(weights)
			f.bias[o] -= floats.Dot(weights, rests)
		}
		f.leftOut.AddProduct(-1, f.weights, values)
		whitened.Resize(values.Rows, values.Cols)
		whitened.Copy(values)
		factor.Whiten(whitened)
		for r, leverage := range whitened.ColumnSquares() {
			for o := range y.Rows {
				miss := f.leftOut.At(o, r) / max(1-leverage-1/float64(y.Cols), 1e-6)
				f.leftOut.Set(o, r, y.At(o, r)-miss)
				f.risk += miss * miss
			}
		}
		fits = append(fits, f)
	}
	return safest(fits)
}

// outcome makes the network, given the rows that leftOut answers for. Fitted
// indicators are no probabilities, so they are scaled by the one factor with
// which their softmax has the least log loss. That changes no row's class.
func (f smoother) outcome(d data) *outcome {
	n := models.NewNetwork(f.units[0].Inputs, d.outputs(), f.units...)
	n.Weights.Copy(f.weights)
	copy(n.Bias, f.bias)
	if !d.classifies() {
		return &outcome{network: n, misses: missesOf(f.leftOut.Data, d.y.Data)}
	}
	scores := f.leftOut.Clone()
	if d.outputs() == 1 {
		floats.AddConst(-0.5, scores.Data)
		n.Bias[0] -= 0.5
	}
	factors, scaled := floats.LogSpan(make([]float64, 30), 0.5, 50), scores.Clone()
	losses := make([]float64, len(factors))
	for i, factor := range factors {
		floats.ScaleTo(scaled.Data, factor, scores.Data)
		losses[i] = d.errorOf(scaled) + factor/float64(2*d.rows()) // as if one more row were wrong
	}
	floats.Scale(factors[floats.MinIdx(losses)], n.Weights.Data)
	floats.Scale(factors[floats.MinIdx(losses)], n.Bias)
	return &outcome{network: n}
}

// tryAll returns the safest of some fits, which it makes in parallel.
func tryAll(j *job, count int, try func(i int) smoother) (smoother, error) {
	fits := make([]smoother, count)
	err := j.parallel(count, func(i int) error {
		if j.ctx.Err() == nil {
			fits[i] = try(i)
		}
		return j.ctx.Err()
	})
	return safest(fits), err
}
