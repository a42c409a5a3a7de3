package hybrid

import (
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/radial"
	"basislab/models/fit/train"
)

// orInterpolant returns the outcome as it is, unless the rows have no noise and a Gaussian process through them does far better.
func orInterpolant(job *fit.Job, small *fit.Outcome) (*fit.Outcome, error) {
	if fit.Units.Int(job) > 0 || !job.Problem.IsNumber() {
		return small, nil
	}
	smallError := meanSquare(small.Residuals)
	if smallError < exactEnough || smallError*float64(min(job.Problem.Rows(), manyRuns)) > mostMissedRuns {
		return small, nil
	}
	interpolant, err := radial.WithoutNoise(job)
	if err != nil {
		return nil, err
	}
	if interpolant == nil || meanSquare(interpolant.Residuals) > interpolantShare*smallError {
		return small, nil
	}
	const text = "The rows show no noise, so the model is a Gaussian process that passes through them, with a unit on each."
	job.Replay.Record(fit.Frame{Kind: "keep", Text: text, Network: &interpolant.Network})
	interpolant.Notes = []message.Note{message.Notef("%s Choose a number of units for a small network instead.", text)}
	return interpolant, nil
}

func meanSquare(residuals []train.Residual) float64 {
	squares := make([]float64, len(residuals))
	for r, residual := range residuals {
		squares[r] = residual.Size * residual.Size
	}
	return stat.Mean(squares, nil)
}
