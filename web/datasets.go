package web

import (
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/web/datacheck"
)

func (s *server) fitExample(r *request) error {
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	run, err := s.lab.FitExample(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	if run.Adopted {
		return r.redirect(auditPath(run))
	}
	return r.redirect("/runs/" + run.ID)
}

func (s *server) addDataset(r *request) error {
	if !s.mayUpload(r) {
		return lab.ErrNoInvitation
	}
	file, err := r.uploadedFile()
	if err != nil {
		return err
	}
	defer file.close()
	upload, err := s.lab.ReadUpload(r.Context(), file.name, file.content, file.reading)
	if err != nil {
		return err
	}
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	dataset, err := s.lab.AddDataset(r.Context(), r.workspace, upload)
	if err != nil {
		return err
	}
	return r.redirect("/datasets/" + dataset.ID)
}

// openDataCheck returns the form with the fields in the query string, or as the run that it names had them.
func (s *server) openDataCheck(r *request) (datacheck.Form, error) {
	query := r.URL.Query()
	if query.Has("run") {
		dataset, run, err := s.lab.DatasetOfRun(r.Context(), r.workspace, r.id(), query.Get("run"))
		if err != nil {
			return datacheck.Form{}, err
		}
		return datacheck.NewForm(dataset, datacheck.FieldsOf(run)), nil
	}
	dataset, err := s.lab.Dataset(r.Context(), r.workspace, r.id())
	if err != nil {
		return datacheck.Form{}, err
	}
	return datacheck.NewForm(dataset, query), nil
}

// showDataCheck does not wait for the search of a large table. That page asks showPlan for it.
func (s *server) showDataCheck(r *request) error {
	form, err := s.openDataCheck(r)
	if err != nil {
		return err
	}
	if !s.lab.PlanIsQuick(form.Dataset, form.SpecToPlan()) {
		return r.render(datacheck.Page(form.WithPlanToFollow(r.URL.Query())))
	}
	return r.render(datacheck.Page(s.withPlan(r, form)))
}

func (s *server) showPlan(r *request) error {
	form, err := s.openDataCheck(r)
	if err != nil {
		return err
	}
	return r.render(datacheck.Fields(s.withPlan(r, form)))
}

// withPlan adds what a fit would make of the form. A failure is shown within the form, whose controls can mend it.
func (s *server) withPlan(r *request, form datacheck.Form) datacheck.Form {
	plan, err := s.lab.Plan(r.Context(), r.workspace, form.Dataset, form.SpecToPlan())
	if err != nil {
		return form.WithPlanProblem(s.lab.Explain(err).Message)
	}
	return form.WithPlan(plan)
}

// applyDataCheck stores the types and the reading settings that the form has, and returns it over the table as read so.
func (s *server) applyDataCheck(r *request) (datacheck.Form, error) {
	if err := r.ParseForm(); err != nil {
		return datacheck.Form{}, message.Errorf("the form could not be read")
	}
	change, err := datacheck.ChangeOf(r.Form)
	if err != nil {
		return datacheck.Form{}, err
	}
	dataset, err := s.lab.ChangeDataset(r.Context(), r.workspace, r.id(), change)
	if err != nil {
		return datacheck.Form{}, err
	}
	return s.withPlan(r, datacheck.NewForm(dataset, r.Form)), nil
}

func (s *server) changeReading(r *request) error {
	form, err := s.applyDataCheck(r)
	if err != nil {
		return err
	}
	return r.render(datacheck.Fields(form))
}

func (s *server) submitRun(r *request) error {
	form, err := s.applyDataCheck(r)
	if err != nil {
		return err
	}
	spec, err := form.Spec()
	if err != nil {
		return err
	}
	run, err := s.lab.SubmitAsRead(r.Context(), r.workspace, form.Dataset, spec)
	if err != nil {
		return err
	}
	return r.redirect("/runs/" + run.ID)
}

func (s *server) renameDataset(r *request) error {
	change := lab.DatasetChange{Name: new(r.FormValue("name"))}
	if _, err := s.lab.ChangeDataset(r.Context(), r.workspace, r.id(), change); err != nil {
		return err
	}
	return r.redirect("/workspace")
}

func (s *server) deleteDataset(r *request) error {
	if err := s.lab.DeleteDataset(r.Context(), r.workspace, r.id()); err != nil {
		return err
	}
	return r.redirect("/workspace")
}
