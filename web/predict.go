package web

import (
	"fmt"

	"basislab/internal/lab"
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

func (s *server) predict(r *request) error {
	if r.workspace == "" {
		return lab.ErrNotFound
	}
	file, _, reading, err := r.tableFile()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	write, err := s.lab.Predict(r.Context(), r.workspace, r.id(), file, reading)
	if err == nil {
		r.attach(csvType, "predictions.csv")
		_ = write(r.response) // the client may have left
	}
	return err
}
