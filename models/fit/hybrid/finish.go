package hybrid

import (
	"math"

	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// finish returns the residuals to expect of the pruned network n. On a table larger
// than the members saw, it first trains n, in place, on all the rows. It does nothing
// after a merge by folds, whose teacher has no leave-one-out residuals.
// p and prior are over n's features, and the teacher is over all of the job's.
func finish(job *fit.Job, t *teacher, n models.Network, p train.Problem, prior train.Prior) ([]train.Residual, error) {
	if t.residuals == nil {
		return nil, nil
	}
	scores := n.Evaluate(p.X)
	if p.Rows() <= maxMemberRows {
		// Leaving a row out is taken to move its score as far as it moves the teacher's.
		teacherScores := t.network.Evaluate(job.Problem.X)
		for r, leftOut := range t.residuals {
			scores.Data[r] += leftOut.Score - teacherScores.Data[r]
		}
		return p.Residuals(scores.Data), nil
	}

	job.Progress.Advance("Training on all rows", finishingFraction)
	if err := train.Refine(job.Context, n, p.Winsorised(scores), prior, finishingBudget.Steps(n, p)); err != nil {
		return nil, err
	}
	return train.EstimateResiduals(job.Context, n, p, prior, job.Stream(fit.PruneStream))
}

// optimism allows for units that were picked on the same rows from which the leave-one-out residuals come.
func optimism(n models.Network, rows int) float64 {
	unitsPerRow := float64(n.Units()) / float64(rows)
	return math.Exp(min(optimismRate*max(unitsPerRow-harmlessUnitsPerRow, 0), mostOptimism))
}
