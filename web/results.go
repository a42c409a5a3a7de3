package web

import (
	"basislab/internal/lab"
	"basislab/web/results"
)

// resultHandler answers a request about a result that has been opened.
type resultHandler func(*request, *results.Page) error

// withResult opens a result as one of its readers may see it, and hands it on.
func (s *server) withResult(reader results.Reader, next resultHandler) handler {
	return func(r *request) error {
		page, err := s.resultPage(r, reader)
		if err != nil {
			return err
		}
		return next(r, page)
	}
}

// withModel is withResult for what a captured block lacks.
func (s *server) withModel(reader results.Reader, next resultHandler) handler {
	return s.withResult(reader, func(r *request, page *results.Page) error {
		if err := page.NeedModel(); err != nil {
			return err
		}
		return next(r, page)
	})
}

func (s *server) resultPage(r *request, reader results.Reader) (*results.Page, error) {
	result, err := s.openResult(r, reader)
	if err != nil {
		return nil, err
	}
	return results.NewPage(result, reader, r.id(), r.URL), nil
}

func (s *server) openResult(r *request, reader results.Reader) (*lab.Result, error) {
	switch reader {
	case results.Owner:
		return s.lab.Result(r.Context(), r.workspace, r.id())
	case results.Holder:
		return s.lab.Shared(r.Context(), r.id())
	case results.Visitor:
		return s.lab.TrialResult(r.Context(), r.workspace, r.id())
	}
	includeData := reader == results.DataPreviewer
	return s.lab.Preview(r.Context(), r.workspace, r.id(), includeData)
}

func showResult(r *request, page *results.Page) error { return r.render(results.Document(page)) }

func showPrintView(r *request, page *results.Page) error { return r.render(results.PrintView(page)) }

// showAuditUnits redraws the units that the Equivalence tab's filter chooses.
func showAuditUnits(r *request, page *results.Page) error { return r.render(results.AuditUnits(page)) }

// showSlice redraws the plots that depend on the axes and the units switched off.
func showSlice(r *request, page *results.Page) error {
	slice, err := page.Slice(page.Cut)
	if err != nil {
		return err
	}
	return r.render(results.SlicePlots(page, slice))
}

func showReplay(r *request, page *results.Page) error {
	replay, err := page.Replay(page.Cut)
	if err != nil {
		return err
	}
	return r.render(results.Replay(replay))
}
