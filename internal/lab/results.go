package lab

import (
	"context"
	"sync"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/memory"
	"basislab/internal/message"
	"basislab/internal/store"
	"basislab/models"
)

// Result is a finished run, as one reader may see it.
type Result struct {
	Name string
	*views.Source
	// File is the model file, as the command line writes it.
	File []byte

	provenance experiments.Provenance
}

// ErrHoldsRows is for a reader who may not see the data, of a model that would show it.
var ErrHoldsRows = message.Errorf("this model's weights are rows of the data, so it can be shared only with the data included; " +
	"its owner can fit it again with the default recipe, which keeps no row")

// Result opens a run for its owner.
func (l *Lab) Result(ctx context.Context, w Workspace, id string) (*Result, error) {
	return l.Preview(ctx, w, id, true)
}

// Preview opens a run as the reader of a share would see it.
func (l *Lab) Preview(ctx context.Context, w Workspace, id string, includeData bool) (*Result, error) {
	stored, err := l.open(ctx, w, id, views.Memory)
	if err != nil {
		return nil, err
	}
	if stored.Detail == nil {
		return nil, message.Errorf("of a reproduction's repeats, only the first keeps what its pages draw")
	}
	if !includeData && stored.Model.HoldsRows {
		return nil, ErrHoldsRows
	}
	if !includeData && stored.ConcealRanges() {
		if stored.File, err = stored.Model.Encode(); err != nil {
			return nil, err
		}
	}
	source := views.NewSource(stored.Model, stored.Summary, stored.Detail, includeData)
	return &Result{Name: stored.Run.Name, Source: source, File: stored.File, provenance: stored.Provenance}, nil
}

// storedResult is a finished run as the database has it.
type storedResult struct {
	Run Run
	*experiments.Result
	File []byte
}

// open loads a finished run, after checking it if it never was. The context's
// lease covers the run, and what working says that the caller will take beside it.
func (l *Lab) open(ctx context.Context, w Workspace, id string, working func(experiments.Summary, int) int) (*storedResult, error) {
	size, err := l.store.OutcomeSize(ctx, w, id)
	if err == nil && size.Unchecked {
		err = l.withOwnLease(ctx, func(ctx context.Context) error { return l.recheck(ctx, w, id, size) })
		if err == nil {
			size, err = l.store.OutcomeSize(ctx, w, id)
		}
	}
	if err != nil {
		return nil, err
	}
	if size.Summary == nil {
		return nil, ErrNotDone
	}
	if err := memory.ReserveForView(ctx, loadedBytes(size)+working(*size.Summary, size.Features)); err != nil {
		return nil, err
	}
	return l.load(ctx, w, id)
}

// loadedBytes allows for a run's JSON in the driver's buffer, in its own, and decoded.
func loadedBytes(size store.OutcomeSize) int {
	const copies = 8
	return copies * size.Bytes
}

func (l *Lab) load(ctx context.Context, w Workspace, id string) (*storedResult, error) {
	outcome, err := l.store.Outcome(ctx, w, id)
	if err != nil {
		return nil, err
	}
	model, err := models.Decode(outcome.Model)
	if err != nil {
		return nil, err
	}
	result := &experiments.Result{Model: model, Summary: *outcome.Summary, Provenance: *outcome.Provenance, Detail: outcome.Detail}
	return &storedResult{Run: outcome.Run, Result: result, File: outcome.Model}, nil
}

// openLater loads a finished run, for a study's plots, when it is first needed.
func (l *Lab) openLater(ctx context.Context, run Run) func() (*experiments.Result, error) {
	return sync.OnceValues(func() (*experiments.Result, error) {
		stored, err := l.open(ctx, run.WorkspaceID, run.ID, views.CurveMemory)
		if err != nil {
			return nil, err
		}
		stored.ConcealRanges() // they are only axes here, and a study's link has no data
		return stored.Result, nil
	})
}
