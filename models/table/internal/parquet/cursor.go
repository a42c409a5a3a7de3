package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// valueCursor reads one column's values in order, a page at a time.
type valueCursor struct {
	groups []parquet.RowGroup // those not yet begun
	leaf   int
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	buffer [32]parquet.Value
	unread []parquet.Value
}

// next returns a value that is valid until the next call.
func (c *valueCursor) next() (parquet.Value, error) {
	for len(c.unread) == 0 {
		if err := c.advance(); err != nil {
			return parquet.Value{}, err
		}
	}
	value := c.unread[0]
	c.unread = c.unread[1:]
	return value, nil
}

// advance takes one step towards more values: within the page, to the next page, or to the next row group.
func (c *valueCursor) advance() error {
	switch {
	case c.page != nil:
		return c.readValues()
	case c.pages != nil:
		return c.readPage()
	case len(c.groups) == 0:
		return errors.New("a column has fewer values than the file has rows")
	}
	if c.groups[0].NumRows() > 0 {
		c.pages = c.groups[0].ColumnChunks()[c.leaf].Pages()
	}
	c.groups = c.groups[1:]
	return nil
}

func (c *valueCursor) readValues() error {
	n, err := c.values.ReadValues(c.buffer[:])
	c.unread = c.buffer[:n]
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if n == 0 {
		parquet.Release(c.page)
		c.page = nil
	}
	return nil
}

func (c *valueCursor) readPage() error {
	page, err := c.pages.ReadPage()
	if errors.Is(err, io.EOF) {
		finished := c.pages
		c.pages = nil
		return finished.Close()
	}
	if err != nil {
		return err
	}
	c.page = page
	c.values = page.Values()
	return nil
}
