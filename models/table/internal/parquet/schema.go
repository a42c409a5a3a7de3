package parquet

import (
	"encoding/json"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// column is a top-level field of the schema.
type column struct {
	source.Declaration
	// leaf is its place among a row group's chunks, or −1 for a list or a record, which is not read.
	leaf int
	text textOf
}

func (c column) isFlat() bool { return c.leaf >= 0 }

// readColumns returns how to read each top-level field, and what the file declares of it.
func readColumns(file *parquet.File) []column {
	leaves := schemaLeaves(file.Metadata())
	frame := readPandasFrame(file)
	var columns []column
	for _, field := range file.Root().Columns() {
		c := column{leaf: -1}
		if field.Leaf() && !field.Repeated() {
			c.leaf = field.Index()
			c.Declaration, c.text = logicalType(field.Type(), leaves[c.leaf])
		} else {
			c.Holds = source.Categories
			c.Unusable = "it holds lists or records, and a table has one value in each cell"
		}
		c.Name = field.Name()
		frame.declare(&c.Declaration)
		columns = append(columns, c)
	}
	return columns
}

// schemaLeaves returns the schema's elements that hold values, in the order of a row group's chunks.
func schemaLeaves(metadata *format.FileMetaData) []format.SchemaElement {
	isGroup := func(element format.SchemaElement) bool { return !element.Type.Valid }
	return slices.DeleteFunc(slices.Clone(metadata.Schema[1:]), isGroup)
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
	const mostBytes = 2000 * limits.MaxColumns // pandas writes about 150 for each
	var frame pandasFrame
	metadata, _ := file.Lookup("pandas")
	if len(metadata) > mostBytes || json.Unmarshal([]byte(metadata), &frame) != nil {
		return pandasFrame{}
	}
	return frame
}

// declare adds what pandas knows of a column: that it is the index, or categorical.
func (f pandasFrame) declare(declared *source.Declaration) {
	if slices.Contains(f.IndexColumns, any(declared.Name)) {
		declared.Unusable = "it is the index of the DataFrame"
	}
	for _, c := range f.Columns {
		if c.FieldName == declared.Name && c.PandasType == "categorical" && declared.Holds != source.Dates {
			declared.Holds = source.Categories
		}
	}
}
