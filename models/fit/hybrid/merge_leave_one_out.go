package hybrid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// mergeByLeaveOneOut grows the members for a number, and averages
// them with the random-feature models that do about as well.
func mergeByLeaveOneOut(job *fit.Job, minUnits int) (*teacher, error) {
	p := job.Problem
	grown := make([]member, networksSetting.Int(job))
	job.Progress.Start("Growing networks", len(grown))

	// All members are judged on the same rows.
	judgedRows := dense.Sample(job.Stream(fit.FoldStream), p.Rows(), maxMemberRows)
	judged := p.WithRows(judgedRows)
	if p.Groups != nil {
		// A member's own sample would hold other rows of the judged rows' groups, so it trains on the judged rows.
		p = judged
		judgedRows = dense.Indices(p.Rows())
	}
	err := job.Parallel(len(grown), func(i int) (err error) {
		plan := memberPlan{index: i, minUnits: minUnits, replayed: i == 0}
		// Under its weak prior an opening would cut off the zeros of a count, and take that for an exact fit.
		if isLastOfEvery(openingPeriod, i) && p.Likelihood.IsLeastSquares() {
			plan.openingUnits = openingUnits
		}
		grown[i], err = growJudgedMember(job, p, plan, judgedRows, judged.X)
		return err
	})
	if err != nil {
		return nil, err
	}

	t := weighMembers(grown, nil, judged)
	if job.Problem.Rows() < leastRandomFeatureRows || job.Problem.Rows() > mostRandomFeatureRows {
		return t, nil
	}
	random, err := fitRandomFeatures(job, t, len(grown))
	if err != nil {
		return nil, err
	}
	return weighMembers(grown, random, judged), nil
}

// growJudgedMember grows a member, and scores the judged rows of p as if it had seen
// none of them: for a row that it trained on, by the leave-one-out estimate. judgedX has their features.
func growJudgedMember(job *fit.Job, p train.Problem, plan memberPlan, judgedRows []int, judgedX dense.Matrix) (member, error) {
	g, trainingRows, err := growMember(job, p, plan)
	if err != nil {
		return member{}, err
	}
	if err := g.settle(job, plan.index); err != nil {
		return member{}, err
	}
	leftOut, err := g.LeaveOneOut(job.Context)
	if err != nil {
		return member{}, err
	}
	scores := g.Network.Evaluate(judgedX.PickRows(g.active))
	for i, row := range judgedRows {
		if at, found := slices.BinarySearch(trainingRows, row); found {
			scores.Data[i] = leftOut[at].Score
		}
	}
	return g.member(scores), nil
}

// weighMembers trusts less the members with a larger leave-one-out error. Errors
// are winsorised, so that a few outliers do not decide.
func weighMembers(grown, random []member, judged train.Problem) *teacher {
	members := slices.Concat(grown, random)
	errors := make([]float64, len(members))
	for i, m := range members {
		errors[i] = judged.Winsorised(m.leftOut).MeanError(m.leftOut) + likelihood.LeastNoiseVariance
	}

	// First the grown members are weighed against each other.
	shares := make([]float64, len(members))
	leastError := slices.Min(errors[:len(grown)])
	for i := range grown {
		shares[i] = math.Pow(leastError/errors[i], grownSharePower)
	}
	normaliseShares(shares)
	grownScores := blendLeftOut(members, shares)
	winsorised := judged.Winsorised(grownScores)
	grownError := winsorised.MeanError(grownScores) * (1 + optimismRows/float64(judged.Rows()))

	// Then each random-feature model is weighed against their blend, whose shares add up to 1.
	for i := len(grown); i < len(members); i++ {
		share := math.Pow(min(grownError/errors[i], maxErrorRatio), randomSharePower)
		if share > leastRandomShare {
			shares[i] = share
		}
	}
	normaliseShares(shares)
	scores := blendLeftOut(members, shares)
	expectedError := winsorised.MeanError(scores)

	t := newTeacher(members, shares)
	t.tolerance = toleranceFor(expectedError)
	t.unitPrice = unitPrice * expectedError
	t.residuals = judged.Residuals(scores.Data)
	return t
}

// normaliseShares drops the smallest, and makes the rest add up to 1.
func normaliseShares(shares []float64) {
	least := leastShare * floats.Max(shares)
	for i, share := range shares {
		if share < least {
			shares[i] = 0
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
}

func blendLeftOut(members []member, shares []float64) dense.Matrix {
	blend := dense.New(1, members[0].leftOut.Cols)
	for i, m := range members {
		floats.AddScaled(blend.Data, shares[i], m.leftOut.Data)
	}
	return blend
}
