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
	// File is the model file, as the command line writes it. A captured block has one only once it is converted.
	File []byte

	provenance experiments.Provenance
}

// Result opens a run for its owner.
func (l *Lab) Result(ctx context.Context, w Workspace, id string) (*Result, error) {
	return l.Preview(ctx, w, id, true)
}

// modelResult is [Lab.Result] for what a captured block cannot do.
func (l *Lab) modelResult(ctx context.Context, w Workspace, id string) (*Result, error) {
	result, err := l.Result(ctx, w, id)
	if err != nil {
		return nil, err
	}
	return result, result.NeedModel()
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
	result := &Result{Name: stored.Run.Name, provenance: stored.Provenance}
	if includeData {
		result.Source = views.WithData(stored.Result)
	} else {
		result.Source, err = views.WithoutData(stored.Result)
	}
	if err != nil {
		return nil, err
	}
	result.File, err = stored.fileOf(result.Model)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// storedResult is a finished run as the database has it.
type storedResult struct {
	Run Run
	*experiments.Result
	File []byte
}

// fileOf returns the file of the model that a reader sees. The stored file would give away ranges that were concealed.
func (r *storedResult) fileOf(shown *models.Model) ([]byte, error) {
	if shown == r.Model {
		return r.File, nil
	}
	return shown.Encode()
}

// memoryEstimate returns the bytes that some work on a result takes, beside the result itself.
type memoryEstimate func(summary experiments.Summary, features int) int

// open loads a finished run, after checking it if it never was. The context's
// lease covers the run, and what working says that the caller will take beside it.
func (l *Lab) open(ctx context.Context, w Workspace, id string, working memoryEstimate) (*storedResult, error) {
	size, err := l.checkedSize(ctx, w, id)
	if err != nil {
		return nil, err
	}
	if size.Summary == nil {
		return nil, ErrNotDone
	}
	bytes := loadedBytes(size) + working(*size.Summary, size.Features)
	if err := memory.ReserveForView(ctx, bytes); err != nil {
		return nil, err
	}
	return l.load(ctx, w, id)
}

// checkedSize returns the size of a run's outcome. If the run was never checked for rows in its model, it does that first.
func (l *Lab) checkedSize(ctx context.Context, w Workspace, id string) (store.OutcomeSize, error) {
	size, err := l.store.OutcomeSize(ctx, w, id)
	if err != nil || !size.Unchecked {
		return size, err
	}
	err = l.withOwnLease(ctx, func(ctx context.Context) error { return l.recheck(ctx, w, id, size) })
	if err != nil {
		return size, err
	}
	return l.store.OutcomeSize(ctx, w, id)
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
	result := &experiments.Result{Summary: *outcome.Summary, Provenance: *outcome.Provenance, Detail: outcome.Detail}
	if result.Summary.Block != nil {
		result.BlockFile = outcome.Model
	} else if result.Model, err = models.Decode(outcome.Model); err != nil {
		return nil, err
	}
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
