package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"basislab/internal/message"
	"basislab/models/table/limits"
)

var errFalseSize = errors.New("a size in it is wrong")

// checkFooter checks the file's index, and charges for what it takes once decoded.
func checkFooter(meter *limits.Meter, whole []byte) error {
	const (
		trailerBytes = 8         // the footer's length, and PAR1
		bytesPerItem = 400       // about the largest that an item of a list is in memory
		mostItems    = 2_000_000 // which take 800 MB
	)
	end := len(whole) - trailerBytes
	if end < 0 || !bytes.HasSuffix(whole, []byte("PAR1")) {
		return io.ErrUnexpectedEOF
	}
	size := int(binary.LittleEndian.Uint32(whole[end:]))
	if size > end {
		return errFalseSize
	}
	walk := newThriftWalk(whole[end-size : end])
	if err := walk.value(thrift.STRUCT, 0); err != nil {
		return err
	}
	if walk.items > mostItems {
		return message.Errorf("the Parquet file has too many row groups or columns; write it with larger row groups")
	}
	// The library copies the footer, and then copies its strings.
	return meter.Charge(2*size + bytesPerItem*walk.items)
}

// thriftWalk passes over a Thrift value without allocating, to see that its lists are as long as they say.
type thriftWalk struct {
	reader thrift.Reader
	items  int
}

func newThriftWalk(data []byte) *thriftWalk {
	return &thriftWalk{reader: new(thrift.CompactProtocol).NewReaderFromBytes(data)}
}

func (w *thriftWalk) value(kind thrift.Type, depth int) error {
	const deepest = 32 // Parquet's structures go about eight deep
	var err error
	switch {
	case depth > deepest:
		err = errFalseSize
	case kind == thrift.STRUCT:
		err = w.fields(depth)
	case kind == thrift.LIST:
		err = w.list(depth)
	case kind == thrift.BINARY:
		_, err = w.reader.ReadBytes()
	case kind == thrift.DOUBLE:
		_, err = w.reader.ReadFloat64()
	case kind == thrift.I8 || kind == thrift.TRUE || kind == thrift.FALSE:
		_, err = w.reader.ReadInt8()
	case kind == thrift.I16 || kind == thrift.I32 || kind == thrift.I64:
		_, err = w.reader.ReadInt64()
	default:
		err = fmt.Errorf("its index holds a value of type %d", kind)
	}
	return err
}

func (w *thriftWalk) fields(depth int) error {
	for {
		field, err := w.reader.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE { // the type is the value
			continue
		}
		if err := w.value(field.Type, depth+1); err != nil {
			return err
		}
	}
}

func (w *thriftWalk) list(depth int) error {
	list, err := w.reader.ReadList()
	if err != nil {
		return err
	}
	if list.Type == thrift.STRUCT || list.Type == thrift.BINARY {
		w.items += int(list.Size)
	}
	for range list.Size {
		if err := w.value(list.Type, depth+1); err != nil {
			return err
		}
	}
	return nil
}
