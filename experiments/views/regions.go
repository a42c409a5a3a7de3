package views

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/plot"
)

// RegionsTab shows where each unit matters: the region tree, a slice through the model, and how the network was built.
var RegionsTab = &Tab{
	Name:    "regions",
	Title:   "Regions",
	Chapter: 2,
	Needs:   (*Source).HasShallowModel,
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
	// Gain is the share of the target's variance, on the scale of its link, that its split explains.
	Gain Float `json:"gain"`
	// Units are those that shape the output most here.
	Units []UnitRef `json:"units"`
	// Anchors are the two rows between which it is split. They are nil without the data.
	Anchors []plot.Row `json:"anchors,omitempty"`
}

// Regions returns the region tree.
func (s *Source) Regions() Regions {
	nodes := s.regionNodes()
	if rows, ok := s.result.Rows(); ok {
		for i := range nodes {
			if nodes[i].Children == nil {
				continue
			}
			for _, r := range rows.RegionAnchors(i) {
				nodes[i].Anchors = append(nodes[i].Anchors, plot.NewRow(s.Model, rows.Train, r))
			}
		}
	}
	return Regions{Nodes: nodes, Sample: s.result.SampleSize, Target: s.targetAxis()}
}

// regionNodes describes each node of the tree, without its anchors.
func (s *Source) regionNodes() []Region {
	tree := s.result.Regions()
	names := leafNames(tree)
	nodes := make([]Region, len(tree))
	for i, node := range tree {
		nodes[i] = Region{Name: names[i], Share: node.Share, Value: node.Value, Label: node.Label, Units: []UnitRef{}}
		for _, number := range node.Units {
			nodes[i].Units = append(nodes[i].Units, s.result.Units[number-1].Ref())
		}
	}

	features := s.features()
	for i, node := range tree {
		if node.Children == 0 {
			continue
		}
		first, second := node.Children, node.Children+1
		nodes[i].Children = []int{first, second}
		nodes[i].Gain = node.Gain
		nodes[first].Rule = describeSide(node.Normal, +1, features)
		nodes[second].Rule = describeSide(node.Normal, -1, features)
	}
	return nodes
}

// leafNames letters the leaves in the order in which the tree is drawn.
func leafNames(tree []experiments.RegionDigest) []string {
	names := make([]string, len(tree))
	next := 'A'
	var visit func(node int)
	visit = func(node int) {
		first := tree[node].Children
		if first == 0 {
			names[node] = string(next)
			next++
			return
		}
		visit(first)
		visit(first + 1)
	}
	visit(0)
	return names
}

// describeSide names the one or two features that lead to one side of a boundary: +1 along its normal, or −1 against it.
func describeSide(normal []Float, side Float, features []feature) string {
	const (
		// A rule must fit in a box of the tree's drawing.
		maxFeatures = 2
		// A feature that is this many times weaker than the strongest is left out.
		weaker = 3
	)
	strengths := make([]float64, len(normal))
	for j, weight := range normal {
		strengths[j] = math.Abs(float64(weight)) * features[j].deviation
	}
	var parts []string
	for _, j := range plot.Largest(strengths, maxFeatures) {
		if strengths[j] < floats.Max(strengths)/weaker {
			continue
		}
		rises := side*normal[j] > 0
		parts = append(parts, features[j].describeDirection(rises))
	}
	return strings.Join(parts, ", ")
}

func (f feature) describeDirection(rises bool) string {
	switch {
	case f.indicator && rises:
		return f.label
	case f.indicator:
		return "not " + f.label
	case rises:
		return f.Name + " ↑"
	}
	return f.Name + " ↓"
}
