package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
)

var networksSetting = Setting{Name: "networks", Default: 4, Min: 1, Max: 64, Help: "How many networks to grow and merge. More are steadier and slower."}

var hybrid = &Recipe{
	Name:     "hybrid",
	Summary:  "Sigmoid and Gaussian units, grown, merged and pruned with nothing to tune.",
	Settings: []Setting{unitsSetting, networksSetting},
	scaling:  warped,
	fit:      fitHybrid,

	clearsRows: true,
}

// maxMemberRows bounds the rows on which one network grows. A larger table
// gives each network its own sample, and trains the final one on all rows.
const maxMemberRows = 4000

// member is one of the networks that are merged, over all features.
type member struct {
	network models.Network
	prior   prior
	// unseen holds its scores for rows that it did not train on, or estimates of them.
	unseen dense.Matrix
}

// teacher is the merged network, which the final one imitates.
type teacher struct {
	network models.Network
	members []models.Network
	prior   prior
	// expected is its error on new rows, as far as the training rows can tell.
	expected float64
	misses   []miss
}

func fitHybrid(j *job) (*outcome, error) {
	merge := mergeRegressions
	if j.data.classifies() {
		merge = mergeClassifiers
	}
	units := unitsSetting.in(j.settings)
	t, err := merge(j, 0)
	if err == nil && t.network.Units() < units {
		j.replay = nil
		t, err = merge(j, (units+len(t.members)-1)/len(t.members))
	}
	if err != nil {
		return nil, err
	}
	j.progress.advance("Merging and pruning", membersShare)
	found, err := prune(j, t, units)
	if err != nil {
		return nil, err
	}
	j.record(Frame{Kind: "merge", Text: fmt.Sprintf("The networks are averaged into one of %s.", message.Count(t.network.Units(), "unit"))}, t.network)
	for _, n := range found.path {
		if n.Units() < t.network.Units() && n.Units() >= found.network.Units() {
			j.record(Frame{Kind: "prune", Text: fmt.Sprintf("It is pruned to %s, which are trained to follow the average.", message.Count(n.Units(), "unit"))}, n)
		}
	}
	if got := found.network.Units(); got < units {
		found.notes = append(found.notes, message.Notef("The rows support only %s, not %d.", message.Count(got, "unit"), units))
	}
	return found, nil
}

// growMember grows the i-th network, on a sample of d if it is large.
func growMember(j *job, i int, d data, minUnits int) (*grower, error) {
	rng, opening := j.stream(firstMemberStream+i), 0
	if i%4 == 3 && !d.classifies() {
		opening = 8
	}
	rows := dense.Sample(rng, d.rows(), maxMemberRows/max(d.y.Rows/2, 1))
	g, err := grow(j.ctx, d.withRows(rows), growth{
		rng: rng, minUnits: minUnits, opening: opening, sparse: i%2 == 1 && d.x.Rows > 10,
		report: func(g *grower, trainingError, done float64) {
			if j.progress.step(i, g.network, trainingError, done); i == j.replayed {
				text := fmt.Sprintf("One of the networks grows to %s. Its newest is the candidate with the higher log evidence.", message.Count(g.network.Units(), "unit"))
				j.record(Frame{Kind: "unit", Text: text, Scores: g.scores}, spread(g.network, g.active, d.x.Rows))
			}
		},
	})
	if err != nil {
		return nil, err
	}
	g.rows = rows
	return g, nil
}

// member returns the grown network over all features.
func (g *grower) member() member {
	m := member{network: spread(g.network, g.active, g.all.x.Rows), prior: g.prior.clone()}
	m.prior.input = slices.Repeat([]float64{math.Inf(1)}, g.all.x.Rows)
	for j, feature := range g.active {
		m.prior.input[feature] = g.prior.input[j]
	}
	return m
}

// newTeacher blends the members that have a share, and averages the variances of their priors.
func newTeacher(members []member, shares []float64) *teacher {
	t, total := &teacher{prior: prior{input: make([]float64, members[0].network.Inputs)}}, floats.Sum(shares)
	var kept []float64
	for i, m := range members {
		if shares[i] == 0 {
			continue
		}
		t.members, kept = append(t.members, m.network), append(kept, shares[i])
		for j, precision := range m.prior.input {
			t.prior.input[j] += shares[i] / total / precision
		}
		for role, precision := range m.prior.role {
			t.prior.role[role] += shares[i] / total / precision
		}
		t.prior.noise += shares[i] / total / m.prior.noise
	}
	for _, variances := range [][]float64{t.prior.input, t.prior.role[:]} {
		for i, variance := range variances {
			variances[i] = 1 / variance
		}
	}
	t.prior.noise, t.network = 1/t.prior.noise, models.Blend(t.members, kept)
	return t
}
