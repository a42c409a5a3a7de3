package experiments

import (
	"context"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/block"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Job is a fit or, if it has a source, the evaluation of that model file or captured block.
type Job struct {
	Spec       Spec               `json:"spec"`
	Source     []byte             `json:"-"`
	Conversion *sphere.Conversion `json:"conversion,omitempty"`
}

// Do runs the job. Only an evaluation can do without a table.
func (j Job) Do(ctx context.Context, t *table.Table, options Options) (*Result, error) {
	if j.Source == nil && t == nil {
		return nil, message.Errorf("a fit needs its table")
	}
	if j.Source == nil {
		return Run(ctx, t, j.Spec, options)
	}
	if block.Is(j.Source) {
		return RunBlock(ctx, j.Source, j.Conversion, options)
	}
	source, err := models.Decode(j.Source)
	if err != nil {
		return nil, err
	}
	return Evaluate(ctx, source, t, j.Spec, j.Conversion, options)
}
