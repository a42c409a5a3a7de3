package block

import (
	"bufio"
	"bytes"
	"io"

	"basislab/internal/message"
)

// ErrHasRows is for a block that comes with a table.
var ErrHasRows = message.Errorf("a captured block holds its own rows, so it takes no table")

// ErrNoModel is for asking of a block what only a whole model can do.
var ErrNoModel = message.Errorf("a captured block is only part of a network, so it can be audited and converted, and no more")

// Starts reports whether what a reader has yet to give starts as a block does.
func Starts(from *bufio.Reader) bool {
	const enough = 9
	start, _ := from.Peek(enough) // A file that is shorter, or cannot be read, fails again when it is read.
	return Is(start)
}

// ReadFile reads a block's file from a stream, and makes the checks of [Measure].
// reserve is asked for the memory of each piece of the file, and its error ends the reading.
func ReadFile(from io.Reader, reserve func(bytes int) error) ([]byte, Sizes, error) {
	const pieceBytes, copies = 4 << 20, 2 // The buffer grows by doubling.
	var file bytes.Buffer
	for read := int64(pieceBytes); read == pieceBytes && file.Len() <= MaxBytes; {
		err := reserve(copies * pieceBytes)
		if err == nil {
			read, err = file.ReadFrom(io.LimitReader(from, pieceBytes))
		}
		if err != nil {
			return nil, Sizes{}, err
		}
	}
	sizes, err := Measure(file.Bytes())
	return file.Bytes(), sizes, err
}
