package stack

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/optim"
)

// weigh returns the weight of each family's scores that does best on the held rows. The
// weights add up to the stack's confidence, and not to 1, so they also do temperature scaling.
func weigh(held train.Problem, families []family) []float64 {
	m := mixture{held: held, families: families, confidencePull: numberConfidencePull}
	if held.Classes() > 0 {
		m.confidencePull = classConfidencePull
	}
	logs := slices.Repeat([]float64{-math.Log(float64(len(families)))}, len(families))
	search := optim.LBFGS{CostGradient: m.loss, Steps: weighingSteps, Scale: slices.Repeat([]float64{1}, len(logs))}
	_ = search.Run(context.Background(), logs) // its only error is that of a context, and it takes milliseconds
	return withoutSlightWeights(exponentials(logs))
}

// mixture is the posterior of the logarithms of the families' weights.
type mixture struct {
	held           train.Problem
	families       []family
	confidencePull float64
}

// loss returns, with its gradient, the held rows' negative log likelihood plus
//
//	confidencePull·(ln s)²/2 − evenPull·Σ ln(w_i/s),  where s = Σ w_i.
//
// Those are a log-normal prior on the confidence s, and a Dirichlet prior on the shares.
func (m mixture) loss(gradient, logs []float64) float64 {
	weights := exponentials(logs)
	predictions := m.held.Predictions(mixHeldScores(m.families, weights))
	rows := m.held.TotalWeight()
	heldLoss := m.held.Loss(predictions)
	var byScore dense.Matrix
	m.held.Gradient(&byScore, predictions)
	noisePrecision := m.held.Likelihood.NoisePrecision(heldLoss+rows*likelihood.LeastNoiseVariance, rows)

	confidence := floats.Sum(weights)
	logConfidence := math.Log(confidence)
	loss := m.confidencePull*logConfidence*logConfidence/2 - m.held.Likelihood.LogLikelihood(heldLoss, rows)
	for i, f := range m.families {
		share := weights[i] / confidence
		loss -= evenPull * math.Log(share)
		gradient[i] = weights[i] * noisePrecision * floats.Dot(byScore.Data, f.heldScores.Data)
		gradient[i] += m.confidencePull * logConfidence * share
		gradient[i] += evenPull * (float64(len(weights))*share - 1)
	}
	return loss
}

func exponentials(logs []float64) []float64 {
	const mostLogarithm = 3 // or a wild step of the line search would overflow
	values := make([]float64, len(logs))
	for i, logarithm := range logs {
		values[i] = math.Exp(min(logarithm, mostLogarithm))
	}
	return values
}

// withoutSlightWeights gives the weight of the families that hardly count to the others.
func withoutSlightWeights(weights []float64) []float64 {
	confidence := floats.Sum(weights)
	for i, weight := range weights {
		if weight < leastShare*confidence {
			weights[i] = 0
		}
	}
	return dense.Scaled(confidence/floats.Sum(weights), weights)
}

func mixHeldScores(families []family, weights []float64) dense.Matrix {
	mixed := dense.New(families[0].heldScores.Rows, families[0].heldScores.Cols)
	for i, f := range families {
		floats.AddScaled(mixed.Data, weights[i], f.heldScores.Data)
	}
	return mixed
}
