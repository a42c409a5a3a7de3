package results

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/dense"
)

// Reader is a way to reach a result, as the path to it.
type Reader string

const (
	Owner         Reader = "/runs/{id}"
	Previewer     Reader = "/runs/{id}/preview"
	DataPreviewer Reader = "/runs/{id}/preview-with-data"
	Holder        Reader = "/s/{id}"
	Visitor       Reader = "/trials/{id}"
)

func (r Reader) Pattern() string       { return string(r) }
func (r Reader) Path(id string) string { return strings.Replace(string(r), "{id}", id, 1) }

// Page is a result, and the view of it that the query string chooses.
type Page struct {
	*lab.Result
	Reader Reader
	Base   string
	// run and dataName are set for the owner alone.
	Run      *lab.Run
	DataName string
	// offline marks a report, which has every tab and asks the server nothing.
	Offline bool

	Query, Tab string
	unit, page int
	Cut        views.Cut
}

// readView takes what it can of a query string, so that an edited link still opens.
func (p *Page) ReadView(query url.Values) {
	if p.Tab = query.Get("tab"); !slices.Contains(p.tabs(), p.Tab) {
		p.Tab = "fit"
	}
	p.unit, _ = strconv.Atoi(query.Get("unit"))
	p.unit = min(max(p.unit, 1), p.Summary.Units)
	if p.page = max(p.unit-1, 0) / views.CardsPerPage; !query.Has("unit") {
		p.unit = 0
	}
	input := func(field string) string {
		if name := query.Get(field); slices.Contains(p.Summary.Inputs, name) {
			return name
		}
		return ""
	}
	p.Cut = views.Cut{X: input("x"), Y: input("y")}
	for _, text := range query["off"] {
		if number, err := strconv.Atoi(text); err == nil {
			p.Cut.Off = append(p.Cut.Off, number)
		}
	}
}

func (p *Page) tabs() []string {
	tabs := []string{"fit", "units", "regions"}
	if p.Reader == Owner || p.HasSigmoids() {
		tabs = append(tabs, "equivalence")
	}
	if p.Reader == Owner {
		tabs = append(tabs, "predict")
	}
	return append(tabs, "export")
}

// tabPath leads to a tab, and keeps the slice that the user chose.
func (p *Page) tabPath(tab string) string {
	slice := url.Values{}
	if p.Cut.X != "" {
		slice.Set("x", p.Cut.X)
	}
	if p.Cut.Y != "" {
		slice.Set("y", p.Cut.Y)
	}
	for _, number := range p.Cut.Off {
		slice.Add("off", strconv.Itoa(number))
	}
	if len(slice) == 0 {
		return p.Base + "?tab=" + tab
	}
	return p.Base + "?" + slice.Encode() + "&tab=" + tab
}

func (p *Page) unitPath(tab string, number int) string {
	anchor := "#unit-" + strconv.Itoa(number)
	if p.Offline {
		return anchor
	}
	return p.tabPath(tab) + "&unit=" + strconv.Itoa(number) + anchor
}

// pages lists the pages of unit cards.
func (p *Page) pages() []int {
	return dense.Indices((p.Summary.Units + views.CardsPerPage - 1) / views.CardsPerPage)
}

// sized reports whether the owner can ask for another number of units.
func (p *Page) sized() bool {
	return p.Run != nil && !p.Run.Adopted && p.Run.Spec.Settings["units"] != nil
}

// listNumbers writes "1, 4, 5".
func listNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return strings.Join(texts, ", ")
}
