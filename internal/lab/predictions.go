package lab

import (
	"context"
	"io"

	"basislab/internal/memory"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/export"
	"basislab/models/table"
)

// Predicted is a table with a model's answers for it.
type Predicted struct {
	model       *models.Model
	table       *table.Table
	predictions *models.Predictions
}

// Notes says how the table was read.
func (p *Predicted) Notes() []message.Note { return p.predictions.TableNotes }

// WriteCSV writes a line for each row of the table.
func (p *Predicted) WriteCSV(out io.Writer) error {
	return export.WritePredictions(out, p.model, p.table, p.predictions)
}

// PredictFile reads a table as a run's model needs it, and predicts for each of its rows.
func (l *Lab) PredictFile(
	ctx context.Context, w Workspace, id string, file io.Reader, options table.Options, choice models.ThresholdChoice,
) (*Predicted, error) {
	r, err := l.modelResult(ctx, w, id)
	if err != nil {
		return nil, err
	}
	threshold, err := r.Threshold(choice)
	if err != nil {
		return nil, err
	}
	reader := r.Model.RowReader(options)
	reader.Reserve = memory.Meter(ctx)
	t, err := reader.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	if err := memory.Reserve(ctx, t.Rows()*predictionBytes(r.Model)); err != nil {
		return nil, err
	}
	predictions, err := r.Model.Predict(t)
	if err != nil {
		return nil, err
	}
	predictions.UseThreshold(r.Model, threshold)
	return &Predicted{model: r.Model, table: t, predictions: predictions}, nil
}

// predictionBytes allows for a row's raw values, its scores and probabilities, its interval and its note.
func predictionBytes(m *models.Model) int {
	const bytesPerNumber, otherNumbers = 8, 8
	return bytesPerNumber * (len(m.Inputs) + 2*len(m.Target.Levels) + otherNumbers)
}
