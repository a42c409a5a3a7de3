// Package tabletest makes files, and describes the tables read from them, for the tests of package table and its readers.
package tabletest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"basislab/models/table"
)

// Describe writes what a fit would get from a file: each usable column's name and values.
func Describe(file string, options table.Options) (string, error) {
	read, err := table.Read(strings.NewReader(file), options)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, c := range read.Columns {
		if c.Unusable() != "" {
			continue
		}
		if c.Type == table.Category {
			levels := c.Levels()
			parts = append(parts, fmt.Sprint(c.Name, levels.Names, levels.Codes))
			continue
		}
		values, err := c.Values(c.Type)
		if err != nil {
			return "", err
		}
		parts = append(parts, fmt.Sprint(c.Name, values))
	}
	return strings.Join(parts, " "), nil
}

// Reading is a file, written as for [Lines], with what [Describe] must make of it and a part of one of its notes.
type Reading struct {
	Name, File string
	Options    table.Options
	Want, Note string
}

// CheckReadings reads each file.
func CheckReadings(t *testing.T, readings []Reading) {
	t.Helper()
	for _, r := range readings {
		got, err := Describe(Lines(r.File), r.Options)
		if got != r.Want {
			t.Errorf("%s: got %q, %v; want %q", r.Name, got, err, r.Want)
			continue
		}
		notes := fmt.Sprint(MustRead(t, table.Reader{Options: r.Options}, Lines(r.File)).Notes)
		if !strings.Contains(notes, r.Note) {
			t.Errorf("%s: the notes are %s, want %q", r.Name, notes, r.Note)
		}
	}
}

// Sample writes a column's type, and its first values or its levels.
func Sample(t *testing.T, read *table.Table, name string) string {
	t.Helper()
	const shownValues = 3
	c, err := read.Require(name)
	if err != nil {
		t.Fatal(err)
	}
	if c.Type == table.Category {
		levels := c.Levels()
		return fmt.Sprint(c.Type, " ", levels.Names, levels.Counts)
	}
	values, err := c.Values(c.Type)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(c.Type, " ", values[:min(len(values), shownValues)])
}

// MustRead reads a file that has no fault.
func MustRead(t *testing.T, reader table.Reader, file string) *table.Table {
	t.Helper()
	read, err := reader.Read(t.Context(), strings.NewReader(file))
	if err != nil {
		t.Fatalf("%.60q: %v", file, err)
	}
	return read
}

// WantError checks that an error has some words in it.
func WantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

// Allocated returns the megabytes that a function allocates, whether or not it keeps them.
func Allocated(do func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc-before.TotalAlloc) >> 20
}
