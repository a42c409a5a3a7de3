package papers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"basislab/internal/testenv"
)

func TestEveryTableCompilesWithNoPackage(t *testing.T) {
	t.Parallel()
	reports := []*Report{quickReport(t, memoTable3, nil)}
	for _, r := range All {
		report, err := r.Report(nil, []string{StandInNote, QuickNote, NoSplitNote, UnknownTableNote, CancelledNote})
		if err != nil {
			t.Fatal(err)
		}
		report.Cells[0].Lost = true
		reports = append(reports, report)
	}
	var tables []byte
	for _, report := range reports {
		if len(report.Headings) != len(report.Columns) || report.RowHeading == "" {
			t.Errorf("%s has the headings %q and %q", report.Name, report.RowHeading, report.Headings)
		}
		tables = append(tables, report.LaTeX()...)
		tables = append(tables, "\\newpage\n"...)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "tables.tex"), tables, 0o600); err != nil {
		t.Fatal(err)
	}
	log := testenv.LaTeX(t, folder, `\documentclass{article}\tracinglostchars=3\begin{document}\input{tables}\end{document}`)
	if !strings.Contains(log, "Output written") {
		t.Errorf("no page was made: %s", log)
	}
}

func TestAQuickRunSaysSoInEveryFormat(t *testing.T) {
	t.Parallel()
	r := quickReport(t, memoTable3, nil)
	got := r.DescribeRepeats()
	if got != "Each of our figures rests on 4 fits." {
		t.Error(got)
	}
	_, printed, _ := strings.Cut(string(r.LaTeX()), `\begin{tabular}`) // a comment would not reach the reader
	lines := strings.Split(strings.TrimSpace(string(r.CSV())), "\n")
	for _, text := range append(lines[1:], printed, r.Text()) {
		if !strings.Contains(text, "quick version") {
			t.Fatalf("no note in %.300s", text)
		}
	}
}
