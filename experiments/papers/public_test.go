package papers

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write public_tables.txt again, from the tables in BASISLAB_DATA")

func planOn(t *testing.T, r *Reproduction, source *Source, name, file string) Plan {
	t.Helper()
	tables := Tables{}
	if err := addText(tables, source, name, file); err != nil {
		t.Fatal(err)
	}
	return mustPlan(t, r, tables, false)
}

func withoutSplit(file string) string {
	return regexp.MustCompile(`(?m)^(split|train|test),`).ReplaceAllString(file, "")
}

func TestTheChecksumsAreThoseOfThePublicTables(t *testing.T) {
	t.Parallel()
	var lines []string
	list := func(plan Plan) {
		for _, batch := range plan.Batches {
			line := fmt.Sprintf("%s %s\n", checksum(batch.CSV), batch.Name)
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	for _, c := range []struct {
		r      *Reproduction
		source *Source
		name   string
	}{
		{pumadyn8, puma8, "pumadyn-8nh.csv"},
		{pumadyn32, standIn, "pumadyn-32nm.csv"},
		{pumadyn32, standIn, "pumadyn-32nm-noisy.csv"},
		{classification, vowel, "vowel.csv"},
		{classification, hepatitis, "hepatitis.csv"},
		{classification, letters, "letter.csv"},
		{classification, sonar, "sonar.csv"},
	} {
		list(planOn(t, c.r, c.source, c.name, benchmarkText(t, c.name)))
	}
	list(planOn(t, classification, sonar, "sonar.csv", withoutSplit(benchmarkText(t, "sonar.csv"))))
	want := strings.Join(lines, "")
	if *update {
		if err := os.WriteFile("public_tables.txt", []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if publicChecksums != want {
		t.Error("public_tables.txt does not list the tables that the protocols make")
	}
}

func TestATableIsPublicInAnyFormButWithNoOtherCell(t *testing.T) {
	t.Parallel()
	original := benchmarkText(t, "sonar.csv")
	header, rows, _ := strings.Cut(original, "\n")
	firstRow, laterRows, _ := strings.Cut(rows, "\n")
	// One row of each class takes the other's, so that the classes keep their sizes.
	swappedClasses := strings.Replace(original, "mine", "rock", 1)
	swappedClasses = strings.Replace(swappedClasses, "rock\ntest", "mine\ntest", 1)
	for name, c := range map[string]struct {
		file   string
		public bool
	}{
		"as it is":              {original, true},
		"spaces and no header":  {strings.ReplaceAll(withoutSplit(rows), ",", " "), true},
		"other names and forms": {strings.NewReplacer("mine", "Z", "rock", "A", "0.0491", "4.91e-2").Replace(original), true},
		"one cell changed":      {strings.Replace(original, "0.0491", "0.0492", 1), false},
		"one class changed":     {swappedClasses, false},
		"another split":         {strings.Replace(original, "\ntrain,", "\ntest,", 1), false},
		"another order":         {header + "\n" + laterRows + firstRow + "\n", false},
	} {
		plan := planOn(t, classification, sonar, "sonar.csv", c.file)
		if plan.Public != c.public {
			t.Errorf("%s: public is %v", name, plan.Public)
		}
	}
}

func TestGeneratedTablesArePublic(t *testing.T) {
	t.Parallel()
	for _, r := range []*Reproduction{memoTable3, classification} {
		plan, err := r.Plan(nil, false)
		if err != nil || !plan.Public {
			t.Errorf("%s without an upload is not public: %v", r.Name, err)
		}
	}
}
