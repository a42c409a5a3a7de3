package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"basislab/internal/message"
)

// parquetField is a top-level field of the schema.
type parquetField struct {
	// leaf is its place among a row group's chunks, or −1 for a list or a record, which is not read.
	leaf  int
	write func(parquet.Value) string
}

// openParquet measures the table from the file's index and its pages' headers, and refuses too large a one before it reads a row.
func (job *reading) openParquet(whole []byte) (*source, error) {
	if err := job.checkFooter(whole); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(whole), int64(len(whole)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	fields, columns := parquetColumns(file)
	rows, err := countParquetRows(file, len(fields))
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(fields, func(field parquetField) bool { return field.leaf >= 0 }) {
		return nil, message.Errorf("column %s holds lists or records; a table has one value in each cell", message.Quote(columns[0].name))
	}
	if err := job.checkPages(whole, file.Metadata(), fields); err != nil {
		return nil, err
	}
	if err := job.measureParquetText(file, fields, columns, rows); err != nil {
		return nil, err
	}
	cursors := make([]valueCursor, len(fields))
	for i, field := range fields {
		cursors[i] = valueCursor{groups: file.RowGroups(), leaf: field.leaf}
	}
	cells := make([]string, len(fields))
	line := 0
	next := func() (record, error) {
		if line == rows {
			return record{}, io.EOF
		}
		line++
		for i, field := range fields {
			if field.leaf < 0 {
				continue
			}
			value, err := cursors[i].next()
			if err != nil {
				return record{}, err
			}
			cells[i] = ""
			if !value.IsNull() {
				cells[i] = field.write(value)
			}
		}
		return record{cells: cells, line: line}, nil
	}
	return &source{next: next, columns: columns}, nil
}

func countParquetRows(file *parquet.File, columns int) (int, error) {
	rows := 0
	for _, group := range file.Metadata().RowGroups {
		if group.NumRows < 0 {
			return 0, errors.New("a row group has a negative number of rows")
		}
		rows += int(min(group.NumRows, MaxRows+1))
	}
	switch {
	case columns == 0:
		return 0, message.Errorf("the file is empty")
	case columns > MaxColumns:
		return 0, errTooManyColumns(columns)
	case rows > MaxRows:
		return 0, errTooManyRows
	case rows*columns > MaxCells:
		return 0, errTooManyCells
	}
	return rows, nil
}

// schemaLeaves returns the schema's elements that hold values, in the order of a row group's chunks.
func schemaLeaves(metadata *format.FileMetaData) []format.SchemaElement {
	isGroup := func(element format.SchemaElement) bool { return !element.Type.Valid }
	return slices.DeleteFunc(slices.Clone(metadata.Schema[1:]), isGroup)
}

// parquetColumns returns how to read each top-level field, and what the file declares of it.
func parquetColumns(file *parquet.File) ([]parquetField, []declaration) {
	leaves := schemaLeaves(file.Metadata())
	frame := readPandasFrame(file)
	var fields []parquetField
	var columns []declaration
	for _, column := range file.Root().Columns() {
		field := parquetField{leaf: -1}
		declared := declaration{as: Category, unusable: "it holds lists or records, and a table has one value in each cell"}
		if column.Leaf() && !column.Repeated() {
			field.leaf = column.Index()
			declared, field.write = parquetType(column.Type(), leaves[field.leaf])
		}
		declared.name = column.Name()
		frame.declare(&declared)
		fields = append(fields, field)
		columns = append(columns, declared)
	}
	return fields, columns
}

// pandasFrame is what pandas records of a DataFrame, as its developer's guide has it under "Storing pandas DataFrame objects".
type pandasFrame struct {
	// IndexColumns holds a name for each index that is stored as a column, and an object for a range.
	IndexColumns []any `json:"index_columns"`
	Columns      []struct {
		FieldName  string `json:"field_name"`
		PandasType string `json:"pandas_type"`
	} `json:"columns"`
}

// readPandasFrame returns an empty frame for a file that another program wrote.
func readPandasFrame(file *parquet.File) pandasFrame {
	const mostBytes = 2000 * MaxColumns // pandas writes about 150 for each
	var frame pandasFrame
	metadata, _ := file.Lookup("pandas")
	if len(metadata) > mostBytes || json.Unmarshal([]byte(metadata), &frame) != nil {
		return pandasFrame{}
	}
	return frame
}

func (f pandasFrame) declare(column *declaration) {
	if slices.Contains(f.IndexColumns, any(column.name)) {
		column.unusable = "it is the index of the DataFrame"
	}
	for _, c := range f.Columns {
		if c.FieldName == column.name && c.PandasType == "categorical" && column.as != Date {
			column.as = Category
		}
	}
}

// measureParquetText adds up the strings, one of which a dictionary can put in every row at no cost to the file.
func (job *reading) measureParquetText(file *parquet.File, fields []parquetField, columns []declaration, rows int) error {
	total := 0
	for i, field := range fields {
		if !columns[i].text {
			continue
		}
		cursor := valueCursor{groups: file.RowGroups(), leaf: field.leaf}
		for range rows {
			value, err := cursor.next()
			if err != nil {
				return err
			}
			if !value.IsNull() {
				columns[i].textBytes += len(value.ByteArray())
			}
		}
		total += columns[i].textBytes
		if total > MaxUnpackedBytes {
			return errUnpackedTooLarge
		}
		if err := job.meter.charge(0); err != nil {
			return err
		}
	}
	return job.meter.charge(total)
}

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
		n, err := c.values.ReadValues(c.buffer[:])
		c.unread = c.buffer[:n]
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 {
			parquet.Release(c.page)
			c.page = nil
		}
	case c.pages != nil:
		page, err := c.pages.ReadPage()
		if errors.Is(err, io.EOF) {
			err = c.pages.Close()
			c.pages = nil
			return err
		}
		if err != nil {
			return err
		}
		c.page = page
		c.values = page.Values()
	case len(c.groups) > 0:
		if c.groups[0].NumRows() > 0 {
			c.pages = c.groups[0].ColumnChunks()[c.leaf].Pages()
		}
		c.groups = c.groups[1:]
	default:
		return errors.New("a column has fewer values than the file has rows")
	}
	return nil
}
