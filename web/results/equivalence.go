package results

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments/views"
	"basislab/experiments/views/equivalence"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// offersEquivalence gives the owner of a model the tab even if it has nothing to audit, since its forms are of use there too.
func offersEquivalence(p *Page) bool {
	return p.isOwners() && p.HasModel() || views.EquivalenceTab.AppliesTo(p.Source)
}

func describeSphere(s models.Sphere) string {
	switch {
	case s.Normalises():
		return "The network normalises its inputs, so they lie on the sphere."
	case s.Map == models.Rescale:
		return "The inputs all have one length, so they lie on a sphere."
	}
	return fmt.Sprintf("The inputs are lifted onto a sphere of radius %g, by one more coordinate.", s.Radius)
}

// filterOf reads the choice of a layer and of its units. What is no number counts as 0, which chooses everything.
func filterOf(query url.Values) equivalence.Filter {
	number := func(name string) float64 {
		value, _ := strconv.ParseFloat(query.Get(name), 64)
		return value
	}
	const percent = 100
	layer, _ := strconv.Atoi(query.Get("layer"))
	return equivalence.Filter{
		Layer:   layer,
		Order:   query.Get("order"),
		Verdict: audit.Verdict(query.Get("verdict")),
		Search:  query.Get("search"),
		On:      equivalence.Range{Low: number("on_from") / percent, High: number("on_to") / percent},
		Width:   equivalence.Range{Low: number("width_from"), High: number("width_to")},
	}
}

// auditView is the audit as the page's address asks for it.
func (p *Page) auditView() *equivalence.Audit { return p.Audit(filterOf(p.values), p.auditPage()) }

// auditPage counts from 0, and the address from 1.
func (p *Page) auditPage() int {
	page, _ := strconv.Atoi(p.values.Get("page"))
	return max(page-1, 0)
}

// auditPath leads to the tab with one value of its address changed, and back on the first page unless that is the change.
func (p *Page) auditPath(name string, value any) string {
	query := url.Values{}
	for _, kept := range []string{"layer", "order", "verdict", "search", "on_from", "on_to", "width_from", "width_to"} {
		if p.values.Get(kept) != "" {
			query.Set(kept, p.values.Get(kept))
		}
	}
	query.Set("tab", views.EquivalenceTab.Name)
	query.Set(name, fmt.Sprint(value))
	return p.base + "?" + query.Encode()
}

func (p *Page) layerPath(number int) string {
	return fmt.Sprintf("%s?layer=%d&tab=%s", p.base, number, views.EquivalenceTab.Name)
}

// cardPath leads to one unit's card.
func (p *Page) cardPath(view *equivalence.Audit, number int) string {
	return fmt.Sprintf("%s&search=%d#audited", p.layerPath(view.Layer), number)
}

// ladderData is what the plots of a layer as a whole draw.
type ladderData struct {
	Cost      *audit.Cost    `json:"cost"`
	Label     string         `json:"label"`
	IsShare   bool           `json:"is_share"`
	Trained   audit.Summary  `json:"trained"`
	Untrained *audit.Summary `json:"untrained"`
	Verdicts  []verdictKey   `json:"verdicts"`
}

type verdictKey struct {
	Name  audit.Verdict `json:"name"`
	Label string        `json:"label"`
}

func verdictKeys() (keys []verdictKey) {
	for _, verdict := range audit.Verdicts {
		keys = append(keys, verdictKey{Name: verdict, Label: equivalence.VerdictLabels[verdict]})
	}
	return keys
}

func (p *Page) ladderData(layer audit.Layer) ladderData {
	data := ladderData{Cost: layer.Cost, Trained: layer.Trained, Untrained: layer.Untrained, Verdicts: verdictKeys()}
	if layer.Cost != nil {
		data.Label = equivalence.MeasureLabel(layer.Cost.Measure, p.Target())
		data.IsShare = layer.Cost.Measure.IsShare()
	}
	return data
}

