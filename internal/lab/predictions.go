package lab

import (
	"context"
	"io"

	"basislab/models/exchange"
	"basislab/models/table"
)

// Predict reads a table and returns the function that writes its predictions
// as CSV. Any fault in the table is found before a byte is written.
func (l *Lab) Predict(ctx context.Context, w Workspace, id string, file io.Reader, reading table.Options) (func(io.Writer) error, error) {
	r, err := l.Result(ctx, w, id)
	if err != nil {
		return nil, err
	}
	t, err := l.read(ctx, file, reading)
	if err == nil {
		err = l.reserve(ctx, 8*t.Rows()*(len(r.Model.Inputs)+2*len(r.Model.Target.Levels)+8))
	}
	if err != nil {
		return nil, err
	}
	predictions, err := r.Model.Predict(t)
	return func(out io.Writer) error { return exchange.WritePredictions(out, r.Model, t, predictions) }, err
}
