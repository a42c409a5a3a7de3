package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// maxGrownClasses is the most classes for which networks are grown: the cost
// of a step rises with their square, or faster.
const maxGrownClasses = 8

// fold is the rows that a member trains on, and those that judge it.
type fold struct{ train, held data }

// makeFolds deals each class out evenly. A class too small to spare a row
// stays in every fold's training rows.
func makeFolds(j *job, count int) []fold {
	d, rng := j.data, j.stream(foldStream)
	parts := max(count, 4, d.rows()/1500)
	part, dealt := slices.Repeat([]int{-1}, d.rows()), 0
	for _, rows := range d.byClass() {
		for _, i := range rng.Perm(len(rows)) {
			if len(rows) >= 4 {
				part[rows[i]], dealt = dealt%parts, dealt+1
			}
		}
	}
	folds := make([]fold, count)
	for f := range folds {
		var train, held []int
		for r, p := range part {
			if p == f {
				held = append(held, r)
			} else {
				train = append(train, r)
			}
		}
		folds[f] = fold{d.withRows(train), d.withRows(held)}
	}
	return folds
}

// mergeClassifiers fits two families of networks on each fold. Grown networks
// find a few units and the inputs that matter; networks of class prototypes
// follow ragged classes. The held rows decide the mix and its confidence.
func mergeClassifiers(j *job, minUnits int) (*teacher, error) {
	count := networksSetting.in(j.settings)
	if j.data.rows() > 6000 { // with so many rows, networks hardly differ
		count = (count + 1) / 2
	}
	folds, families := makeFolds(j, count), 2
	if j.data.y.Rows > maxGrownClasses {
		families = 1
	}
	members := make([]member, families*count)
	j.progress.start("Growing networks", len(members))
	j.replayed = count
	design, err := designPrototypes(j, folds, minUnits)
	if err != nil {
		return nil, err
	}
	err = j.parallel(len(members), func(i int) (err error) {
		if i < count {
			members[i], err = fitPrototypes(j, i, folds[i], design)
		} else {
			members[i], err = growClassifier(j, i, folds[i-count], minUnits)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	held, unseen := data{y: dense.New(j.data.y.Rows, 0)}, slices.Repeat([]dense.Matrix{dense.New(j.data.outputs(), 0)}, families)
	for i, m := range members {
		unseen[i/count] = unseen[i/count].Beside(m.unseen)
	}
	for _, f := range folds {
		held.y = held.y.Beside(f.held.y)
	}
	held.x.Cols = held.y.Cols
	mix, expected := chooseMix(held, unseen)
	shares := make([]float64, len(members))
	for i := range shares {
		shares[i] = mix[i/count] / float64(count)
	}
	t := newTeacher(members, shares)
	t.expected = expected
	return t, nil
}

func growClassifier(j *job, i int, f fold, minUnits int) (member, error) {
	g, err := growMember(j, i, f.train, minUnits)
	if err != nil {
		return member{}, err
	}
	unseen := g.member().network.Evaluate(f.held.x)
	g.data = j.data.withFeatures(g.active).sample(j.stream(foldStream), 4*maxMemberRows)
	if _, err := g.train(j.ctx, 2, 4, true); err != nil {
		return member{}, err
	}
	j.progress.step(i, g.network, g.data.meanError(g.cost), 1)
	m := g.member()
	m.unseen = unseen
	return m, nil
}

// chooseMix returns the weight of each family's scores that gives the least
// log loss on the held rows, and that loss. The last family, whose networks
// are the smallest, is taken alone if it is nearly as good.
func chooseMix(held data, scores []dense.Matrix) (mix []float64, loss float64) {
	last := len(scores) - 1
	if mix = make([]float64, len(scores)); held.rows() < 10 {
		mix[last] = 1
		return mix, 0.3
	}
	best := math.Inf(1)
	for _, share := range []float64{0, 0.25, 0.5, 0.75, 1}[:1+4*last] {
		for _, confidence := range []float64{0.5, 0.7, 0.85, 1, 1.2} {
			weights := make([]float64, len(scores))
			weights[0] = confidence * share
			weights[last] += confidence * (1 - share)
			blended := dense.New(scores[0].Rows, scores[0].Cols)
			for f, s := range scores {
				floats.AddScaled(blended.Data, weights[f], s.Data)
			}
			candidate := held.errorOf(blended)
			// Few held rows say little, so they must outweigh a pull towards an even mix at confidence 1.
			doubt := 4*math.Pow(math.Log(confidence), 2) + 16*float64(last)*(share-0.5)*(share-0.5)
			penalised := candidate + doubt/float64(held.rows())
			if share > 0 {
				penalised *= 1.01
			}
			if penalised < best {
				best, mix, loss = penalised, weights, candidate
			}
		}
	}
	return mix, loss
}
