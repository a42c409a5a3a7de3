package web

import (
	"fmt"
	"math"
	"strings"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models"
	"basislab/models/exchange"
	"basislab/models/table"
)

// predictRow answers the form that has a field for each input.
func predictRow(r *request, p *resultPage) error {
	cells := make([]string, len(p.Model.Inputs))
	for i := range cells {
		cells[i] = r.FormValue(inputField(i))
	}
	predictions, err := p.Model.Predict(table.OfRow(p.Summary.Inputs, cells))
	if err != nil {
		return err
	}
	return r.render(rowAnswer(p.Model, predictions))
}

func inputField(i int) string { return fmt.Sprint("input-", i) }

// typicalValue is what an input's field holds at first. It has the training table's decimal mark, by which it will be read.
func typicalValue(m *models.Model, in models.Input) string {
	if in.Type == table.Date {
		return table.FormatDate(math.Round(in.Restore(0)))
	}
	const digits = 3
	text := views.Cell(in.Variable, in.Restore(0), digits)
	if m.Reading.Decimal == "comma" {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}

func (s *server) predict(r *request) error {
	if r.workspace == "" {
		return lab.ErrNotFound
	}
	file, _, reading, err := r.tableFile()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	predicted, err := s.lab.PredictFile(r.Context(), r.workspace, r.id(), file, reading)
	if err != nil {
		return err
	}
	r.response.Header().Set(exchange.NotesHeader, exchange.EncodeNotes(predicted.Notes()))
	r.attach(csvType, "predictions.csv")
	_ = predicted.WriteCSV(r.response) // the client may have left
	return nil
}
