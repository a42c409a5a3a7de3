// Package table turns a file, as people really save it, into typed columns. It reports each line that it skips
// and each value that it corrects in a note. Where a file can be read in two ways, it returns an error that asks.
//
// [Reader.Read] takes three steps:
//
//  1. open.go tells the format, and hands the file to its reader: internal/delimited, internal/arff, internal/xlsx
//     or internal/parquet. Each gives records of text, as internal/source defines them.
//  2. internal/grid finds the header and the rows among the records, and collects the cells by column.
//  3. infer.go gives each [Column] a [Type], and conventions.go settles the decimal mark and the order of dates.
//
// A column can then be read as any type: column.go gives numbers and dates, style.go numbers with a unit or a clock,
// and levels.go categories. usable.go says which columns are no inputs, and question.go which numbers may mark a gap.
//
// Package notation reads single cells, and package limits bounds a table's size and meters its memory.
package table
