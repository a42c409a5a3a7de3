package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

const (
	// leastTiltSquare is the t² that a change of the scatter with the score must pass: its 5% point.
	leastTiltSquare = 4
	// mostTilt keeps the mean rising with the median, at a like pace.
	mostTilt = 0.5
	// Residuals count as normal if there are leastNormalRows, which can show that
	// they are not, and Jarque and Bera's statistic is below its 5% point.
	leastNormalRows, mostJarqueBera = 100, 6
)

// predictMean turns a model that was fitted to a logarithm, and so gives the median, into one that gives the mean.
// Its interval stays where it was.
func predictMean(m *models.Model, task Task, residuals []train.Residual) {
	m.Interval.Median = &models.Median{Mean: m.Target.Mean, Scale: m.Target.Scale}
	m.Target = retransformed(m.Target, task, residuals)
	if m.Groups == nil {
		return
	}

	// A known group scatters less than a new one, so its mean lies nearer its median.
	known := task.Labels.KnownTo(m)
	scores := m.Scores(task.Raw)
	m.Groups.AddOffsets(scores, known)
	var errors, weights []float64
	for r, label := range known {
		if label >= 0 {
			errors = append(errors, m.Target.Scale*(m.Target.Standardise(task.Y[r])-scores.Data[r]))
			weights = append(weights, task.Sampling.Weight(r))
		}
	}
	shift := logMeanExp(errors, weights) / m.Target.Scale
	floats.AddConst(shift, m.Groups.Offsets[0])
	m.Interval.Median.KnownShift = -shift
}

// retransformed returns a target that was fitted by its logarithm, with the Mean and Scale that predict its mean.
// With t = Mean + Scale·score, and the left-out residual e = ln y − t,
//
//	ln E[y] = t + ln E[exp e],
//
// and the last term is taken to be a line in t, since the scatter of a logarithm may change with its size.
//
// Source: Duan (1983), Smearing estimate, JASA 78.
func retransformed(target models.Variable, task Task, residuals []train.Residual) models.Variable {
	logs := make([]float64, len(residuals))
	errors := make([]float64, len(residuals))
	weights := make([]float64, len(residuals))
	for i, residual := range residuals {
		logs[i] = target.Mean + target.Scale*residual.Score
		errors[i] = math.Log(task.Y[residual.Row]) - logs[i]
		weights[i] = task.Sampling.Weight(residual.Row)
	}
	centre := stat.Mean(logs, weights)
	floats.AddConst(-centre, logs)
	tilt := scatterTilt(logs, winsorised(errors), weights)
	floats.AddScaled(errors, -tilt, logs)

	target.Mean += logMeanExp(errors, weights) + tilt*(target.Mean-centre)
	target.Scale *= 1 + tilt
	return target
}

// scatterTilt is the slope of e²/2, which is ln E[exp e] to second order, on some centred values.
// It is shrunk by 1 − leastTiltSquare/t², with White's standard error.
func scatterTilt(centred, errors, weights []float64) float64 {
	halfSquares := make([]float64, len(errors))
	for i, e := range errors {
		halfSquares[i] = e * e / 2
	}
	floats.AddConst(-stat.Mean(halfSquares, weights), halfSquares)

	var products, squaredProducts, squares float64
	for i, x := range centred {
		product := weights[i] * x * halfSquares[i]
		products += product
		squaredProducts += product * product
		squares += weights[i] * x * x
	}
	if products*products <= leastTiltSquare*squaredProducts {
		return 0
	}
	shrinkage := 1 - leastTiltSquare*squaredProducts/(products*products)
	return min(max(shrinkage*products/squares, -mostTilt), mostTilt)
}

// logMeanExp estimates ln E[exp e]. For normal errors that is mean + variance/2,
// which is far steadier than the mean of exp e, where the few largest decide.
func logMeanExp(errors, weights []float64) float64 {
	errors = winsorised(errors)
	if looksNormal(errors) {
		mean, variance := stat.PopMeanVariance(errors, weights)
		return mean + variance/2
	}
	terms := make([]float64, len(errors))
	for i, e := range errors {
		terms[i] = e + math.Log(weights[i])
	}
	return floats.LogSumExp(terms) - math.Log(floats.Sum(weights))
}

// winsorised draws in a mistyped value, which training has discounted, and which must not raise every prediction.
func winsorised(errors []float64) []float64 {
	return likelihood.Gaussian{}.Winsorise(dense.RowVector(errors), dense.New(1, len(errors))).Data
}

func looksNormal(values []float64) bool {
	if len(values) < leastNormalRows {
		return false
	}
	skew := stat.Skew(values, nil)
	kurtosis := stat.ExKurtosis(values, nil)
	jarqueBera := float64(len(values)) / 6 * (skew*skew + kurtosis*kurtosis/4)
	return jarqueBera < mostJarqueBera
}
