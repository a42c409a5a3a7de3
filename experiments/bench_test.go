package experiments_test

import (
	"bytes"
	"os"
	"testing"

	"basislab/experiments"
	"basislab/models/table"
)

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
