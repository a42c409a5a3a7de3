package papers

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/internal/testenv"
	"basislab/models/table"
)

func quickReport(t *testing.T, r *Reproduction, files map[*Source]string) *Report {
	t.Helper()
	t.Parallel()
	tables := Tables{}
	for source, name := range files {
		file, err := os.ReadFile(testenv.Data(t, name))
		if err == nil {
			err = addText(tables, source, name, string(file))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	plan, err := r.Plan(tables, true)
	if err != nil {
		t.Fatal(err)
	}
	report, err := r.Run(t.Context(), plan, 2, func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Cells {
		if c.Failure != "" {
			t.Errorf("%s, %s: %s", c.Row, c.Column, c.Failure)
		}
	}
	return report
}

func addText(tables Tables, s *Source, name, file string) error {
	t, err := table.Read(strings.NewReader(file), table.Options{})
	if err != nil {
		return err
	}
	return tables.Add(s, name, t)
}

// wantWithin takes bounds that leave room for the quick version's few repeats.
func wantWithin(t *testing.T, r *Report, row, column string, low, high Float) {
	t.Helper()
	if got := r.Cell(row, column).Measured; !(got >= low && got <= high) {
		t.Errorf("%s, %s is %.3g, not from %v to %v", row, column, got, low, high)
	}
}

func TestTable1IsBeaten(t *testing.T) {
	r := quickReport(t, memoTable1, nil)
	for _, row := range r.Rows {
		if three, five := r.Cell(row.Name, "eps"), r.Cell(row.Name, "eps_five"); !(three.Ratio <= 1 && five.Ratio <= 0.5) {
			t.Errorf("C = %s: the ratios are %v and %v", row.Name, three.Ratio, five.Ratio)
		}
	}
}

func TestTable2IsBeaten(t *testing.T) {
	r := quickReport(t, memoTable2, nil)
	for _, row := range r.Rows {
		if c := r.Cell(row.Name, "train_l2"); !(c.Ratio < 0.5) {
			t.Errorf("%s trains to %v, against %v", row.Name, c.Measured, c.Published)
		}
	}
	if len(r.Rows) != 29 || r.Cell("F3 mlp 3", "test_l2").Published != 7.6e-5 || r.Targets[1].Answer != "yes" {
		t.Errorf("%d rows; %v", len(r.Rows), r.Targets)
	}
}

func TestMostTrainedSigmoidsAreNotGaussians(t *testing.T) {
	r := quickReport(t, memoTable3, nil)
	wantWithin(t, r, "share with C ≥ 1", "C", 0, 0.5)
	wantWithin(t, r, "share with C ≥ 1", "C_lm", 0.1, 0.5)
}

func TestFourUnitsBeatThePublishedOnes(t *testing.T) {
	r := quickReport(t, cfa, nil)
	for column, most := range map[string]Float{"f1": 0.103, "f2": 0.001, "f3": 0.48} {
		wantWithin(t, r, "hybrid", column, 0, most)
	}
	wantWithin(t, r, "rbf-kmeans", "f1", 0.85, 1) // as RBFN-CFA, which supports our reading of the error
	if c := r.Cell("RBFN-CFA", "f1"); c.Published != 0.952 || !Missing(c.Measured) {
		t.Errorf("a quoted cell is %+v", c)
	}
}

func TestTheSmallProblems(t *testing.T) {
	r := quickReport(t, small, nil)
	for _, row := range []string{"hybrid", "PRBFN2"} {
		wantWithin(t, r, row, "2D Sine", 0.1, 1.2)
		wantWithin(t, r, row, "Elec Circ", 0.02, 0.2)
	}
	if len(r.Claims) != 8 || !Missing(r.Cell("PRBFN2", "LogGauss").Ratio) {
		t.Errorf("%d claims, or a ratio for a guessed problem", len(r.Claims))
	}
}

func TestTheRobotArm(t *testing.T) {
	r := quickReport(t, pumadyn8, map[*Source]string{puma8: "pumadyn-8nh.csv"})
	wantWithin(t, r, "hybrid", "128", 0.3, 0.43)
	wantWithin(t, r, "PRBFN2", "128", 0.3, 0.6)
	wantWithin(t, r, "Lin-1", "128", 0.6, 0.76)
}

func TestAStandInIsLabelled(t *testing.T) {
	r := quickReport(t, pumadyn32, map[*Source]string{standIn: "pumadyn-32nm.csv"})
	wantWithin(t, r, "hybrid", "128", 0.3, 0.7)
	for _, text := range []string{r.Text(), string(r.CSV()), string(r.LaTeX())} {
		if !strings.Contains(strings.ToLower(text), "stand-in") {
			t.Errorf("no label in %.200s", text)
		}
	}
}

func TestWaveformNeedsNoFile(t *testing.T) {
	r := quickReport(t, classification, nil)
	wantWithin(t, r, "hybrid", "Waveform", 83, 87.5)
	wantWithin(t, r, "PRBFN2", "Waveform", 78, 87.5)
	if !Missing(r.Cell("hybrid", "Sonar").Measured) || !strings.Contains(r.Notes[0], "Sonar") {
		t.Errorf("the notes are %v", r.Notes)
	}
}

func TestACellIsLostOnlyBeyondThePrintedDigits(t *testing.T) {
	for _, c := range []struct {
		s               slide
		key, column     string
		tied, lost, won float64
	}{
		{slide{slack: 0.005}, "slides_pumadyn8", "1024", 0.324, 0.326, 0.3},
		{slide{slack: 0.05, percent: true}, "slides_classification", "Sonar", 92.26, 92.2, 95},
	} {
		for value, want := range map[float64]bool{c.tied: false, c.lost: true, c.won: false} {
			c.s.measure = func(Outcome) float64 { return value }
			outcome := Outcome{Trial: Trial{Row: "hybrid", Column: c.column}, Summary: new(experiments.Summary)}
			if got := c.s.cell(published()[c.key], Row{Name: "hybrid"}, c.column, []Outcome{outcome}); got.Lost != want {
				t.Errorf("%v: %+v", value, got)
			}
		}
	}
}

func TestSourcesAreFoundInThePublishedForms(t *testing.T) {
	lines := func(rows int, line func(r int) string) string {
		var text strings.Builder
		for r := range rows {
			text.WriteString(line(r) + "\n")
		}
		return text.String()
	}
	numbers := func(r, count int, mark string) (cells string) {
		for j := range count {
			cells += fmt.Sprintf("%s%.4f", mark, math.Sin(float64(r*count+j)))
		}
		return cells
	}
	for source, file := range map[*Source]string{
		// The class comes first, and the last input has two values too.
		hepatitis: lines(155, func(r int) string { return fmt.Sprintf("%d%s,%d", 1+min(r/32, 1), numbers(r, 18, ","), 1+r%2) }),
		letters:   lines(20000, func(r int) string { return string(rune('A'+r%26)) + numbers(r, 16, ",") }),
		vowel: lines(990, func(r int) string {
			return fmt.Sprintf("%d %d %d%s %d", r/528, r/66, r/264%2, numbers(r, 10, " "), r%11)
		}),
		sonar: lines(208, func(r int) string {
			return numbers(r, 60, ",")[1:] + "," + map[bool]string{true: "R", false: "M"}[r < 97]
		}),
	} {
		tables := Tables{}
		if err := addText(tables, source, source.Name, file); err != nil {
			t.Errorf("%s: %v", source.Name, err)
			continue
		}
		got := tables[source]
		if len(got.inputs[0]) != source.inputs || got.inputs[0][0] != "0" || got.inputs[0][1] != "0.8415" || got.y[0] == got.y[100] {
			t.Errorf("%s starts with %v and %s", source.Name, got.inputs[0], got.y[0])
		}
		if err := addText(tables, puma8, "other.csv", file); err == nil {
			t.Errorf("%s passed for the robot arm", source.Name)
		}
	}
}
