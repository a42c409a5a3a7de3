package experiments_test

import (
	"bytes"
	"os"
	"testing"

	"basislab/experiments"
	"basislab/internal/testenv"
	"basislab/models/table"
)

func readPublished(t testing.TB, name string) (*table.Table, experiments.Spec) {
	t.Helper()
	file, err := os.Open(testenv.Data(t, name+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := table.Read(file, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rows, experiments.Spec{Target: rows.Columns[len(rows.Columns)-1].Name, SplitColumn: "split"}
}

func BenchmarkDefaultFit(b *testing.B) {
	for _, name := range []string{"energy", "concrete", "airfoil", "waveform", "letter"} {
		b.Run(name, func(b *testing.B) {
			rows, spec := readPublished(b, name)
			for b.Loop() {
				if _, err := experiments.Run(b.Context(), rows, spec, experiments.Options{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkReadFile(b *testing.B) {
	file, err := os.ReadFile(os.Getenv("BASISLAB_TABLE"))
	if err != nil {
		b.Skip("BASISLAB_TABLE names no file")
	}
	for b.Loop() {
		if _, err := table.Read(bytes.NewReader(file), table.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
