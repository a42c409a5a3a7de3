package views_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/bundle"
	"basislab/experiments/views"
	"basislab/models/table"
)

// planted is a fitted table whose every number can be recognised: it has seven decimals, of which the last is 7.
type planted struct {
	result *experiments.Result
	cells  map[string]bool
}

// gapNote is part of the private note about the one empty cell.
const gapNote = "on line 7"

// plant fits the table. Its target is a number, or whether that number is positive.
func plant(t *testing.T, recipe, task string) planted {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	cells := map[string]bool{}
	cell := func(value float64) string {
		text := fmt.Sprintf("%.6f7", value)
		cells[strings.TrimPrefix(text, "-")] = true
		return text
	}
	lines := []string{"a,b,c,y"}
	for r := range 120 {
		a := rng.Float64()
		b := math.Exp(rng.NormFloat64())
		c := rng.Float64()
		y := math.Sin(5*a) + 0.2*math.Log(b) + c*c + 0.1*rng.Float64()
		row := []string{cell(a), cell(b), cell(c), cell(y)}
		if task == "classes" {
			row[3] = fmt.Sprint("positive is ", y > 0)
		}
		if r == 5 {
			row[0] = ""
		}
		lines = append(lines, strings.Join(row, ","))
	}
	rows, err := table.Read(strings.NewReader(strings.Join(lines, "\n")), table.Options{})
	must(t, err)
	options := experiments.Options{Detail: true, Threads: 2}
	result, err := experiments.Run(t.Context(), rows, experiments.Spec{Target: "y", Model: recipe}, options)
	must(t, err)
	return planted{result: result, cells: cells}
}

var decimal = regexp.MustCompile(`\d+\.\d+`)

// cellsIn lists the planted cells that a text holds.
func (p planted) cellsIn(text string) []string {
	return slices.DeleteFunc(decimal.FindAllString(text, -1), func(number string) bool { return !p.cells[number] })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

// outputsOf returns everything that a reader can get from a source, by name: each registered view, the files of the zip,
// and what a copy would store.
func outputsOf(t *testing.T, s *views.Source) map[string]string {
	t.Helper()
	curve := views.Selection{Cut: views.Cut{X: "b", Y: "b"}}
	withoutAUnit := views.Selection{Cut: views.Cut{X: "c", Off: []int{1}}}
	return outputsAt(t, s, views.Selection{}, curve, withoutAUnit)
}

func outputsAt(t *testing.T, s *views.Source, selections ...views.Selection) map[string]string {
	t.Helper()
	outputs := map[string]string{"copy": toJSON(t, s.Portable())}
	for _, view := range views.AllViews() {
		for _, selection := range selections {
			numbers, err := view.Numbers.Compute(s, selection)
			must(t, err)
			outputs[view.Name] += toJSON(t, numbers)
		}
	}

	model, err := s.Model.Encode()
	must(t, err)
	packed, err := bundle.Pack(bundle.Record{}, model, s)
	must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		must(t, err)
		outputs["zip"] += string(content)
	}
	return outputs
}

// rowMarks lists, by output, the parts that show single rows. Some are rounded or derived, and so quote no cell.
var rowMarks = map[string][]string{
	"fit":     {`"lines"`, gapNote},
	"units":   {`"strongest"`, `"point_x"`},
	"regions": {`"anchors"`},
	"slice":   {`"points"`, `"anchors"`},
	"replay":  {`"points"`, `"anchors"`},
	"audit":   {`"nearest"`, `"rows":[`, `"row_values"`},
	"zip":     {`"lines"`, `"strongest"`, `"points"`, `"anchors"`, `"nearest"`, gapNote},
	"copy":    {`"lines":[`, gapNote},
}

func TestWithoutTheDataNoOutputShowsARow(t *testing.T) {
	for task, p := range map[string]planted{
		"hybrid":             plant(t, "hybrid", "numbers"),
		"hybrid for classes": plant(t, "hybrid", "classes"),
		"prbfn":              plant(t, "prbfn", "numbers"),
	} {
		source, err := views.WithoutData(p.result)
		must(t, err)
		source.WithData = true // it only informs the pages, so a mistake here must show nothing

		for name, output := range outputsOf(t, source) {
			cells := p.cellsIn(output)
			if len(cells) > 0 {
				t.Errorf("%s: %s shows the cells %v", task, name, cells)
			}
			for _, mark := range rowMarks[name] {
				if strings.Contains(output, mark) {
					t.Errorf("%s: %s has %s", task, name, mark)
				}
			}
		}
	}
}

// This shows that the search above would find a row. The recipe is one whose replay has anchors.
func TestWithTheDataTheRowsShow(t *testing.T) {
	p := plant(t, "prbfn", "numbers")
	outputs := outputsOf(t, views.WithData(p.result))
	for name, marks := range rowMarks {
		if len(p.cellsIn(outputs[name])) == 0 {
			t.Errorf("%s shows no cell", name)
		}
		for _, mark := range marks {
			if !strings.Contains(outputs[name], mark) {
				t.Errorf("%s lacks %s", name, mark)
			}
		}
	}
}
