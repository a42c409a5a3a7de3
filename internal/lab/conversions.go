package lab

import (
	"context"

	"basislab/internal/message"
	"basislab/models/sphere"
)

// Convert queues a run that converts another's model.
func (l *Lab) Convert(ctx context.Context, w Workspace, id string, to sphere.Conversion) (Run, error) {
	result, err := l.Result(ctx, w, id)
	if err == nil {
		err = result.CheckConversion(ctx, to)
	}
	if err != nil {
		return Run{}, err
	}
	run, err := l.store.Run(ctx, w, id)
	if err != nil {
		return Run{}, err
	}
	if to.FineTune && run.DatasetID == "" {
		return Run{}, message.Errorf("fine-tuning needs a table; import the network with one")
	}
	run.Name, run.Source, run.Conversion, run.StudyID, run.Trial = run.Name+", "+to.To+" form", result.File, &to, "", nil
	return l.enqueueOne(ctx, run)
}
