package results

import (
	"fmt"
	"math"
	"strings"

	"basislab/experiments/views/display"
	"basislab/models"
	"basislab/models/table"
	"basislab/models/table/notation"
)

func InputField(i int) string { return fmt.Sprint("input-", i) }

// typicalValue is what an input's field holds at first. It has the training table's decimal mark, by which it will be read.
func typicalValue(m *models.Model, in models.Input) string {
	if in.Type == table.Date {
		return notation.FormatDate(math.Round(in.Restore(0)))
	}
	const digits = 3
	text := display.Cell(in.Variable, in.Restore(0), digits)
	if m.Reading.Decimal == "comma" {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}
