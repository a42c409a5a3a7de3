package lab

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"unicode"

	"basislab/experiments/views/profile"
	"basislab/internal/memory"
	"basislab/internal/message"
	"basislab/internal/store"
	"basislab/models/table"
	"basislab/models/table/limits"
)

// Upload is a table that is not yet stored.
type Upload struct {
	dataset Dataset
	file    []byte
	table   *table.Table
}

// ReadUpload reads and checks a file. It stores nothing, so a bad file leaves nothing behind.
func (l *Lab) ReadUpload(ctx context.Context, name string, from io.Reader, reading table.Options) (*Upload, error) {
	file, charge := new(bytes.Buffer), memory.Meter(ctx)
	for {
		const step = 1 << 20
		n, err := io.CopyN(file, from, step)
		if file.Len() > limits.MaxFileBytes {
			return nil, ErrTooLarge
		}
		if refused := charge(3 * int(n)); refused != nil { // the buffer, and the driver's copies of it
			return nil, refused
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	t, err := l.read(ctx, bytes.NewReader(file.Bytes()), reading)
	if err != nil {
		return nil, err
	}
	return &Upload{newDataset(name, t, reading), file.Bytes(), t}, nil
}

func newDataset(name string, t *table.Table, reading table.Options) Dataset {
	d := Dataset{Reading: reading, Types: map[string]table.Type{}, Profile: profile.NewProfile(t, nil)}
	d.Name, d.Rows = cmp.Or(tidyName(name), "table"), t.Rows()
	return d
}

// AddDataset stores an upload.
func (l *Lab) AddDataset(ctx context.Context, w Workspace, u *Upload) (Dataset, error) {
	id, err := l.addDataset(ctx, l.store.Queries, w, u.dataset, u.file)
	if err != nil {
		return Dataset{}, err
	}
	l.tables.keep(id, u.dataset.Reading, u.table)
	return l.Dataset(ctx, w, id)
}

func (l *Lab) addDataset(ctx context.Context, q store.Queries, w Workspace, d Dataset, file []byte) (string, error) {
	if _, err := l.admit(ctx, q, w, len(file), 0); err != nil {
		return "", err
	}
	return q.AddDataset(ctx, w, d, file)
}

// Dataset returns a dataset.
func (l *Lab) Dataset(ctx context.Context, w Workspace, id string) (Dataset, error) {
	return l.store.Dataset(ctx, w, id)
}

// Datasets lists a workspace's datasets.
func (l *Lab) Datasets(ctx context.Context, w Workspace, page Page) (List[DatasetEntry], error) {
	datasets, err := l.store.Datasets(ctx, w, withOneMore(page))
	return newList(datasets, page, func(d DatasetEntry) string { return d.ID }), err
}

// DeleteDataset deletes a dataset with its runs and their links. A fit in
// progress stops at its next heartbeat.
func (l *Lab) DeleteDataset(ctx context.Context, w Workspace, id string) error {
	defer l.tables.forget()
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
		return "", message.Errorf("a name has 1 to %d characters", maxNameLength)
	}
	return tidyName(name), nil
}
