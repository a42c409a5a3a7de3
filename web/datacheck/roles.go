package datacheck

import (
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/profile"
	"basislab/models/table"
	"basislab/web/ui"
)

// role is what a column can be beside an input or the target, with the menu that chooses that column.
type role struct {
	// field names the menu, and is the word that marks the column in the list.
	field, label string
	// chosen is the user's choice, if there is one, and column the one that has the role in the plan.
	chosen, column string
	candidates     []string
}

func (f Form) roles() []role {
	return []role{
		f.newRole("group", "Groups", f.found().Group, func(profile.ColumnProfile) bool { return true }),
		f.newRole("time", "Time", f.found().Time, func(c profile.ColumnProfile) bool { return c.Type != table.Category }),
	}
}

func (f Form) newRole(field, label, column string, suits func(profile.ColumnProfile) bool) role {
	r := role{field: field, label: label, chosen: f.typed.Get(field), column: column}
	for _, c := range f.Profile.Columns {
		if suits(c) && !c.Split && c.Name != f.target.Name {
			r.candidates = append(r.candidates, c.Name)
		}
	}
	if !slices.Contains(r.candidates, experiments.NoColumn) {
		r.candidates = slices.Insert(r.candidates, 0, experiments.NoColumn)
	}
	// A choice that does not suit the present reading or target stays in the menu, so that it is not dropped unseen.
	if r.chosen != "" && !slices.Contains(r.candidates, r.chosen) {
		r.candidates = append(r.candidates, r.chosen)
	}
	return r
}

// automatic labels the menu's first entry with the column that the lab found, while it is the lab that chooses.
func (r role) automatic() string {
	if r.chosen != "" {
		return ui.Automatic("")
	}
	return ui.Automatic(r.column)
}
