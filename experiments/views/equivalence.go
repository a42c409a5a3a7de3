package views

import (
	"context"

	"basislab/experiments/views/equivalence"
	"basislab/models/block"
	"basislab/models/sphere"
)

// EquivalenceTab answers which of a network's units are really Gaussians.
var EquivalenceTab = &Tab{
	Name:    "equivalence",
	Title:   "Equivalence",
	Chapter: 4,
	Needs:   (*Source).HasAudit,
	Views: []View{{
		Name:    "audit",
		Summary: "Audit the units: which are really Gaussians, and at what cost?",
		Numbers: byFilter((*Source).Audit),
	}},
}

// HasAudit reports whether the network had anything to audit.
func (s *Source) HasAudit() bool { return s.result.Audit != nil }

// Audit reports on every layer, and details the units on one page of those that pass a filter.
func (s *Source) Audit(filter equivalence.Filter, page int) *equivalence.Audit {
	view := equivalence.Of(s.result, filter)
	view.AddCards(view.Page(page, CardsPerPage))
	return view
}

// CheckConversion names at once a unit that a conversion cannot express.
func (s *Source) CheckConversion(ctx context.Context, to sphere.Conversion) error {
	if !s.HasModel() {
		_, err := block.CheckConversion(to)
		return err
	}
	m := s.Model
	if m.IsShallow() {
		m = sphere.Place(m, s.result.Sphere)
	}
	return sphere.Check(ctx, m, to, s.unitNumbers())
}
