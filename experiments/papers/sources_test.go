package papers

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// numberCells writes a row's inputs, each after a mark. The first row starts with 0 and 0.8415.
func numberCells(row, count int, mark string) string {
	var cells string
	for j := range count {
		cells += fmt.Sprintf("%s%.4f", mark, math.Sin(float64(row*count+j)))
	}
	return cells
}

// publishedForms writes a line of each table, laid out as its publisher has it.
var publishedForms = map[*Source]func(row int) string{
	// The class comes first, and the last input has two values too.
	hepatitis: func(r int) string { return fmt.Sprintf("%d%s,%d", 1+min(r/32, 1), numberCells(r, 18, ","), 1+r%2) },
	letters:   func(r int) string { return string(rune('A'+r%26)) + numberCells(r, 16, ",") },
	// The part, the speaker and the speaker's sex come before the inputs.
	vowel: func(r int) string {
		return fmt.Sprintf("%d %d %d%s %d", r/528, r/66, r/264%2, numberCells(r, 10, " "), r%11)
	},
	sonar: func(r int) string {
		inputs := strings.TrimPrefix(numberCells(r, 60, ","), ",")
		if r < 97 {
			return inputs + ",R"
		}
		return inputs + ",M"
	},
}

func TestSourcesAreFoundInThePublishedForms(t *testing.T) {
	for source, line := range publishedForms {
		var file strings.Builder
		for r := range source.rows {
			file.WriteString(line(r) + "\n")
		}
		tables := Tables{}
		if err := addText(tables, source, source.Name, file.String()); err != nil {
			t.Errorf("%s: %v", source.Name, err)
			continue
		}
		first, y := tables[source].inputs[0], tables[source].y
		if len(first) != source.inputs || first[0] != "0" || first[1] != "0.8415" || y[0] == y[100] {
			t.Errorf("%s starts with %v and %s", source.Name, first, y[0])
		}
		if err := addText(tables, puma8, "other.csv", file.String()); err == nil {
			t.Errorf("%s passed for the robot arm", source.Name)
		}
	}
}
