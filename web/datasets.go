package web

import (
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/table"
)

// tableFile returns a form's file or pasted text, which the caller must close, and how to read it.
func (r *request) tableFile() (file io.ReadCloser, name string, reading table.Options, err error) {
	const inMemory = 1 << 20 // of a file. Go allows pasted text 10 MB more
	var header *multipart.FileHeader
	if err = r.ParseMultipartForm(inMemory); err == nil && r.Form.Has("pasted") {
		file, header = io.NopCloser(strings.NewReader(r.FormValue("pasted"))), &multipart.FileHeader{Filename: "pasted.txt"}
	} else if err == nil {
		file, header, err = r.FormFile("file")
	}
	if err != nil {
		return nil, "", reading, lab.BrokenUpload(err)
	}
	if reading, err = table.ParseOptions(r.Form); err != nil {
		_ = file.Close()
	}
	return file, header.Filename, reading, err
}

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

func (s *server) dataCheck(r *request) error {
	d, err := s.lab.Dataset(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.render(datasetPage(newFitForm(d, r.URL.Query())))
}

// changeReading stores the form's types and reading settings, and shows the table under them.
func (s *server) changeReading(r *request) error {
	d, err := s.applyReading(r)
	if err != nil {
		return err
	}
	return r.render(datasetForm(newFitForm(d, r.Form)))
}

func (s *server) applyReading(r *request) (lab.Dataset, error) {
	d, err := s.lab.Dataset(r.Context(), r.workspace, r.id())
	if err != nil {
		return d, err
	}
	if err := r.ParseForm(); err != nil {
		return d, table.Errorf("the form could not be read")
	}
	reading, err := table.ParseOptions(r.Form)
	if err != nil {
		return d, err
	}
	var change lab.DatasetChange
	if !reflect.DeepEqual(reading, d.Reading) {
		change.Reading = &reading
	}
	for _, c := range d.Profile.Columns { // only what the user changed, so the rest still follows the file
		if chosen := table.Type(r.Form.Get(typeField(c))); chosen != "" && chosen != shownType(c) {
			if change.Types == nil {
				change.Types = map[string]table.Type{}
			}
			change.Types[c.Name] = chosen
		}
	}
	return s.lab.ChangeDataset(r.Context(), r.workspace, d.ID, change)
}

func (s *server) submit(r *request) error {
	d, err := s.applyReading(r)
	if err != nil {
		return err
	}
	spec, err := newFitForm(d, r.Form).spec()
	if err != nil {
		return err
	}
	run, err := s.lab.Submit(r.Context(), r.workspace, d.ID, spec)
	return r.redirect("/runs/"+run.ID, err)
}

func typeField(c views.ColumnProfile) string { return "type:" + c.Name }

func shownType(c views.ColumnProfile) table.Type {
	if c.Ignored != "" {
		return experiments.Ignore
	}
	return c.Type
}

// fitForm is the data check, with what was typed into it so far.
type fitForm struct {
	lab.Dataset
	typed  url.Values
	target views.ColumnProfile
	recipe *fit.Recipe
	// split is the chosen split column, or empty for a random holdout.
	split string
}

func newFitForm(d lab.Dataset, typed url.Values) fitForm {
	columns := d.Profile.Columns
	f := fitForm{Dataset: d, typed: typed, target: columns[len(columns)-1], recipe: fit.Recipes[0]}
	for _, c := range columns {
		if c.Ignored == "" && c.Type != table.Date {
			f.target = c
		}
		if c.Split && len(c.Bins) == 2 && (typed.Get("split") == c.Name || !typed.Has("split")) {
			f.split = c.Name
		}
	}
	if at := slices.IndexFunc(columns, func(c views.ColumnProfile) bool { return c.Name == typed.Get("target") }); at >= 0 {
		f.target = columns[at]
	}
	if recipe, err := fit.Find(typed.Get("model")); err == nil {
		f.recipe = recipe
	}
	return f
}

func (f fitForm) path() string { return "/datasets/" + f.ID }

// value returns what was typed into a field, or its default.
func (f fitForm) value(field string, otherwise any) string {
	return cmp.Or(strings.TrimSpace(f.typed.Get(field)), fmt.Sprint(otherwise))
}

func settingField(s fit.Setting) string { return "setting:" + s.Name }

const defaultHoldoutPercent = 100 * experiments.DefaultHoldout

func (f fitForm) spec() (spec experiments.Spec, err error) {
	spec = experiments.Spec{Target: f.typed.Get("target"), Model: f.typed.Get("model"), SplitColumn: f.split, Settings: fit.Settings{}}
	for _, s := range f.recipe.Settings {
		spec.Settings[s.Name] = f.typed.Get(settingField(s))
	}
	if spec.Seed, err = strconv.ParseUint(f.value("seed", 0), 10, 64); err != nil {
		return spec, table.Errorf("the seed must be a whole number, 0 or more")
	}
	if f.split == "" {
		percent, err := strconv.ParseFloat(f.value("holdout", defaultHoldoutPercent), 64)
		if err != nil || !(percent >= 0 && percent <= 90) {
			return spec, table.Errorf("the rows held out must be a percentage from 0 to 90")
		}
		spec.Holdout = new(percent / 100)
	}
	return spec, nil
}
