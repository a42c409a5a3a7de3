package results

import (
	"slices"

	"github.com/a-h/templ"

	"basislab/experiments/views"
)

// tabTemplates says how a tab is drawn. Each tab's own file registers it, so no list here names the tabs of [views.Tabs].
type tabTemplates struct {
	// page draws the tab.
	page func(*Page) templ.Component
	// chapter draws it in the print view and the HTML file. Nil stands for page.
	chapter func(*Page) templ.Component
	// isOffered reports whether the tab bar has it. Nil stands for every result to which the tab applies.
	isOffered func(*Page) bool
}

// templatesOf is written only while the package is initialised.
var templatesOf = map[*views.Tab]tabTemplates{}

func register(tab *views.Tab, templates tabTemplates) {
	if templates.chapter == nil {
		templates.chapter = templates.page
	}
	if templates.isOffered == nil {
		templates.isOffered = func(p *Page) bool { return tab.AppliesTo(p.Source) }
	}
	templatesOf[tab] = templates
}

// The tabs that hold only forms and downloads. They have no numbers, so they are in neither the API nor a report, and they
// end the tab bar.
var (
	predictTab = &views.Tab{Name: "predict", Title: "Predict", Needs: (*views.Source).HasModel}
	exportTab  = &views.Tab{Name: "export", Title: "Export", Needs: hasExports}
	actionTabs = []*views.Tab{predictTab, exportTab}
)

// hasExports leaves out a captured block, until it is converted.
func hasExports(s *views.Source) bool { return s.HasModel() || s.Summary.Conversion != nil }

// tabs lists the tabs of the page's tab bar.
func (p *Page) tabs() []*views.Tab {
	var offered []*views.Tab
	for _, tab := range slices.Concat(views.Tabs, actionTabs) {
		if templatesOf[tab].isOffered(p) {
			offered = append(offered, tab)
		}
	}
	return offered
}

// findTab returns the tab of a name, or the first if the page has none such.
func (p *Page) findTab(name string) *views.Tab {
	tabs := p.tabs()
	for _, tab := range tabs {
		if tab.Name == name {
			return tab
		}
	}
	return tabs[0]
}
