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
	const lifetime = 2 * time.Minute // That is long enough to look at the data check and start a fit.
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.expiry != nil {
		c.expiry.Stop()
	}
	c.dataset = dataset
	c.reading = reading
	c.table = t
	if t != nil {
		c.expiry = time.AfterFunc(lifetime, c.forget)
	}
}

func (c *tableCache) forget() { c.keep("", table.Options{}, nil) }

// find returns nil unless the table that is kept is this dataset's, under this reading.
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
	cached := l.tables.find(dataset, reading)
	if cached != nil {
		return cached, nil
	}
	file, err := l.file(ctx, w, dataset)
	if err != nil {
		return nil, err
	}
	t, err := readTable(ctx, bytes.NewReader(file), reading)
	if err != nil {
		return nil, err
	}
	l.tables.keep(dataset, reading, t)
	return t, nil
}

// file loads a dataset's bytes, within the context's lease.
func (l *Lab) file(ctx context.Context, w Workspace, dataset string) ([]byte, error) {
	const copies = 2 // The database's driver has a buffer of its own.
	size, err := l.store.DatasetSize(ctx, w, dataset)
	if err != nil {
		return nil, err
	}
	if err := memory.Reserve(ctx, copies*size); err != nil {
		return nil, err
	}
	return l.store.DatasetFile(ctx, w, dataset)
}

// readTable reads a table, within the context's lease.
func readTable(ctx context.Context, file io.Reader, reading table.Options) (*table.Table, error) {
	reader := table.Reader{Options: reading, Reserve: memory.Meter(ctx)}
	return reader.Read(ctx, file)
}
