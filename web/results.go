package web

import "basislab/web/results"

func (s *server) withResult(by results.Reader, show func(*request, *results.Page) error) handler {
	return func(r *request) (err error) {
		p := &results.Page{Reader: by, Base: by.Path(r.id())}
		switch by {
		case results.Owner:
			p.Result, err = s.lab.Result(r.Context(), r.workspace, r.id())
		case results.Holder:
			p.Result, err = s.lab.Shared(r.Context(), r.id())
		case results.Visitor:
			p.Result, err = s.lab.TrialResult(r.Context(), r.workspace, r.id())
		default:
			p.Result, err = s.lab.Preview(r.Context(), r.workspace, r.id(), by == results.DataPreviewer)
		}
		if err != nil {
			return err
		}
		p.Query = r.URL.RawQuery
		p.ReadView(r.URL.Query())
		return show(r, p)
	}
}

func showResult(r *request, p *results.Page) error { return r.render(results.Document(p)) }

// showSlice redraws the plots that depend on the axes and the units switched off.
func showSlice(r *request, p *results.Page) error {
	slice, err := p.Slice(p.Cut)
	if err != nil {
		return err
	}
	return r.render(results.SlicePlots(p, slice, p.Tab))
}

func downloadModel(r *request, p *results.Page) error {
	r.send("application/json", p.Name+".model.json", p.File)
	return nil
}

func downloadReport(r *request, p *results.Page) error {
	p.Offline = true
	r.attach(htmlType, p.Name+".html")
	return r.render(results.File(p))
}

func showPrint(r *request, p *results.Page) error {
	p.Offline = true
	return r.render(results.PrintView(p))
}

func showReplay(r *request, p *results.Page) error {
	replay, err := p.Replay(p.Cut)
	if err != nil {
		return err
	}
	return r.render(results.ReplayPanel(replay))
}
