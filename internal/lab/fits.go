package lab

import (
	"context"
	"encoding/json"
	"sync"

	"basislab/experiments"
	"basislab/internal/memory"
	"basislab/internal/names"
	"basislab/internal/store"
	"basislab/models/fit"
	"basislab/models/table"
)

// Work runs fits, and restarts those whose worker died, until ctx ends. It then
// hands its running fits back to the queue, and ends every [Lab.Watch].
func (l *Lab) Work(ctx context.Context) error {
	defer close(l.closing)
	ctx, stop := context.WithCancel(ctx)
	var checking sync.WaitGroup
	checking.Go(func() { l.recheckAll(ctx) })
	err := l.queue.Work(ctx)
	stop()
	checking.Wait()
	return err
}

// enqueue adds runs of one workspace to the queue, if its limits allow, and returns them as stored.
// Each gets a new ID, so a run that was loaded can be queued again.
func (l *Lab) enqueue(ctx context.Context, tx store.Tx, runs ...Run) ([]Run, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	sourceBytes := 0
	for i := range runs {
		runs[i].ID = store.NewID()
		runs[i].Name = names.Tidy(runs[i].Name)
		runs[i].Restarts = 0
		sourceBytes += len(runs[i].Source)
	}
	pending, err := l.admit(ctx, tx.Queries, runs[0].WorkspaceID, sourceBytes, len(runs))
	if err != nil {
		return nil, err
	}
	return l.queue.Add(ctx, tx, runs, pending)
}

// enqueueOne queues a run in a transaction of its own.
func (l *Lab) enqueueOne(ctx context.Context, run Run) (Run, error) {
	var stored []Run
	err := l.store.Transact(ctx, func(tx store.Tx) (err error) {
		stored, err = l.enqueue(ctx, tx, run)
		return err
	})
	if err != nil {
		return Run{}, err
	}
	return stored[0], nil
}

// fit is what a worker does with a run: it computes the result, and stores it.
func (l *Lab) fit(ctx context.Context, claim store.Claim, run Run, report func(fit.Progress)) error {
	result, err := l.compute(ctx, run, report)
	if err != nil {
		return err
	}
	model, err := result.File()
	if err != nil {
		return err
	}
	return l.finishRun(ctx, l.store.Queries, claim, result, model)
}

// compute fits a run, within a lease of its own.
func (l *Lab) compute(ctx context.Context, run Run, report func(fit.Progress)) (*experiments.Result, error) {
	ctx, release := l.memory.LeaseBackground(ctx)
	defer release()
	options, err := l.fitOptions(ctx, run, report)
	if err != nil {
		return nil, err
	}
	var t *table.Table
	if run.DatasetID != "" {
		t, err = l.table(ctx, run.WorkspaceID, run.DatasetID, run.Reading)
		if err != nil {
			return nil, err
		}
	}
	return jobOf(run).Do(ctx, t, options)
}

func (l *Lab) fitOptions(ctx context.Context, run Run, report func(fit.Progress)) (experiments.Options, error) {
	options := experiments.Options{
		Detail:  run.Trial == nil || run.Trial.Shown(),
		Notes:   run.Notes,
		Reserve: func(bytes int) error { return memory.Reserve(ctx, bytes) },
	}
	if run.StudyID == "" {
		options.Threads = l.config.Threads
		options.Report = report
		return options, nil
	}
	// A study's fits share the threads. They report nothing, since its progress is its count of finished fits.
	options.Threads = l.config.Threads / l.config.Workers
	audit, err := l.store.Audits(ctx, run.StudyID)
	options.Audit = audit
	return options, err
}

// finishRun stores a run's result, if the disk has room for it.
func (l *Lab) finishRun(ctx context.Context, q store.Queries, claim store.Claim, result *experiments.Result, model []byte) error {
	if l.disk.Scarce() { // Measuring a result means encoding it twice.
		documents, err := json.Marshal([]any{result.Summary, result.Steps, result.Detail})
		if err != nil {
			return err
		}
		if err := l.disk.Claim(ctx, q, len(model)+len(documents)); err != nil {
			return err
		}
	}
	return q.FinishRun(ctx, claim, result, model)
}
