package web

import (
	"basislab/internal/lab"
	"basislab/models/export"
	"basislab/models/table"
	"basislab/web/results"
)

// predictRow answers the form that has a field for each input.
func predictRow(r *request, page *results.Page) error {
	cells := make([]string, len(page.Model.Inputs))
	for i := range cells {
		cells[i] = r.FormValue(results.InputField(i))
	}
	threshold, err := page.Threshold(results.ThresholdChoiceOf(r.Form))
	if err != nil {
		return err
	}
	predictions, err := page.Model.Predict(table.OfRow(page.Summary.Inputs, cells))
	if err != nil {
		return err
	}
	predictions.UseThreshold(page.Model, threshold)
	return r.render(results.RowPrediction(page.Model, predictions, threshold != nil))
}

func (s *server) predictFile(r *request) error {
	if r.workspace == "" { // A stranger's file is not even read.
		return lab.ErrNotFound
	}
	file, err := r.uploadedFile()
	if err != nil {
		return err
	}
	defer file.close()
	choice := results.ThresholdChoiceOf(r.Form)
	predicted, err := s.lab.PredictFile(r.Context(), r.workspace, r.id(), file.content, file.reading, choice)
	if err != nil {
		return err
	}
	r.response.Header().Set(export.NotesHeader, export.EncodeNotes(predicted.Notes()))
	return r.stream(csvType, "predictions.csv", predicted.WriteCSV)
}
