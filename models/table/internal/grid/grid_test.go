package grid_test

import (
	"errors"
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestTheFirstRecordsAreChargedFor(t *testing.T) {
	const budget = 16 << 20 // twice what the file's text costs, and half of what its cells do
	errFull := errors.New("no more memory")
	left := budget
	reader := table.Reader{Reserve: func(bytes int) error {
		left -= bytes
		if left < 0 {
			return errFull
		}
		return nil
	}}
	file := tabletest.Gzipped(t, strings.Repeat("1"+strings.Repeat(",", 16_000)+"\n", 150))
	if _, err := reader.Read(t.Context(), strings.NewReader(file)); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}
