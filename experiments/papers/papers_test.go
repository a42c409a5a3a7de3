package papers

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"basislab/internal/testenv"
	"basislab/models/table"
)

// readTables reads some of the benchmark tables, by the names of their files.
func readTables(t *testing.T, files map[*Source]string) Tables {
	t.Helper()
	tables := Tables{}
	for source, name := range files {
		if err := addText(tables, source, name, benchmarkText(t, name)); err != nil {
			t.Fatal(err)
		}
	}
	return tables
}

func benchmarkText(t *testing.T, name string) string {
	t.Helper()
	file, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func addText(tables Tables, s *Source, name, file string) error {
	t, err := table.Read(strings.NewReader(file), table.Options{})
	if err != nil {
		return err
	}
	return tables.Add(s, name, t)
}

func mustPlan(t *testing.T, r *Reproduction, tables Tables, quick bool) Plan {
	t.Helper()
	plan, err := r.Plan(tables, quick)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// mustRun fails the test if any fit fails.
func mustRun(t *testing.T, r *Reproduction, plan Plan) *Report {
	t.Helper()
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

// quickReport runs every method, with few repeats.
func quickReport(t *testing.T, r *Reproduction, tables Tables) *Report {
	t.Helper()
	return mustRun(t, r, mustPlan(t, r, tables, true))
}

// fullReport runs all the repeats, but only for some methods in some columns.
func fullReport(t *testing.T, r *Reproduction, tables Tables, methods, columns []string) *Report {
	t.Helper()
	plan := mustPlan(t, r, tables, false)
	for i, batch := range plan.Batches {
		plan.Batches[i].Fits = slices.DeleteFunc(batch.Fits, func(f Fit) bool {
			return !slices.Contains(methods, f.Trial.Row) || !slices.Contains(columns, f.Trial.Column)
		})
	}
	return mustRun(t, r, plan)
}

// known is a figure's mean, and the standard deviation of one repeat of it, under the full protocol.
// `basislab reproduce NAME` measures both.
type known struct{ mean, deviation float64 }

// wantNear allows a cell three standard errors, for the number of repeats that it rests on.
func wantNear(t *testing.T, c Cell, want known) {
	t.Helper()
	margin := 3 * want.deviation / math.Sqrt(float64(c.Repeats))
	if !(math.Abs(float64(c.Measured)-want.mean) <= margin) {
		t.Errorf("%s, %s is %.4g, not %v ± %.2g", c.Row, c.Column, c.Measured, want.mean, margin)
	}
}

// The lab's own defaults, such as a search for groups or a link, would make a method differ from the published one.
func TestEveryFitAsksForTheMethodAsPublished(t *testing.T) {
	tables := readTables(t, map[*Source]string{puma8: "pumadyn-8nh.csv", standIn: "pumadyn-32nm.csv"})
	for _, r := range All {
		for _, batch := range mustPlan(t, r, tables, true).Batches {
			for _, f := range batch.Fits {
				if !reflect.DeepEqual(f.Spec, f.Spec.AsPublished()) {
					t.Errorf("%s, %s has the spec %+v", r.Name, batch.Name, f.Spec)
				}
			}
		}
	}
}

func TestEachReproductionIsFoundByItsNameAndHasItsSource(t *testing.T) {
	for _, r := range All {
		found, err := Find(r.Name)
		if err != nil || found != r || r.Credit() == "" {
			t.Errorf("%s has the credit %q, and looking for it gives %v", r.Name, r.Credit(), err)
		}
	}
}
