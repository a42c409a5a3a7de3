package lab

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"sync"
	"time"

	"basislab/internal/memory"
	"basislab/models/table"
)

// tableCache keeps the latest table for a short while, since an upload, its
// data check and its fit would each read the same file.
type tableCache struct {
	mutex   sync.Mutex
	dataset string
	reading table.Options
	table   *table.Table
	expiry  *time.Timer
}

func (c *tableCache) keep(dataset string, reading table.Options, t *table.Table) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.expiry != nil {
		c.expiry.Stop()
	}
	if c.dataset, c.reading, c.table = dataset, reading, t; t != nil {
		c.expiry = time.AfterFunc(2*time.Minute, c.forget)
	}
}

func (c *tableCache) forget() { c.keep("", table.Options{}, nil) }

func (c *tableCache) find(dataset string, reading table.Options) *table.Table {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.dataset == dataset && reflect.DeepEqual(c.reading, reading) {
		return c.table
	}
	return nil
}

// table reads a dataset that the caller has found to be the workspace's.
func (l *Lab) table(ctx context.Context, w Workspace, dataset string, reading table.Options) (*table.Table, error) {
	if t := l.tables.find(dataset, reading); t != nil {
		return t, nil
	}
	file, err := l.file(ctx, w, dataset)
	if err != nil {
		return nil, err
	}
	t, err := l.read(ctx, bytes.NewReader(file), reading)
	if err == nil {
		l.tables.keep(dataset, reading, t)
	}
	return t, err
}

// file loads a dataset's bytes, within the context's lease.
func (l *Lab) file(ctx context.Context, w Workspace, dataset string) ([]byte, error) {
	size, err := l.store.DatasetSize(ctx, w, dataset)
	if err == nil {
		err = memory.Reserve(ctx, 2*size) // the driver's buffer too
	}
	if err != nil {
		return nil, err
	}
	return l.store.DatasetFile(ctx, w, dataset)
}

// read reads a table, within the context's lease.
func (l *Lab) read(ctx context.Context, file io.Reader, reading table.Options) (*table.Table, error) {
	return table.Reader{Options: reading, Reserve: memory.Meter(ctx)}.Read(ctx, file)
}
