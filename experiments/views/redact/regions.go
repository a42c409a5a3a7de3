package redact

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/regions"
)

const (
	// regionSplits gives eight leaves, as many as a map can tell apart by colour.
	regionSplits = 7
	// A region has at least leastRegionRows, which also keeps its mean from quoting one row, and one row in every
	// smallestRegionPart of the sample.
	leastRegionRows    = 5
	smallestRegionPart = 100
	// A region names up to maxLeadingUnits, each with at least leastLeadingEffect of the strongest one's effect there.
	maxLeadingUnits    = 3
	leastLeadingEffect = 0.25
)

// Regions returns the region tree, the root first. It is grown on the sample when it is first needed.
func (r *Result) Regions() []experiments.RegionDigest {
	if r.digest.Regions == nil {
		r.growRegions()
	}
	return r.digest.Regions
}

// RegionAnchors returns the indices, in Train, of the two rows between which a node of [Result.Regions] is split.
func (rows *Rows) RegionAnchors(node int) [2]int {
	rows.result.Regions()
	return rows.result.anchors[node]
}

func (r *Result) growRegions() {
	sample := r.sample
	rows := len(sample.Y)
	targets := encodeTargets(r.Model, sample.Y)
	leastRows := max(leastRegionRows, rows/smallestRegionPart)
	tree := regions.Grow(sample.Features, targets, r.featureWeights(), regionSplits, leastRows)

	totalSquares := 0.0
	for _, target := range targets.RowSlices() {
		totalSquares += stat.PopVariance(target, nil) * float64(rows)
	}
	effects := make([][]float64, len(r.Units))
	for i, u := range r.Units {
		effects[i] = u.Effects(sample.Evaluation)
	}

	for _, node := range tree.Nodes {
		region := experiments.RegionDigest{
			Children: node.Children,
			Share:    Float(len(node.Rows)) / Float(rows),
			Units:    leadingUnits(effects, node.Rows),
		}
		region.Value, region.Label = typicalTarget(r.Model, dense.Pick(sample.Y, node.Rows))
		if node.Children != 0 {
			normal, offset := tree.Boundary(node)
			region.Normal = experiments.Cast[Float](normal)
			region.Offset = Float(offset)
			region.Gain = Float(node.Gain / totalSquares)
		}
		r.digest.Regions = append(r.digest.Regions, region)
		r.anchors = append(r.anchors, [2]int{node.High, node.Low})
	}
}

// encodeTargets returns what the tree splits: the target on the scale of its link, or an indicator of each class.
func encodeTargets(m *models.Model, y []float64) dense.Matrix {
	targets := dense.New(max(len(m.Target.Levels), 1), len(y))
	scale := plot.NewLinkScale(m.Target, y)
	for r, value := range y {
		if m.Classifies() {
			targets.Set(int(value), r, 1)
		} else {
			targets.Set(0, r, (scale.At(value)-m.Target.Mean)/m.Target.Scale)
		}
	}
	return targets
}

// featureWeights scales each feature in the tree's distances by its input's relevance, so that noise sets no border.
func (r *Result) featureWeights() []float64 {
	var weights []float64
	for _, input := range r.Model.Inputs.Owners() {
		weights = append(weights, math.Sqrt(float64(r.Relevance[input])))
	}
	return weights
}

// typicalTarget returns the mean of some targets, or the index of their commonest class, and the same in words.
func typicalTarget(m *models.Model, y []float64) (value Float, label string) {
	target := m.Target
	if !m.Classifies() {
		mean := stat.Mean(y, nil)
		return Float(mean), strings.TrimSpace(display.Cell(target, mean, 3) + " " + target.Unit)
	}
	counts := make([]float64, len(target.Levels))
	for _, class := range y {
		counts[int(class)]++
	}
	commonest := floats.MaxIdx(counts)
	percent := 100 * counts[commonest] / float64(len(y))
	return Float(commonest), display.Number(percent, 2) + "% " + target.Levels[commonest]
}

// leadingUnits returns the numbers of the units with most effect on some rows. effects is by unit number, then row.
func leadingUnits(effects [][]float64, rows []int) []int {
	totals := make([]float64, len(effects))
	for i := range totals {
		for _, r := range rows {
			totals[i] += effects[i][r]
		}
	}
	var numbers []int
	for _, i := range plot.Largest(totals, maxLeadingUnits) {
		if totals[i] >= leastLeadingEffect*floats.Max(totals) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
