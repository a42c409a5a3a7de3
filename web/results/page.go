package results

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments/views"
	"basislab/internal/lab"
)

// Reader is a way to reach a result. Its value is the pattern of the result's route.
type Reader string

// The readers of a result.
const (
	// Owner is the workspace that holds the run.
	Owner Reader = "/runs/{id}"
	// Previewer and DataPreviewer are the owner, who sees what a link would show without the data and with it.
	Previewer     Reader = "/runs/{id}/preview"
	DataPreviewer Reader = "/runs/{id}/preview-with-data"
	// Holder has a share link.
	Holder Reader = "/s/{id}"
	// Visitor opens one fit of a reproduction.
	Visitor Reader = "/trials/{id}"
)

// Readers lists every way to reach a result.
var Readers = []Reader{Owner, Previewer, DataPreviewer, Holder, Visitor}

// Pattern is the route of the result's page.
func (r Reader) Pattern() string { return string(r) }

// Path leads to the result with an ID, or with a share's token.
func (r Reader) Path(id string) string { return strings.Replace(string(r), "{id}", id, 1) }

// Page is a result, and the view of it that the query string chooses.
type Page struct {
	*lab.Result
	// Cut is the inputs on the axes of the slice, and the units that are switched off.
	Cut views.Cut
	// Run is set on the owner's own page alone, which offers to fit, convert and share it.
	Run *lab.Run
	// DataName is the name of the table's file. It is set when [Page.NeedsDataName] says so.
	DataName string

	reader Reader
	// base is the path of the result, and query is the query string, which has some values.
	base   string
	query  string
	values url.Values
	tab    *views.Tab
	// chosenUnit is the number of the unit that is highlighted, or 0. cardPage is its page of cards, from 0.
	chosenUnit int
	cardPage   int
	// offline marks a report, which has every tab and asks the server nothing.
	offline bool
}

// NewPage takes what it can of an address's query string, and ignores the rest, so that an edited link still opens.
func NewPage(result *lab.Result, reader Reader, id string, address *url.URL) *Page {
	query := address.Query()
	p := &Page{Result: result, reader: reader, base: reader.Path(id), query: address.RawQuery, values: query}
	p.tab = p.findTab(query.Get("tab"))
	p.Cut = cutOf(query, result.Summary.Inputs)
	if query.Has("unit") {
		number, _ := strconv.Atoi(query.Get("unit")) // What is no number leads to the first unit.
		p.chosenUnit = min(max(number, 1), result.Summary.Units)
		p.cardPage = max(p.chosenUnit-1, 0) / views.CardsPerPage
	}
	return p
}

func cutOf(query url.Values, inputs []string) views.Cut {
	var cut views.Cut
	if slices.Contains(inputs, query.Get("x")) {
		cut.X = query.Get("x")
	}
	if slices.Contains(inputs, query.Get("y")) {
		cut.Y = query.Get("y")
	}
	for _, text := range query["off"] {
		if number, err := strconv.Atoi(text); err == nil {
			cut.Off = append(cut.Off, number)
		}
	}
	return cut
}

// queryOf is the inverse of cutOf.
func queryOf(cut views.Cut) url.Values {
	query := url.Values{}
	if cut.X != "" {
		query.Set("x", cut.X)
	}
	if cut.Y != "" {
		query.Set("y", cut.Y)
	}
	for _, number := range cut.Off {
		query.Add("off", strconv.Itoa(number))
	}
	return query
}

func (p *Page) isOwners() bool { return p.reader == Owner }

func (p *Page) isPreview() bool { return p.reader == Previewer || p.reader == DataPreviewer }

// hasDataset reports whether this is the owner's page of a run whose table is in the workspace.
func (p *Page) hasDataset() bool { return p.Run != nil && p.Run.DatasetID != "" }

// canTrainOnEveryRow reports whether the run can be fitted again with the rows that it held out.
func (p *Page) canTrainOnEveryRow() bool {
	return p.hasDataset() && p.Summary.Metrics.Test != nil && !p.IsCrossValidated() && !p.Run.Adopted
}

// groupsWarning is for a file that has the labels and offsets of the model's groups. It is empty if the model has none.
func (p *Page) groupsWarning() string {
	if !p.HasModel() || p.Model.Groups == nil {
		return ""
	}
	return "Holds each value of " + p.Model.Groups.Column + ", and its offset."
}

// asReport returns the page as the print view and the HTML file have it.
func (p *Page) asReport() *Page {
	report := *p
	report.offline = true
	return &report
}

// tabPath leads to a tab, and keeps the slice that the user chose.
func (p *Page) tabPath(tab *views.Tab) string {
	cut := queryOf(p.Cut)
	if len(cut) == 0 {
		return p.base + "?tab=" + tab.Name
	}
	return p.base + "?" + cut.Encode() + "&tab=" + tab.Name
}

// unitPath leads to a unit's card in a tab.
func (p *Page) unitPath(tab *views.Tab, number int) string {
	anchor := "#" + unitID(number)
	if p.offline {
		return anchor
	}
	return p.tabPath(tab) + "&unit=" + strconv.Itoa(number) + anchor
}

func unitID(number int) string { return "unit-" + strconv.Itoa(number) }
