package web

import (
	"basislab/internal/lab"
	"basislab/models/export"
	"basislab/models/table"
	"basislab/web/results"
)

// predictRow answers the form that has a field for each input.
func predictRow(r *request, p *results.Page) error {
	cells := make([]string, len(p.Model.Inputs))
	for i := range cells {
		cells[i] = r.FormValue(results.InputField(i))
	}
	predictions, err := p.Model.Predict(table.OfRow(p.Summary.Inputs, cells))
	if err != nil {
		return err
	}
	return r.render(results.RowPrediction(p.Model, predictions))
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
	r.response.Header().Set(export.NotesHeader, export.EncodeNotes(predicted.Notes()))
	r.attach(csvType, "predictions.csv")
	_ = predicted.WriteCSV(r.response) // the client may have left
	return nil
}
