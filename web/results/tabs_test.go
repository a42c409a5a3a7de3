package results

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/a-h/templ"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/table"
)

// fitted returns a small network of a recipe, fitted to the first example.
func fitted(t *testing.T, recipe string) *lab.Result {
	t.Helper()
	example := examples.All[0]
	data, err := table.Read(strings.NewReader(example.CSV()), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	spec := experiments.Spec{Target: example.Target, Model: recipe, Settings: fit.Settings{"units": 3}}
	result, err := experiments.Run(t.Context(), data, spec, experiments.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return &lab.Result{Name: example.Title, Source: views.WithData(result)}
}

// requireTemplates ends a test if a tab has no template, since making any page would then panic.
func requireTemplates(t *testing.T) {
	t.Helper()
	for _, tab := range slices.Concat(views.Tabs, actionTabs) {
		if templatesOf[tab].page == nil {
			t.Fatalf("no template registers the tab %q; doc.go says how to add one", tab.Name)
		}
	}
}

func pageAt(t *testing.T, result *lab.Result, reader Reader, query string) *Page {
	t.Helper()
	requireTemplates(t)
	return NewPage(result, reader, "ID", &url.URL{RawQuery: query})
}

func render(t *testing.T, component templ.Component) string {
	t.Helper()
	var page strings.Builder
	if err := component.Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestEachTabHasATemplateAndEachTemplateATab(t *testing.T) {
	requireTemplates(t)
	tabs := slices.Concat(views.Tabs, actionTabs)
	for tab := range templatesOf {
		if !slices.Contains(tabs, tab) {
			t.Errorf("the tab %q has a template, but is not in views.Tabs", tab.Name)
		}
	}
}

func TestEachTabIsInTheTabBarThePrintViewAndTheFile(t *testing.T) {
	result := fitted(t, "mlp")
	if len(result.Chapters()) < 4 {
		t.Fatalf("only %d tabs apply to an MLP", len(result.Chapters()))
	}
	for _, tab := range result.Chapters() {
		p := pageAt(t, result, Holder, "tab="+tab.Name)
		link := fmt.Sprintf(`<a href="/s/ID?tab=%s" data-keeps-slice aria-current="page">%s</a>`, tab.Name, tab.Title)
		page := render(t, Document(p))
		if !strings.Contains(page, link) || !strings.Contains(page, render(t, templatesOf[tab].page(p))) {
			t.Errorf("the page does not open at the tab %q", tab.Name)
		}

		title := fmt.Sprintf(`<h2 class="chapter" id="%s">%s</h2>`, tab.Name, tab.Title)
		chapter := title + render(t, templatesOf[tab].chapter(p.asReport()))
		if !strings.Contains(render(t, PrintView(p)), chapter) {
			t.Errorf("the print view lacks the tab %q", tab.Name)
		}
		if !strings.Contains(render(t, File(p)), chapter) {
			t.Errorf("the HTML file lacks the tab %q", tab.Name)
		}
	}
}

func TestOnlyTheOwnerIsOfferedTheTabsThatHoldOnlyForms(t *testing.T) {
	withoutSigmoids := fitted(t, "rbf-kmeans")
	for _, reader := range Readers {
		for _, tab := range []*views.Tab{views.EquivalenceTab, predictTab} {
			p := pageAt(t, withoutSigmoids, reader, "tab="+tab.Name)
			want := views.Tabs[0]
			if reader == Owner {
				want = tab
			}
			if p.tab != want {
				t.Errorf("%s?tab=%s opens at %q, want %q", reader, tab.Name, p.tab.Name, want.Name)
			}
		}
	}
}
