// Package results is the pages of a finished run: its tabs, its print view, and its report as one HTML file.
//
//   - page.go: [Page], which is a result with its reader and the view that the query string chooses.
//   - tabs.go: how the tabs of [views.Tabs] find their templates.
//   - result.templ: the heading, the tab bar and the actions. report.templ: the print view and the HTML file.
//   - fit, units, regions, equivalence, predict and export: a template for each tab, with its helpers in a Go file.
//   - audit_units.templ and conversion.templ: the equivalence tab's cards with their filter, and its forms.
//   - classes.templ: the fit tab's part on a classifier's scores, calibration and threshold.
//   - slice.templ: the plots over one or two inputs, which the fit and the regions share.
//
// # Adding a tab
//
// Write its numbers in experiments/views, and list it in [views.Tabs]. Then add one template here, which registers itself:
//
//	func init() {
//		register(views.EffectsTab, tabTemplates{page: effectsPage})
//	}
//
//	templ effectsPage(p *Page) { … }
//
// The tab bar, the print view and the HTML file then have it.
package results
