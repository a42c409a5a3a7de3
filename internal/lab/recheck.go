package lab

import (
	"bytes"
	"context"
	"errors"

	"basislab/internal/memory"
	"basislab/internal/message"
	"basislab/internal/queue"
	"basislab/internal/refusal"
	"basislab/internal/store"
	"basislab/models/table"
)

// A run that was stored before models were measured for rows is checked once:
// in the background after an upgrade, or sooner if someone opens it. So no link
// serves an unchecked model, and a large database does not delay the start.

// recheckAll checks every unchecked run, until ctx ends. One that fails is left for its next reader, or the next start.
func (l *Lab) recheckAll(ctx context.Context) {
	runs, err := l.store.UncheckedRuns(ctx)
	if len(runs) == 0 || err != nil {
		return
	}
	l.config.Log.Info("checking stored runs for models that hold rows", "runs", len(runs))
	failed := 0
	for _, run := range runs {
		err := queue.CatchPanic(func() error { return l.recheckInBackground(ctx, run) })
		if ctx.Err() != nil {
			return
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			l.config.Log.Warn("cannot check a stored run yet", "run", run.ID, "error", err)
			failed++
		}
	}
	l.config.Log.Info("checked the stored runs", "runs", len(runs)-failed, "left", failed)
}

func (l *Lab) recheckInBackground(ctx context.Context, run Run) error {
	ctx, release := l.memory.LeaseBackground(ctx)
	defer release()
	size, err := l.store.OutcomeSize(ctx, run.WorkspaceID, run.ID)
	if err != nil || !size.Unchecked {
		return err
	}
	if err := l.disk.Claim(ctx, l.store.Queries, size.Bytes); err != nil {
		return err
	}
	return l.recheck(ctx, run.WorkspaceID, run.ID, size)
}

// recheck measures a stored run against its table, and stores what it finds.
func (l *Lab) recheck(ctx context.Context, w Workspace, id string, size store.OutcomeSize) error {
	if err := memory.ReserveForView(ctx, loadedBytes(size)); err != nil {
		return err
	}
	if err := l.recheckOriginals(ctx, id, size); err != nil {
		return err
	}
	stored, err := l.load(ctx, w, id)
	if err != nil {
		return err
	}
	t, err := l.tableToCheck(ctx, stored.Run, stored.Model.Network.Inputs)
	if err != nil {
		return err
	}
	knownToHoldRows := stored.Model.HoldsRows
	if err := stored.Recheck(ctx, t, stored.Run.DatasetID != ""); err != nil {
		return err
	}
	err = l.keepChecked(ctx, stored)
	if errors.Is(err, ErrNotFound) { // Another reader was quicker.
		return nil
	}
	if err != nil {
		return err
	}
	if stored.Model.HoldsRows && !knownToHoldRows {
		return l.logStoppedLinks(ctx, w, id)
	}
	return nil
}

// keepChecked stores a checked run. If its model file has changed, so do those of its copies.
func (l *Lab) keepChecked(ctx context.Context, stored *storedResult) error {
	file, err := stored.Model.Encode()
	if err != nil {
		return err
	}
	return l.store.Transact(ctx, func(tx store.Tx) error {
		if err := tx.KeepChecked(ctx, stored.Run.ID, stored.Result, file); err != nil {
			return err
		}
		if bytes.Equal(file, stored.File) {
			return nil
		}
		return tx.ReplaceCopiedModel(ctx, stored.File, file)
	})
}

// recheckOriginals checks the runs that a copy was made from, which marks the copy too.
func (l *Lab) recheckOriginals(ctx context.Context, id string, size store.OutcomeSize) error {
	originals, err := l.store.UncheckedOriginals(ctx, id)
	if err != nil {
		return err
	}
	for _, original := range originals {
		err := l.recheck(ctx, original.WorkspaceID, original.ID, size)
		if err != nil && !errors.Is(err, ErrNotFound) { // Its owner may have deleted it meanwhile.
			return err
		}
	}
	return nil
}

// tableToCheck returns a run's table, with the memory for its features. It
// returns nil if the run has none, or if it is one that can never be read here.
func (l *Lab) tableToCheck(ctx context.Context, run Run, features int) (*table.Table, error) {
	const bytesPerFeature = 3 * 8 // A feature is held as a raw value, standardised, and on the sphere.
	if run.DatasetID == "" {
		return nil, nil
	}
	t, err := l.table(ctx, run.WorkspaceID, run.DatasetID, run.Reading)
	if err == nil {
		err = memory.Reserve(ctx, bytesPerFeature*features*t.Rows())
	}
	_, unreadable := errors.AsType[*message.InputError](err)
	if unreadable || refusal.Is(err, refusal.TooLarge) {
		return nil, nil
	}
	return t, err
}

func (l *Lab) logStoppedLinks(ctx context.Context, w Workspace, id string) error {
	links, err := l.store.CountLinksWithoutData(ctx, id)
	if links > 0 {
		l.config.Log.Warn("stopped links without data to a model that holds rows", "workspace", w, "run", id, "links", links)
	}
	return err
}
