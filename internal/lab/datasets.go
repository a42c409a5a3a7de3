package lab

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"basislab/experiments/views/profile"
	"basislab/internal/memory"
	"basislab/internal/names"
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
	file, err := readFile(ctx, from)
	if err != nil {
		return nil, err
	}
	t, err := readTable(ctx, bytes.NewReader(file), reading)
	if err != nil {
		return nil, err
	}
	return &Upload{dataset: newDataset(name, t, reading), file: file, table: t}, nil
}

// readFile takes an upload into memory step by step, within the context's lease and the limit on a file's size.
func readFile(ctx context.Context, from io.Reader) ([]byte, error) {
	const copies = 3 // The database's driver will copy the buffer twice.
	var file bytes.Buffer
	reserve := memory.Meter(ctx)
	for {
		n, readErr := io.CopyN(&file, from, megabyte)
		if file.Len() > limits.MaxFileBytes {
			return nil, ErrTooLarge
		}
		if err := reserve(copies * int(n)); err != nil {
			return nil, err
		}
		if errors.Is(readErr, io.EOF) {
			return file.Bytes(), nil
		}
		if readErr != nil {
			return nil, readErr
		}
	}
}

func newDataset(name string, t *table.Table, reading table.Options) Dataset {
	d := Dataset{Reading: reading, Types: map[string]table.Type{}, Profile: profile.NewProfile(t, nil)}
	d.Name = cmp.Or(names.Tidy(name), "table")
	d.Rows = t.Rows()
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

// DatasetFile returns a dataset's file as it was uploaded, and a name for it.
func (l *Lab) DatasetFile(ctx context.Context, w Workspace, id string) (name string, file []byte, err error) {
	name, err = l.DatasetFileName(ctx, w, id)
	if err != nil {
		return "", nil, err
	}
	file, err = l.file(ctx, w, id)
	return name, file, err
}

// DatasetFileName returns a dataset's name, with an extension that suits its file if it has none that does.
func (l *Lab) DatasetFileName(ctx context.Context, w Workspace, id string) (string, error) {
	d, err := l.store.Dataset(ctx, w, id)
	if err != nil {
		return "", err
	}
	start, err := l.store.DatasetFileStart(ctx, w, id, names.FileStartBytes)
	if err != nil {
		return "", err
	}
	return names.ForDownload(d.Name, string(start), d.Profile.ReadAs.Delimiter), nil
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
