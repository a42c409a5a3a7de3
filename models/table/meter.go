package table

import (
	"context"
	"io"

	"basislab/internal/message"
)

// The errors for a table that is past a limit.
var (
	// ErrFileTooLarge is for a caller that knows a file's size before reading it.
	ErrFileTooLarge = message.Errorf("the file is larger than %d MB", MaxFileBytes>>20)

	errUnpackedTooLarge = message.Errorf("the file is larger than %d GB when unpacked", MaxUnpackedBytes>>30)
	errTooManyRows      = message.Errorf("the file has more than %d rows, which is the limit", MaxRows)
	errTooManyCells     = message.Errorf("the table has more than %d cells, which is the limit", MaxCells)
)

func errTooManyColumns(columns int) error {
	return message.Errorf("the file has %d columns; the limit is %d", columns, MaxColumns)
}

// stringBytes is the size of a string apart from its text.
const stringBytes = 16

// meter is asked before a reader takes memory, and stops the reader when that is refused or the context ends.
type meter struct {
	ctx     context.Context
	reserve func(bytes int) error // nil grants everything
	// refusal is kept because a library may reword the error that its reader gave it.
	refusal error
}

func (m *meter) charge(bytes int) error {
	if m.refusal == nil {
		m.refusal = m.ctx.Err()
	}
	if m.refusal == nil && m.reserve != nil {
		m.refusal = m.reserve(bytes)
	}
	return m.refusal
}

// limited fails, where io.LimitReader would silently cut the table short.
type limited struct {
	from     io.Reader
	left     int64
	tooLarge error
	meter    *meter
}

// bytesPerByteRead allows for a buffer that grows by doubling, and for the text that is copied from it.
const bytesPerByteRead = 3

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	l.left -= int64(n)
	if l.left < 0 {
		return 0, l.tooLarge
	}
	if refusal := l.meter.charge(bytesPerByteRead * n); refusal != nil {
		return 0, refusal
	}
	return n, err
}
