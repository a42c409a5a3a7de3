package views

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/regions"
)

// Regions is the decomposition of the target, as a tree.
type Regions struct {
	// Nodes starts with the root.
	Nodes []Region `json:"nodes"`
	// Sample is how many training rows were split.
	Sample int  `json:"sample"`
	Target Axis `json:"target"`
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
	Anchors []Row `json:"anchors,omitempty"`
}

const (
	regionSplits = 7
	// leastRegionRows also keeps a region's mean from quoting one row.
	leastRegionRows = 5
)

// tree splits the target, with distances weighted by each input's relevance.
func (s *Source) tree() (tree *regions.Tree, targets dense.Matrix) {
	targets = dense.New(max(len(s.Model.Target.Levels), 1), len(s.y))
	for r, y := range s.y {
		if s.Model.Classifies() {
			targets.Set(int(y), r, 1)
		} else {
			targets.Set(0, r, s.Model.Target.Standardise(y))
		}
	}
	var metric []float64
	for _, input := range s.Model.Inputs.Owners() {
		metric = append(metric, math.Sqrt(float64(s.detail.Relevance[input])))
	}
	return regions.Grow(s.features, targets, metric, regionSplits, max(leastRegionRows, len(s.y)/100)), targets
}

// leafNames letters the leaves in the order in which the tree is drawn.
func leafNames(tree *regions.Tree) []string {
	names, next := make([]string, len(tree.Nodes)), 'A'
	var visit func(int)
	visit = func(i int) {
		if first := tree.Nodes[i].Children; first != 0 {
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
	tree, targets := s.tree()
	view := Regions{Nodes: make([]Region, len(tree.Nodes)), Sample: len(s.y), Target: s.targetAxis()}
	total, names, features := 0.0, leafNames(tree), s.describeFeatures()
	for _, row := range targets.RowSlices() {
		total += stat.PopVariance(row, nil) * float64(len(row))
	}
	var effects [][]float64
	for _, u := range s.units {
		effects = append(effects, u.effects(s.x, s.values.Row(u.index)))
	}
	for i, node := range tree.Nodes {
		r := &view.Nodes[i]
		r.Name, r.Share, r.Units = names[i], Float(len(node.Rows))/Float(len(s.y)), s.carriers(effects, node.Rows)
		r.Value, r.Label = s.typical(node.Rows)
		if node.Children == 0 {
			continue
		}
		r.Children, r.Gain = []int{node.Children, node.Children + 1}, Float(node.Gain/total)
		normal, _ := tree.Boundary(node)
		view.Nodes[node.Children].Rule, view.Nodes[node.Children+1].Rule = rule(normal, 1, features), rule(normal, -1, features)
		if s.WithData {
			r.Anchors = []Row{s.row(s.detail.Train, node.High), s.row(s.detail.Train, node.Low)}
		}
	}
	return view
}

func (s *Source) typical(rows []int) (Float, string) {
	target, y := s.Model.Target, dense.Pick(s.y, rows)
	if !s.Model.Classifies() {
		mean := stat.Mean(y, nil)
		return Float(mean), strings.TrimSpace(Cell(target, mean, 3) + " " + target.Unit)
	}
	counts := make([]float64, len(target.Levels))
	for _, class := range y {
		counts[int(class)]++
	}
	class := floats.MaxIdx(counts)
	return Float(class), Number(100*counts[class]/float64(len(y)), 2) + "% " + target.Levels[class]
}

// carriers returns up to three units, by their effect on these rows.
func (s *Source) carriers(byUnit [][]float64, rows []int) []UnitRef {
	effects := make([]float64, len(s.units))
	for i := range effects {
		for _, r := range rows {
			effects[i] += byUnit[i][r]
		}
	}
	refs := []UnitRef{}
	for _, i := range Largest(effects, 3) {
		if effects[i] >= floats.Max(effects)/4 {
			refs = append(refs, s.units[i].UnitRef)
		}
	}
	return refs
}

// rule names the one or two features that lead to one side of a boundary.
func rule(normal []float64, side float64, features []feature) string {
	strengths := make([]float64, len(normal))
	for j, w := range normal {
		strengths[j] = math.Abs(w) * features[j].deviation
	}
	var parts []string
	for _, j := range Largest(strengths, 2) {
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
