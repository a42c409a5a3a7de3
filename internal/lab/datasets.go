package lab

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"strings"
	"unicode"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/models/table"
)

// MaxUploadBytes is the largest request body: a file, and a little for its form.
const MaxUploadBytes = table.MaxFileBytes + 1<<20

// Upload is a table that is not yet stored.
type Upload struct {
	dataset Dataset
	file    []byte
	table   *table.Table
}

// ReadUpload reads and checks a file. It stores nothing, so a bad file leaves nothing behind.
func ReadUpload(name string, from io.Reader, reading table.Options) (*Upload, error) {
	file, err := io.ReadAll(io.LimitReader(from, table.MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(file) > table.MaxFileBytes {
		return nil, ErrTooLarge
	}
	t, err := table.Read(bytes.NewReader(file), reading)
	if err != nil {
		return nil, err
	}
	u := &Upload{Dataset{Reading: reading, Types: map[string]table.Type{}, Profile: views.NewProfile(t, nil)}, file, t}
	u.dataset.Name, u.dataset.Rows = cmp.Or(tidyName(name), "table"), t.Rows()
	return u, nil
}

// AddDataset stores an upload.
func (l *Lab) AddDataset(ctx context.Context, w Workspace, u *Upload) (Dataset, error) {
	id, err := l.store.AddDataset(ctx, w, u.dataset, u.file)
	if err != nil {
		return Dataset{}, err
	}
	l.tables.keep(id, u.dataset.Reading, u.table)
	return l.Dataset(ctx, w, id)
}

// Dataset returns a dataset.
func (l *Lab) Dataset(ctx context.Context, w Workspace, id string) (Dataset, error) {
	return l.store.Dataset(ctx, w, id)
}

// DatasetFile returns a dataset's name, and its file as it was uploaded.
func (l *Lab) DatasetFile(ctx context.Context, w Workspace, id string) (name string, file []byte, err error) {
	d, err := l.store.Dataset(ctx, w, id)
	if err == nil {
		file, err = l.store.DatasetFile(ctx, w, id)
	}
	return d.Name, file, err
}

// Datasets lists a workspace's datasets.
func (l *Lab) Datasets(ctx context.Context, w Workspace, page Page) (List[DatasetEntry], error) {
	return paged(page, func(d DatasetEntry) string { return d.ID }, func(p Page) ([]DatasetEntry, error) { return l.store.Datasets(ctx, w, p) })
}

// DatasetChange holds what is to change; the rest stays. Earlier runs keep the
// reading that they were made with.
type DatasetChange struct {
	Name    *string               `json:"name,omitempty"`
	Reading *table.Options        `json:"reading,omitempty" doc:"Replaces the settings for reading the file."`
	Types   map[string]table.Type `json:"types,omitempty" doc:"By column name: number, date, category or ignore."`
}

// ChangeDataset renames a dataset or changes how it is read: wholly, or not at all.
func (l *Lab) ChangeDataset(ctx context.Context, w Workspace, id string, change DatasetChange) (Dataset, error) {
	d, err := l.store.Dataset(ctx, w, id)
	if err == nil && change.Name != nil {
		d.Name, err = checkName(*change.Name)
	}
	if err == nil && (change.Reading != nil || change.Types != nil) {
		err = l.reread(ctx, w, &d, change)
	}
	if err != nil {
		return Dataset{}, err
	}
	return d, l.store.UpdateDataset(ctx, w, d)
}

func (l *Lab) reread(ctx context.Context, w Workspace, d *Dataset, change DatasetChange) error {
	if err := experiments.CheckTypes(change.Types); err != nil {
		return err
	}
	if change.Reading != nil {
		d.Reading = *change.Reading
	}
	t, err := l.table(ctx, w, d.ID, d.Reading)
	if err != nil {
		return err
	}
	maps.DeleteFunc(d.Types, func(name string, _ table.Type) bool { return t.Find(name) == nil }) // the header may have moved
	for name, as := range change.Types {
		column, err := t.Require(name)
		if err != nil {
			return err
		}
		d.Types[column.Name] = as
	}
	d.Rows, d.Profile = t.Rows(), views.NewProfile(t, d.Types)
	return nil
}

// DeleteDataset deletes a dataset with its runs and their links. A fit in
// progress stops at its next heartbeat.
func (l *Lab) DeleteDataset(ctx context.Context, w Workspace, id string) error {
	return l.store.DeleteDataset(ctx, w, id)
}

const maxNameLength = 200

// tidyName makes any text fit to be a name.
func tidyName(name string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(name, "\ufffd"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), maxNameLength)])
}

func checkName(name string) (string, error) {
	if tidyName(name) == "" || len([]rune(name)) > maxNameLength {
		return "", table.Errorf("a name has 1 to %d characters", maxNameLength)
	}
	return tidyName(name), nil
}
