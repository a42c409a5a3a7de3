package table_test

import (
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestIndexesAndListsAreNoInputs(t *testing.T) {
	for _, c := range []struct{ file, column, want string }{
		{"index.parquet", "__index_level_0__", "index"},
		{"kinds.parquet", "batch", "index"},
		{"kinds.parquet", "lists", "lists or records"},
		{"kinds.parquet", "records", "lists or records"},
	} {
		got := tabletest.MustRead(t, table.Reader{}, tabletest.Fixture(t, c.file)).Find(c.column).Unusable()
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, %s: got %q, want %q", c.file, c.column, got, c.want)
		}
	}
}
