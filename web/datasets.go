package web

import (
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/web/datacheck"
)

func (s *server) upload(r *request) error {
	if !s.mayUpload(r) {
		return lab.ErrNoInvitation
	}
	file, name, reading, err := r.tableFile()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	upload, err := s.lab.ReadUpload(r.Context(), name, file, reading)
	if err == nil {
		err = s.needWorkspace(r)
	}
	if err != nil {
		return err
	}
	d, err := s.lab.AddDataset(r.Context(), r.workspace, upload)
	return r.redirect("/datasets/"+d.ID, err)
}

func (s *server) fitExample(r *request) error {
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	run, err := s.lab.FitExample(r.Context(), r.workspace, r.id())
	return r.redirect("/runs/"+run.ID, err)
}

func (s *server) datasetFile(r *request) error {
	name, file, err := s.lab.DatasetFile(r.Context(), r.workspace, r.id())
	if err == nil {
		r.send("application/octet-stream", name, file)
	}
	return err
}

// dataCheck opens the form with the fields in the query string, or as the run that it names had them.
func (s *server) dataCheck(r *request) error {
	query := r.URL.Query()
	if query.Has("run") {
		d, run, err := s.lab.DatasetOfRun(r.Context(), r.workspace, r.id(), query.Get("run"))
		if err != nil {
			return err
		}
		return r.render(datacheck.Page(datacheck.NewForm(d, datacheck.FieldsOf(run.Spec))))
	}
	d, err := s.lab.Dataset(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.render(datacheck.Page(datacheck.NewForm(d, query)))
}

// changeReading stores the form's types and reading settings, and shows the table under them.
func (s *server) changeReading(r *request) error {
	d, err := s.applyReading(r)
	if err != nil {
		return err
	}
	return r.render(datacheck.Fields(datacheck.NewForm(d, r.Form)))
}

// applyReading stores the types and the reading settings that the data check's form has.
func (s *server) applyReading(r *request) (lab.Dataset, error) {
	if err := r.ParseForm(); err != nil {
		return lab.Dataset{}, message.Errorf("the form could not be read")
	}
	change, err := datacheck.ChangeOf(r.Form)
	if err != nil {
		return lab.Dataset{}, err
	}
	return s.lab.ChangeDataset(r.Context(), r.workspace, r.id(), change)
}

func (s *server) submit(r *request) error {
	d, err := s.applyReading(r)
	if err != nil {
		return err
	}
	spec, err := datacheck.NewForm(d, r.Form).Spec()
	if err != nil {
		return err
	}
	run, err := s.lab.SubmitAsRead(r.Context(), r.workspace, d, spec)
	return r.redirect("/runs/"+run.ID, err)
}
