package views

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/dense"
	"basislab/models/regions"
)

// RegionsTab shows where each unit matters: the region tree, a slice through the model, and how the network was built.
var RegionsTab = &Tab{
	Name:    "regions",
	Title:   "Regions",
	Chapter: 2,
	Views: []View{
		{
			Name:    "regions",
			Summary: "Get the region tree",
			Numbers: whole((*Source).Regions),
		},
		{
			Name:    "slice",
			Summary: "Get the model along one input or over two",
			Numbers: byCut((*Source).Slice),
		},
		{
			Name:    "replay",
			Summary: "Get each step of the network's construction",
			Numbers: byCut((*Source).Replay),
			SkipZip: true,
		},
	},
}

// Regions is the decomposition of the target, as a tree.
type Regions struct {
	// Nodes starts with the root.
	Nodes []Region `json:"nodes"`
	// Sample is how many training rows were split.
	Sample int       `json:"sample"`
	Target plot.Axis `json:"target"`
}

// Region is a node of the tree.
type Region struct {
	// Name is a letter for a leaf, and empty above.
	Name     string `json:"name,omitempty"`
	Children []int  `json:"children,omitempty"`
	// Rule says roughly how it differs from its sibling.
	Rule  string `json:"rule,omitempty"`
	Share Float  `json:"share" doc:"Of the rows."`
	// Value is the mean target, or the index of the commonest class; Label says it in words.
	Value Float  `json:"value"`
	Label string `json:"label"`
	// Gain is the share of the target's variance that its split explains.
	Gain Float `json:"gain"`
	// Units are those that shape the output most here.
	Units []UnitRef `json:"units"`
	// Anchors are the two rows between which it is split. They are nil without the data.
	Anchors []plot.Row `json:"anchors,omitempty"`
}

const (
	regionSplits = 7
	// leastRegionRows also keeps a region's mean from quoting one row.
	leastRegionRows = 5
)

// regions returns the region tree, which it grows on the sample if the digest has none.
func (s *Source) regions() []experiments.RegionDigest {
	if s.digest.Regions != nil {
		return s.digest.Regions
	}
	tree, totalSquares := s.growTree()
	effects := make([][]float64, len(s.units))
	for i, u := range s.units {
		effects[i] = u.effects(s.sample.coordinates.Row(u.index), s.sample.values.Row(u.index))
	}
	for _, node := range tree.Nodes {
		region := experiments.RegionDigest{Children: node.Children, Units: carriers(effects, node.Rows)}
		region.Share = Float(len(node.Rows)) / Float(s.digest.Sample)
		region.Value, region.Label = s.typical(node.Rows)
		if node.Children != 0 {
			normal, offset := tree.Boundary(node)
			region.Normal = experiments.Cast[Float](normal)
			region.Offset = Float(offset)
			region.Gain = Float(node.Gain / totalSquares)
		}
		s.digest.Regions = append(s.digest.Regions, region)
		s.anchors = append(s.anchors, [2]int{node.High, node.Low})
	}
	return s.digest.Regions
}

// growTree splits the target, with distances weighted by each input's relevance.
// It also returns the target's sum of squares about its mean.
func (s *Source) growTree() (tree *regions.Tree, totalSquares float64) {
	rows := len(s.sample.y)
	targets := dense.New(max(len(s.Model.Target.Levels), 1), rows)
	for r, y := range s.sample.y {
		if s.Model.Classifies() {
			targets.Set(int(y), r, 1)
		} else {
			targets.Set(0, r, s.Model.Target.Standardise(y))
		}
	}
	for _, row := range targets.RowSlices() {
		totalSquares += stat.PopVariance(row, nil) * float64(rows)
	}
	var metric []float64
	for _, input := range s.Model.Inputs.Owners() {
		metric = append(metric, math.Sqrt(float64(s.detail.Relevance[input])))
	}
	return regions.Grow(s.sample.features, targets, metric, regionSplits, max(leastRegionRows, rows/100)), totalSquares
}

// leafNames letters the leaves in the order in which the tree is drawn.
func leafNames(tree []experiments.RegionDigest) []string {
	names, next := make([]string, len(tree)), 'A'
	var visit func(int)
	visit = func(i int) {
		if first := tree[i].Children; first != 0 {
			visit(first)
			visit(first + 1)
			return
		}
		names[i], next = string(next), next+1
	}
	visit(0)
	return names
}

// Regions returns the region tree.
func (s *Source) Regions() Regions {
	tree := s.regions()
	view := Regions{Nodes: make([]Region, len(tree)), Sample: s.digest.Sample, Target: s.targetAxis()}
	names, features := leafNames(tree), s.describeFeatures()
	for i, node := range tree {
		r := &view.Nodes[i]
		r.Name, r.Share = names[i], node.Share
		r.Value, r.Label = node.Value, node.Label
		r.Units = []UnitRef{}
		for _, number := range node.Units {
			r.Units = append(r.Units, s.units[number-1].UnitRef)
		}
		if node.Children == 0 {
			continue
		}
		r.Children, r.Gain = []int{node.Children, node.Children + 1}, node.Gain
		normal := experiments.Cast[float64](node.Normal)
		view.Nodes[node.Children].Rule = rule(normal, 1, features)
		view.Nodes[node.Children+1].Rule = rule(normal, -1, features)
		if s.WithData {
			r.Anchors = []plot.Row{plot.NewRow(s.Model, s.detail.Train, s.anchors[i][0]), plot.NewRow(s.Model, s.detail.Train, s.anchors[i][1])}
		}
	}
	return view
}

func (s *Source) typical(rows []int) (Float, string) {
	target, y := s.Model.Target, dense.Pick(s.sample.y, rows)
	if !s.Model.Classifies() {
		mean := stat.Mean(y, nil)
		return Float(mean), strings.TrimSpace(display.Cell(target, mean, 3) + " " + target.Unit)
	}
	counts := make([]float64, len(target.Levels))
	for _, class := range y {
		counts[int(class)]++
	}
	class := floats.MaxIdx(counts)
	return Float(class), display.Number(100*counts[class]/float64(len(y)), 2) + "% " + target.Levels[class]
}

// carriers returns the numbers of up to three units, by their effect on these rows.
func carriers(byUnit [][]float64, rows []int) []int {
	effects := make([]float64, len(byUnit))
	for i := range effects {
		for _, r := range rows {
			effects[i] += byUnit[i][r]
		}
	}
	var numbers []int
	for _, i := range plot.Largest(effects, 3) {
		if effects[i] >= floats.Max(effects)/4 {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// rule names the one or two features that lead to one side of a boundary.
func rule(normal []float64, side float64, features []feature) string {
	strengths := make([]float64, len(normal))
	for j, w := range normal {
		strengths[j] = math.Abs(w) * features[j].deviation
	}
	var parts []string
	for _, j := range plot.Largest(strengths, 2) {
		f, more := features[j], side*normal[j] > 0
		switch {
		case strengths[j] < floats.Max(strengths)/3:
		case f.indicator && more:
			parts = append(parts, f.label)
		case f.indicator:
			parts = append(parts, "not "+f.label)
		case more:
			parts = append(parts, f.Name+" ↑")
		default:
			parts = append(parts, f.Name+" ↓")
		}
	}
	return strings.Join(parts, ", ")
}
