package hybrid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// family trains the member of some index on a fold. The member's leftOut scores are for the held rows.
type family func(index int, fold train.Fold) (member, error)

// mergeByFolds trains one or two families of members, each once on every fold.
// Prototype networks follow ragged classes; grown networks find a few units and
// the inputs that matter. The held rows decide the mix and its confidence.
func mergeByFolds(job *fit.Job, minUnits int) (*teacher, error) {
	folds, held := makeFolds(job)
	families, err := prepareFamilies(job, folds, minUnits)
	if err != nil {
		return nil, err
	}
	// The members of a family stand together, in the order of the folds.
	members := make([]member, len(families)*len(folds))
	err = job.Parallel(len(members), func(i int) (err error) {
		members[i], err = families[i/len(folds)](i, folds[i%len(folds)])
		return err
	})
	if err != nil {
		return nil, err
	}

	var outOfFold []dense.Matrix
	for ofFamily := range slices.Chunk(members, len(folds)) {
		scores := dense.New(held.Outputs(), 0)
		for _, m := range ofFamily {
			scores = scores.Beside(m.leftOut)
		}
		outOfFold = append(outOfFold, scores)
	}
	mix, expectedError := chooseMix(held, outOfFold)

	shares := make([]float64, len(members))
	for i := range shares {
		shares[i] = mix[i/len(folds)] / float64(len(folds))
	}
	t := newTeacher(members, shares)
	t.tolerance = toleranceFor(expectedError) / overlapDivisor
	return t, nil
}

// makeFolds returns a fold for each member of a family, and the targets of all their held rows, fold after fold.
func makeFolds(job *fit.Job) (folds []train.Fold, held train.Problem) {
	p := job.Problem
	count := networksSetting.Int(job)
	if p.Rows() > manyRows {
		count = (count + 1) / 2
	}
	parts := max(count, leastParts, p.Rows()/maxHeldRows)
	var heldRows []int
	for _, split := range p.StratifiedSplits(job.Stream(fit.FoldStream), parts, count) {
		folds = append(folds, p.Fold(split))
		heldRows = append(heldRows, split.Held...)
	}
	return folds, p.WithFeatures(nil).WithRows(heldRows)
}

// prepareFamilies returns the prototype networks, then the grown ones unless there are too many classes.
func prepareFamilies(job *fit.Job, folds []train.Fold, minUnits int) ([]family, error) {
	hasGrown := !job.Problem.HasManyClasses()
	members := len(folds)
	if hasGrown {
		members += len(folds)
	}
	job.Progress.Start("Growing networks", members)

	design, err := designPrototypes(job, folds, minUnits)
	if err != nil {
		return nil, err
	}
	families := []family{func(index int, fold train.Fold) (member, error) {
		return fitPrototypes(job, index, fold, design)
	}}
	if hasGrown {
		families = append(families, func(index int, fold train.Fold) (member, error) {
			return growOnFold(job, fold, memberPlan{index: index, minUnits: minUnits, replayed: index == len(folds)})
		})
	}
	return families, nil
}

// growOnFold grows a member, and scores the held rows. Only then does its last training take them in.
func growOnFold(job *fit.Job, fold train.Fold, plan memberPlan) (member, error) {
	g, _, err := growMember(job, fold.Train, plan)
	if err != nil {
		return member{}, err
	}
	heldScores := g.wholeNetwork().Evaluate(fold.Held.X)
	g.Problem = job.Problem.WithFeatures(g.active).Sample(job.Stream(fit.FoldStream), maxSettlingRows)
	if err := g.settle(job, plan.index); err != nil {
		return member{}, err
	}
	return g.member(heldScores), nil
}

// mixCandidate is a weight for each family's scores, with what counts against it beside its loss.
type mixCandidate struct {
	weights  []float64
	doubt    float64 // in nats, over all the held rows
	handicap float64 // a factor
}

// chooseMix returns the weight of each family's scores that does best on the held rows, and its mean error there.
// The weights add up to the confidence, not to 1, so they also do temperature scaling.
func chooseMix(held train.Problem, scores []dense.Matrix) (mix []float64, meanError float64) {
	mix = make([]float64, len(scores))
	if held.Rows() < leastHeldRows {
		mix[len(mix)-1] = 1
		return mix, guessedLogLoss
	}
	least := math.Inf(1)
	for _, candidate := range mixCandidates(len(scores)) {
		mixed := dense.New(held.Outputs(), held.Rows())
		for i, ofFamily := range scores {
			floats.AddScaled(mixed.Data, candidate.weights[i], ofFamily.Data)
		}
		heldError := held.MeanError(mixed)
		penalised := (heldError + candidate.doubt/held.TotalWeight()) * candidate.handicap
		if penalised < least {
			least, mix, meanError = penalised, candidate.weights, heldError
		}
	}
	return mix, meanError
}

// mixCandidates lists those of one family, or of prototype networks and grown ones.
func mixCandidates(families int) []mixCandidate {
	confidenceDoubt := func(confidence float64) float64 { return confidencePull * math.Pow(math.Log(confidence), 2) }
	var candidates []mixCandidate
	if families == 1 {
		for _, confidence := range confidences {
			alone := mixCandidate{weights: []float64{confidence}, doubt: confidenceDoubt(confidence), handicap: 1}
			candidates = append(candidates, alone)
		}
		return candidates
	}
	for _, share := range prototypeShares {
		handicap := 1.0
		if share > 0 {
			handicap = prototypeHandicap
		}
		for _, confidence := range confidences {
			candidates = append(candidates, mixCandidate{
				weights:  []float64{confidence * share, confidence * (1 - share)},
				doubt:    confidenceDoubt(confidence) + evenMixPull*(share-0.5)*(share-0.5),
				handicap: handicap,
			})
		}
	}
	return candidates
}
