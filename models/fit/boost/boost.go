// Package boost is gradient boosting of oblivious trees, for any likelihood. Trees follow thresholds and rules,
// which smooth units find slowly. The default fit has them among its teachers, and no model file holds one.
//
// boost.go decides how many trees there are, grow.go grows one, tree.go applies it, and bins.go prepares the features.
//
// Source: Friedman (2001), Greedy function approximation; Prokhorenkova and others (2018), CatBoost.
package boost

import (
	"context"
	"math"
	"math/rand/v2"

	"basislab/internal/parallel"
	"basislab/models/dense"
	"basislab/models/fit/train"
)

const (
	// The held rows are scored after every treesPerCheck. Boosting ends after patience checks
	// in which their loss has not fallen to worthwhileShare of the best, or at mostTrees.
	treesPerCheck, patience, worthwhileShare, mostTrees = 10, 3, 0.999, 400
)

// Forest is a sum of trees.
type Forest struct {
	cuts  cuts
	start []float64
	trees []tree
}

// Evaluate returns the scores at each column of x.
func (f *Forest) Evaluate(x dense.Matrix) dense.Matrix {
	rows := f.rowsOf(x)
	for _, t := range f.trees {
		rows.add(t)
	}
	return rows.scores
}

// rowsOf returns the columns of x with the scores of a forest that has no tree yet.
func (f *Forest) rowsOf(x dense.Matrix) scoredRows {
	scores := dense.New(len(f.start), x.Cols)
	scores.Fill(f.start)
	return scoredRows{bins: f.cuts.binsOf(x), nodes: newByteRow(x.Cols), scores: scores}
}

// Fit boosts a forest on the training rows of each fold. All get the
// number of trees that suits the held rows of all, which is steadier than a number for each.
func Fit(ctx context.Context, folds []train.Fold, rng *rand.Rand) []*Forest {
	forests := make([]*Forest, len(folds))
	growers := make([]*grower, len(folds))
	held := make([]scoredRows, len(folds))
	for i, fold := range folds {
		forests[i] = &Forest{cuts: cutsOf(fold.Train.X), start: fold.Train.ConstantScores()}
		growers[i] = newGrower(fold.Train, forests[i], rand.New(rand.NewPCG(rng.Uint64(), 0))) //nolint:gosec // repeatable
		held[i] = forests[i].rowsOf(fold.Held.X)
	}

	leastLoss := math.Inf(1)
	kept := 0
	for count := treesPerCheck; count <= min(mostTrees, kept+patience*treesPerCheck) && ctx.Err() == nil; count += treesPerCheck {
		parallel.Each(ctx, len(folds), func(i int) {
			for range treesPerCheck {
				t := growers[i].nextTree()
				held[i].add(t)
				forests[i].trees = append(forests[i].trees, t)
			}
		})
		loss := 0.0
		for i, fold := range folds {
			loss += fold.Held.Loss(fold.Held.Predictions(held[i].scores))
		}
		if loss < worthwhileShare*leastLoss {
			leastLoss, kept = loss, count
		}
	}
	for _, f := range forests {
		f.trees = f.trees[:kept]
	}
	return forests
}
