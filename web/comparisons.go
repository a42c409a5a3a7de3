package web

import (
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/internal/message"
)

func (s *server) compare(r *request) error {
	d, err := s.applyReading(r)
	if err != nil {
		return err
	}
	plan, err := newFitForm(d, r.Form).comparison()
	if err != nil {
		return err
	}
	study, err := s.lab.Compare(r.Context(), r.workspace, d.ID, plan)
	return r.redirect("/studies/"+study.ID, err)
}

// defaultSeeds is how many splits the form offers to compare on.
const defaultSeeds = 5

func (f fitForm) comparison() (plan experiments.Comparison, err error) {
	if plan.Spec, err = f.spec(); err != nil {
		return plan, err
	}
	plan.Models, plan.Settings = f.typed["models"], nil
	whole := func(text string) int {
		number, fault := strconv.Atoi(text)
		if fault != nil && err == nil {
			err = message.Errorf("sizes, seeds, folds and starts are whole numbers, not %s", message.Quote(text))
		}
		return number
	}
	plan.Seeds, plan.Folds = whole(f.value("seeds", defaultSeeds)), whole(f.value("folds", 0))
	starts := whole(f.value("starts", 1))
	for text := range strings.FieldsSeq(strings.ReplaceAll(f.typed.Get("sizes"), ",", " ")) {
		plan.Sizes = append(plan.Sizes, whole(text))
	}
	if plan.Folds != 0 {
		plan.SplitColumn, plan.Holdout = "", nil
	}
	if starts != 1 {
		plan.Spec = plan.With("starts", starts)
	}
	return plan, err
}

func (s *server) compareRuns(r *request) error {
	if err := r.ParseForm(); err != nil {
		return err
	}
	study, err := s.lab.CompareRuns(r.Context(), r.workspace, r.Form["run"])
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) shareComparison(r *request) error {
	study, err := s.lab.ShareComparison(r.Context(), r.workspace, r.id(), r.FormValue("revoke") == "")
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) sharedComparison(r *request) error {
	report, err := s.lab.SharedComparison(r.Context(), r.id(), r.URL.Query().Get("along"))
	if err != nil {
		return err
	}
	return r.render(comparisonPage(report))
}

func showPlayground(r *request) error { return r.render(playgroundPage(r.URL.Query())) }
