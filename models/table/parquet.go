package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// openParquet refuses too large a table from the file's index, before it reads a row.
func (job *reading) openParquet(whole []byte) (*source, error) {
	file, err := parquet.OpenFile(bytes.NewReader(whole), int64(len(whole)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	var unpacked int64
	for _, group := range file.Metadata().RowGroups {
		unpacked += group.TotalByteSize
	}
	if file.NumRows() > MaxRows {
		return nil, errTooManyRows
	} else if unpacked > MaxUnpackedBytes {
		return nil, errUnpackedTooLarge
	}
	s := new(source)
	var writers []func(parquet.Value) string
	for _, field := range file.Schema().Fields() {
		if !field.Leaf() || field.Repeated() {
			return nil, Errorf("column %s holds lists or records; a table has one value in each cell", Quote(field.Name()))
		}
		s.columns, writers = append(s.columns, declaration{name: field.Name()}), append(writers, parquetText(field.Type()))
	}
	reader, rows, line := parquet.NewReader(file), make([]parquet.Row, 256), 0
	var batch []parquet.Row
	cells := make([]string, len(writers))
	s.close = func() { _ = reader.Close() }
	s.next = func() (record, error) {
		if len(batch) == 0 {
			n, err := reader.ReadRows(rows)
			if batch = rows[:n]; n == 0 || err != nil && !errors.Is(err, io.EOF) {
				return record{}, cmp.Or(err, io.EOF)
			}
		}
		for c, value := range batch[0] {
			if cells[c] = ""; !value.IsNull() {
				cells[c] = writers[c](value)
			}
		}
		batch, line = batch[1:], line+1
		return record{cells: cells, line: line}, nil
	}
	return s, nil
}

// parquetText returns how to write a column's values as a CSV would have them.
func parquetText(t parquet.Type) func(parquet.Value) string {
	var logical any
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		return func(v parquet.Value) string { return FormatDate(float64(v.Int32())) }
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		return func(v parquet.Value) string {
			perSecond := int64(time.Second / unit)
			return formatTime(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)))
		}
	case *format.DecimalType:
		return func(v parquet.Value) string {
			return parquetInteger(v).String() + "e" + strconv.Itoa(-int(logical.Scale))
		}
	}
	return func(v parquet.Value) string {
		switch v.Kind() {
		case parquet.Double:
			return strconv.FormatFloat(v.Double(), 'g', -1, 64)
		case parquet.Float:
			return strconv.FormatFloat(float64(v.Float()), 'g', -1, 32)
		case parquet.Int96: // Spark's timestamps: nanoseconds, then the Julian day
			const julian1970 = 2440588
			words := v.Int96()
			return formatTime(time.Unix((int64(words[2])-julian1970)*secondsPerDay, int64(words[1])<<32|int64(words[0])))
		}
		return strings.ToValidUTF8(v.String(), "\ufffd")
	}
}

// parquetInteger reads a decimal's digits, which may be big-endian bytes in two's complement.
func parquetInteger(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] > math.MaxInt8 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return n
}
