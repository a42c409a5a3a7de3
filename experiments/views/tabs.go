package views

import (
	"reflect"
	"slices"

	"basislab/experiments/views/equivalence"
)

// Tabs is the registry of a result's tabs, in the order of the tab bar. The pages, the print view, the HTML file, the API's
// routes and the zip all read it, and list no tab themselves.
var Tabs = []*Tab{
	FitTab,
	UnitsTab,
	RegionsTab,
	EquivalenceTab,
}

// Tab is one part of what a result shows.
type Tab struct {
	// Name is the page's ?tab= and the chapter's anchor. Title heads both.
	Name  string
	Title string
	// Chapter is its place in the print view and the HTML file, from 1.
	Chapter int
	// Needs reports whether a result has anything to show here. Nil stands for every result.
	Needs func(*Source) bool
	// Views are the numbers that it draws.
	Views []View
}

// AppliesTo reports whether a result has anything to show in the tab.
func (t *Tab) AppliesTo(s *Source) bool {
	return t.Needs == nil || t.Needs(s)
}

// Chapters lists the tabs that apply to a result, in the order of the print view and the HTML file.
func (s *Source) Chapters() []*Tab {
	var chapters []*Tab
	for _, tab := range Tabs {
		if tab.AppliesTo(s) {
			chapters = append(chapters, tab)
		}
	}
	slices.SortFunc(chapters, func(a, b *Tab) int { return a.Chapter - b.Chapter })
	return chapters
}

// AllViews lists the views of every tab.
func AllViews() []View {
	var all []View
	for _, tab := range Tabs {
		all = append(all, tab.Views...)
	}
	return all
}

// View is one JSON document about a result. The API serves it at /runs/{id}/NAME, and likewise under a share and a trial.
// The zip holds it as plots/NAME.json or, if it comes in pages, as plots/NAME-1.json and so on.
type View struct {
	Name string
	// Summary describes the route in the OpenAPI document.
	Summary string
	// Numbers comes from whole, byPage, byCut or byFilter.
	Numbers Numbers
	// SkipZip leaves it out of the zip.
	SkipZip bool
}

// Numbers is the function that computes a view, with what the API must know to describe it.
type Numbers struct {
	// Compute returns a value of type Type. Of the selection, it reads only the part that SelectedBy names.
	Compute    func(*Source, Selection) (any, error)
	Type       reflect.Type
	SelectedBy Selector
}

// Selection is the part of a result that a reader asks for. The zero value is the first page and the default cut.
type Selection struct {
	// Page counts pages of [CardsPerPage] units, from 0.
	Page   int
	Cut    Cut
	Filter equivalence.Filter
}

// Selector names the part of a [Selection] on which a view depends.
type Selector int

// A view is always the same, or comes in pages of units, or follows a cut through the model, or comes in pages of filtered units.
const (
	Whole Selector = iota
	ByPage
	ByCut
	ByFilter
)

// ofModel is for the views that a captured block lacks.
func ofModel[T any](by Selector, compute func(*Source, Selection) (T, error)) Numbers {
	return Numbers{
		Compute: func(s *Source, selected Selection) (any, error) {
			if err := s.NeedModel(); err != nil {
				return nil, err
			}
			return compute(s, selected)
		},
		Type:       reflect.TypeFor[T](),
		SelectedBy: by,
	}
}

func whole[T any](compute func(*Source) T) Numbers {
	return ofModel(Whole, func(s *Source, _ Selection) (T, error) { return compute(s), nil })
}

func byPage[T any](compute func(s *Source, page int) T) Numbers {
	return ofModel(ByPage, func(s *Source, selected Selection) (T, error) { return compute(s, selected.Page), nil })
}

func byCut[T any](compute func(*Source, Cut) (T, error)) Numbers {
	return ofModel(ByCut, func(s *Source, selected Selection) (T, error) { return compute(s, selected.Cut) })
}

func byFilter[T any](compute func(s *Source, filter equivalence.Filter, page int) T) Numbers {
	return Numbers{
		Compute: func(s *Source, selected Selection) (any, error) {
			return compute(s, selected.Filter, selected.Page), nil
		},
		Type:       reflect.TypeFor[T](),
		SelectedBy: ByFilter,
	}
}
