package parquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"basislab/internal/message"
	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestParquetPagesOfEveryEncodingAreRead(t *testing.T) {
	csv := "n,word,tail,flag\n"
	for i := range 300 {
		n := fmt.Sprint(i)
		if i%7 == 0 {
			n = ""
		}
		csv += fmt.Sprintf("%s,level %d,t%d,%t\n", n, i%3, i%2, i%3 == 0)
	}
	want, _ := tabletest.Describe(csv, table.Options{})
	for _, name := range []string{"pages_v1.parquet", "pages_v2.parquet"} {
		if got, err := tabletest.Describe(tabletest.Fixture(t, name), table.Options{}); got != want || err != nil {
			t.Errorf("%s: got %.80q, %v", name, got, err)
		}
	}
}

func TestARowOfNullsIsKeptForAModel(t *testing.T) {
	got := tabletest.Sample(t, tabletest.MustRead(t, table.Reader{EveryRow: true}, tabletest.Fixture(t, "null_row.parquet")), "a")
	if got != "number [1 NaN 3]" {
		t.Errorf("got %s", got)
	}
}

// A damaged length must not be believed. Each byte in turn is made the start of a large number.
func TestDamagedParquetIsRefusedInLittleMemory(t *testing.T) {
	for _, name := range []string{"pages_v1.parquet", "pages_v2.parquet"} {
		whole := []byte(tabletest.Fixture(t, name))
		megabytes := tabletest.Allocated(func() {
			for at := 4; at < len(whole)-4; at += 3 {
				file := bytes.Clone(whole)
				copy(file[at:], "\xfe\xff\xff\xff\x07")
				_, err := table.Read(bytes.NewReader(file), table.Options{})
				if _, ok := errors.AsType[*message.InputError](err); err != nil && !ok {
					t.Errorf("%s, byte %d: %v", name, at, err)
				}
			}
		})
		if megabytes > len(whole) { // three for each try
			t.Errorf("%s took %d MB", name, megabytes)
		}
	}
}
