package datacheck

import (
	"cmp"
	"net/url"
	"slices"

	"basislab/experiments"
	"basislab/models/table"
	"basislab/web/ui"
)

// role is what a column can be beside an input or the target, with the menu that chooses that column.
type role struct {
	// field names the menu, and is the word that marks the column in the list.
	field, label string
	// column has the role in the plan. withoutColumn says what the plan has if no column does.
	column, withoutColumn string
	// chosen is the user's choice, if there is one, among the candidates.
	chosen     string
	candidates []string
}

func (f Form) roles() []role {
	plan := f.found()
	group := role{field: "group", label: "Groups", column: plan.Group}
	time := role{field: "time", label: "Time", column: plan.Time}
	if f.plan != nil {
		group.withoutColumn = experiments.NoColumn
		time.withoutColumn = experiments.NoColumn
	}
	if plan.HasGroups {
		group.withoutColumn = "by the inputs"
	}
	if plan.HasTime {
		time.withoutColumn = "the rows’ order"
	}
	for _, c := range f.Profile.Columns {
		if c.Split || c.Name == f.target.Name {
			continue
		}
		group.candidates = append(group.candidates, c.Name)
		if c.Type != table.Category {
			time.candidates = append(time.candidates, c.Name)
		}
	}
	return []role{group.withChoice(f.typed), time.withChoice(f.typed)}
}

// withChoice completes the menu. A choice that does not suit the present reading or target stays in it, so that it is
// not dropped unseen.
func (r role) withChoice(typed url.Values) role {
	r.chosen = typed.Get(r.field)
	if !slices.Contains(r.candidates, experiments.NoColumn) {
		r.candidates = slices.Insert(r.candidates, 0, experiments.NoColumn)
	}
	if r.chosen != "" && !slices.Contains(r.candidates, r.chosen) {
		r.candidates = append(r.candidates, r.chosen)
	}
	return r
}

// automatic labels the menu's first entry with what the lab found, while it is the lab that chooses.
func (r role) automatic() string {
	if r.chosen != "" {
		return ui.Automatic("")
	}
	return ui.Automatic(cmp.Or(r.column, r.withoutColumn))
}

func (f Form) takesRowsAsIndependent() bool {
	return f.plan != nil && !f.plan.HasGroups && !f.plan.HasTime
}
