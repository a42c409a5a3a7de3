package web

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/dense"
)

// reader is a way to reach a result, as the path to it.
type reader string

const (
	owner         reader = "/runs/{id}"
	previewer     reader = "/runs/{id}/preview"
	dataPreviewer reader = "/runs/{id}/preview-with-data"
	holder        reader = "/s/{id}"
	visitor       reader = "/trials/{id}"
)

func (r reader) pattern() string       { return string(r) }
func (r reader) path(id string) string { return strings.Replace(string(r), "{id}", id, 1) }

// resultPage is a result, and the view of it that the query string chooses.
type resultPage struct {
	*lab.Result
	reader reader
	base   string
	// run and dataName are set for the owner alone.
	run      *lab.Run
	dataName string
	// offline marks a report, which has every tab and asks the server nothing.
	offline bool

	query, tab string
	unit, page int
	cut        views.Cut
}

func (s *server) withResult(by reader, show func(*request, *resultPage) error) handler {
	return func(r *request) (err error) {
		p := &resultPage{reader: by, base: by.path(r.id())}
		switch by {
		case owner:
			p.Result, err = s.lab.Result(r.Context(), r.workspace, r.id())
		case holder:
			p.Result, err = s.lab.Shared(r.Context(), r.id())
		case visitor:
			p.Result, err = s.lab.TrialResult(r.Context(), r.workspace, r.id())
		default:
			p.Result, err = s.lab.Preview(r.Context(), r.workspace, r.id(), by == dataPreviewer)
		}
		if err != nil {
			return err
		}
		p.query = r.URL.RawQuery
		p.readView(r.URL.Query())
		return show(r, p)
	}
}

// readView takes what it can of a query string, so that an edited link still opens.
func (p *resultPage) readView(query url.Values) {
	if p.tab = query.Get("tab"); !slices.Contains(p.tabs(), p.tab) {
		p.tab = "fit"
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
	p.cut = views.Cut{X: input("x"), Y: input("y")}
	for _, text := range query["off"] {
		if number, err := strconv.Atoi(text); err == nil {
			p.cut.Off = append(p.cut.Off, number)
		}
	}
}

func (p *resultPage) tabs() []string {
	tabs := []string{"fit", "units", "regions"}
	if p.reader == owner || p.HasSigmoids() {
		tabs = append(tabs, "equivalence")
	}
	if p.reader == owner {
		tabs = append(tabs, "predict")
	}
	return append(tabs, "export")
}

// tabPath leads to a tab, and keeps the slice that the user chose.
func (p *resultPage) tabPath(tab string) string {
	slice := url.Values{}
	if p.cut.X != "" {
		slice.Set("x", p.cut.X)
	}
	if p.cut.Y != "" {
		slice.Set("y", p.cut.Y)
	}
	for _, number := range p.cut.Off {
		slice.Add("off", strconv.Itoa(number))
	}
	if len(slice) == 0 {
		return p.base + "?tab=" + tab
	}
	return p.base + "?" + slice.Encode() + "&tab=" + tab
}

func (p *resultPage) unitPath(tab string, number int) string {
	anchor := "#unit-" + strconv.Itoa(number)
	if p.offline {
		return anchor
	}
	return p.tabPath(tab) + "&unit=" + strconv.Itoa(number) + anchor
}

// pages lists the pages of unit cards.
func (p *resultPage) pages() []int {
	return dense.Indices((p.Summary.Units + views.CardsPerPage - 1) / views.CardsPerPage)
}

// sized reports whether the owner can ask for another number of units.
func (p *resultPage) sized() bool {
	return p.run != nil && !p.run.Adopted && p.run.Spec.Settings["units"] != nil
}

func showResult(r *request, p *resultPage) error { return r.render(resultDocument(p)) }

// showSlice redraws the plots that depend on the axes and the units switched off.
func showSlice(r *request, p *resultPage) error {
	slice, err := p.Slice(p.cut)
	if err != nil {
		return err
	}
	return r.render(slicePlots(p, slice, p.tab))
}

func downloadModel(r *request, p *resultPage) error {
	r.send("application/json", p.Name+".model.json", p.File)
	return nil
}

func downloadReport(r *request, p *resultPage) error {
	p.offline = true
	r.attach(htmlType, p.Name+".html")
	return r.render(reportDocument(p))
}

func showPrint(r *request, p *resultPage) error {
	p.offline = true
	return r.render(printDocument(p))
}

func showReplay(r *request, p *resultPage) error {
	replay, err := p.Replay(p.cut)
	if err != nil {
		return err
	}
	return r.render(replayPanel(replay))
}

// listNumbers writes "1, 4, 5".
func listNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return strings.Join(texts, ", ")
}
