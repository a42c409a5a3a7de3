package hybrid

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/stack"
	"basislab/models/likelihood"
)

// lineIsAsGood reports whether the held rows fail to show that the stack does better than its line.
func lineIsAsGood(teacher *stack.Stack) bool {
	held := teacher.Held
	rows := held.TotalWeight()
	lossPerError := 1 / held.Likelihood.MeanError(1, rows)
	stackLoss := lossPerError * teacher.Error
	lineLoss := lossPerError * teacher.Line.Error
	if dispersed, ok := held.Likelihood.(likelihood.Dispersed); ok {
		dispersion := dispersed.Dispersion(held.Predictions(teacher.Line.HeldScores), held.Y, held.Weights)
		return (lineLoss-stackLoss)/dispersion <= lineNatsOfEvents(held.Y.Data)
	}
	return held.Likelihood.LogLikelihood(stackLoss, rows)-held.Likelihood.LogLikelihood(lineLoss, rows) <= lineNats
}

// lineNatsOfEvents is lineNats for counts, of which only the rows that are not 0 can tell the stack's weights apart.
// It has the factor n/(n − k − 1) by which k fitted numbers flatter a sample of only n.
//
// Source: Hurvich and Tsai (1989), Regression and time series model selection in small samples.
func lineNatsOfEvents(counts []float64) float64 {
	events := float64(floats.Count(func(count float64) bool { return count != 0 }, counts))
	spare := events - stackWeights - 1
	if spare <= 0 {
		return math.Inf(1)
	}
	return lineNats * events / spare
}

func deliverLine(job *fit.Job, teacher *stack.Stack) (*fit.Outcome, error) {
	job.Progress.Advance("Keeping the line", fit.MembersShare)
	line := teacher.Line.Network
	residuals := teacher.Held.Residuals(teacher.Line.HeldScores.Data)
	if teacher.Rows.Rows() < job.Problem.Rows() {
		line, residuals = trainOnAllRows(job, line, residuals)
	}
	const text = "On rows that were held out, no network did clearly better than a linear model, so the result is that model."
	job.Replay.Record(fit.Frame{Kind: "merge", Text: text, Network: &line})
	outcome := &fit.Outcome{Network: line, Path: []models.Network{line}, Residuals: residuals}
	outcome.Notes = []message.Note{message.Notef(text)}
	return outcome, job.Context.Err()
}
