package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// mergeRegressions grows networks, and averages them with the pools that do about as well.
func mergeRegressions(j *job, minUnits int) (*teacher, error) {
	members := make([]member, networksSetting.in(j.settings))
	j.progress.start("Growing networks", len(members))
	judgedRows := dense.Sample(j.stream(foldStream), j.data.rows(), maxMemberRows)
	judged := j.data.withRows(judgedRows)
	err := j.parallel(len(members), func(i int) error {
		g, err := growMember(j, i, j.data, minUnits)
		if err != nil {
			return err
		}
		solver, err := g.train(j.ctx, 2, 4, true)
		if err != nil {
			return err
		}
		j.progress.step(i, g.network, g.data.meanError(g.cost), 1)
		members[i] = g.member()
		answers, err := g.leftOutAnswers(j.ctx, solver, judged.x, judgedRows)
		members[i].unseen = dense.FromRows(answers)
		return err
	})
	if err != nil {
		return nil, err
	}
	t := blendRegressions(members, len(members), judged)
	if j.data.rows() > maxPoolRows || j.data.rows() < 20 {
		return t, nil
	}
	grown, rng, hedges := len(members), j.stream(foldStream), make([]member, len(pools))
	relevance, d := featureShares(t.network, j.data.sample(rng, 200).x, rng), j.data
	d.y = tamed(d.y, answersOf(t.misses))
	err = j.parallel(len(pools), func(i int) error {
		hedges[i] = fitPool(d, pools[i](d, relevance, j.stream(firstMemberStream+grown+i)), t.prior)
		return j.ctx.Err()
	})
	hedges = slices.DeleteFunc(hedges, func(m member) bool { return m.unseen.Rows == 0 })
	return blendRegressions(append(members, hedges...), grown, judged), err
}

// blendRegressions trusts less the members with a larger leave-one-out error. So many of them, the first, are grown.
func blendRegressions(members []member, grown int, judged data) *teacher {
	errors, shares, unseen := make([]float64, len(members)), make([]float64, len(members)), dense.New(1, judged.rows())
	blend := func() {
		for i, share := range shares {
			if share < leastShare*floats.Max(shares) {
				shares[i] = 0
			}
		}
		floats.Scale(1/floats.Sum(shares), shares)
		clear(unseen.Data)
		for i, m := range members {
			floats.AddScaled(unseen.Data, shares[i], m.unseen.Data)
		}
	}
	for i, m := range members {
		errors[i] = data{x: judged.x, y: tamed(judged.y, m.unseen.Data)}.errorOf(m.unseen) + leastNoise
	}
	for i := range grown {
		shares[i] = math.Pow(slices.Min(errors[:grown])/errors[i], 2)
	}
	blend()
	calm := data{x: judged.x, y: tamed(judged.y, unseen.Data)}
	// A grown network's estimate flatters it, since its units were picked on the same rows.
	typical := calm.errorOf(unseen) * (1 + 25/float64(judged.rows()))
	for i := grown; i < len(members); i++ {
		if share := math.Pow(min(typical/errors[i], 2), 4); share > 0.1 {
			shares[i] = share
		}
	}
	blend()
	t := newTeacher(members, shares)
	t.expected, t.misses = calm.errorOf(unseen), missesOf(unseen.Data, judged.y.Row(0))
	return t
}

// leastShare, of the largest, leaves out a member that would add only units and idle inputs.
const leastShare = 0.05