// unitsData is what the overview and the cards draw.
// The overview has a column for each property, to keep thousands of units small.
type unitsData struct {
	Numbers  []int              `json:"numbers"`
	Kinds    []audit.Verdict    `json:"kinds"`
	On       []float32          `json:"on"`
	Widths   []float32          `json:"widths"`
	Selected []int              `json:"selected"`
	Verdicts []verdictKey       `json:"verdicts"`
	Cards    []equivalence.Unit `json:"cards"`
}

func (p *Page) unitsData(view *equivalence.Audit) unitsData {
	data := unitsData{Selected: view.Selected, Verdicts: verdictKeys()}
	for _, u := range view.Units {
		data.Numbers = append(data.Numbers, u.Number)
		data.Kinds = append(data.Kinds, u.Verdict)
		data.On = append(data.On, float32(u.On))
		data.Widths = append(data.Widths, float32(u.Width))
	}
	for _, u := range p.auditCards(view) {
		curves := *u.Detail // The template has the rest.
		curves.Picture, curves.Nearest, curves.Template = "", nil, nil
		u.Detail = &curves
		data.Cards = append(data.Cards, u)
	}
	return data
}

// auditCards lists the units that have a card on the page, in order.
func (p *Page) auditCards(view *equivalence.Audit) (cards []equivalence.Unit) {
	for _, place := range view.Page(p.auditPage(), views.CardsPerPage) {
		cards = append(cards, view.Units[place])
	}
	return cards
}

// gallerySize is how many centres are shown at once: a whole layer of scikit-learn's default size.
const gallerySize = 120

// hasManyUnits reports whether the cards take several pages, and so need an overview and a way to choose among them.
func hasManyUnits(view *equivalence.Audit) bool { return len(view.Units) > views.CardsPerPage }

// memoData is what the memo's two plots of sigmoids draw.
func memoData(view *equivalence.Audit) equivalence.Audit {
	units := slices.Clone(view.Units)
	for k := range units {
		units[k].Detail = nil
	}
	return equivalence.Audit{Map: view.Map, Units: units}
}

// stepLabel heads a column of the table of layers.
func stepLabel(step audit.Step) string {
	switch {
	case step.Replacement != audit.ByGaussians:
		return "A " + step.Replacement
	case step.Gaussians == 1:
		return "1 Gaussian"
	}
	return strconv.Itoa(step.Gaussians)
}

// rowName says where a row is: by its index in a block, or by its line in a table's file.
func rowName(row equivalence.Row, isBlock bool) string {
	if isBlock {
		return fmt.Sprint("row ", row.Line)
	}
	return fmt.Sprint("line ", row.Line)
}

// rowsWithCells lists as many of the nearest rows as fit in a card's table, beside the centre.
func rowsWithCells(card *equivalence.Card) []equivalence.Row {
	const columns = 3
	return card.Nearest[:min(len(card.Nearest), columns)]
}

// cellOf is empty for a table that was too wide to keep its rows' cells.
func cellOf(row equivalence.Row, input int) string {
	if row.Cells == nil {
		return ""
	}
	return row.Cells[input]
}

// conversionForms lists those that have some unit of the result to rewrite.
func (p *Page) conversionForms() []*sphere.Form {
	return slices.DeleteFunc(slices.Clone(sphere.Forms), func(form *sphere.Form) bool {
		if !p.HasModel() {
			return form.Name != "radial" && form.Gaussians == 0
		}
		return !slices.ContainsFunc(p.kinds(), form.Rewrites)
	})
}

// offersStudies reports whether fits of sigmoids to the run's table would say anything about its own units.
func (p *Page) offersStudies() bool {
	isOtherRidge := func(kind unit.Kind) bool { return kind.Family() == unit.RidgeFamily }
	return p.hasDataset() && p.hasScores() && p.HasShallowModel() && !slices.ContainsFunc(p.kinds(), isOtherRidge)
}

// offersConversion is false for a copy of a shared block, which has no weights.
func (p *Page) offersConversion() bool {
	return p.Run != nil && !p.offline && len(p.conversionForms()) > 0 && (p.HasModel() || p.WithData)
}

// visibleBreaks keeps a label on one line, and shows a token that is a line break or a tab.
var visibleBreaks = strings.NewReplacer("\r", "", "\n", "↵", "\t", "⇥")
