package hybrid

import (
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
		return (lineLoss-stackLoss)/dispersion <= lineNats
	}
	return held.Likelihood.LogLikelihood(stackLoss, rows)-held.Likelihood.LogLikelihood(lineLoss, rows) <= lineNats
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
