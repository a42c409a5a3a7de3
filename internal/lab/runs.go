package lab

import (
	"context"
	"reflect"
	"strings"
	"time"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/internal/message"
	"basislab/internal/names"
	"basislab/internal/store"
	"basislab/models/table"
)

// Submit checks a spec against its dataset and queues the run. The dataset's
// column types apply where the spec names none.
func (l *Lab) Submit(ctx context.Context, w Workspace, datasetID string, spec experiments.Spec) (Run, error) {
	d, err := l.store.Dataset(ctx, w, datasetID)
	if err != nil {
		return Run{}, err
	}
	spec.Columns = withDatasetTypes(d, spec.Columns)
	return l.submit(ctx, d, Run{WorkspaceID: w, Spec: spec, Reading: d.Reading})
}

// Variation is a change to a run's spec.
type Variation struct {
	Units   *int `json:"units,omitempty" doc:"Prune to this many units."`
	AllRows bool `json:"all_rows,omitempty" doc:"Train on every row, with none held out or scored. A cross-validated model has every row already."`
}

// Refit queues a run like an earlier one, on the table as that one read it.
func (l *Lab) Refit(ctx context.Context, w Workspace, id string, change Variation) (Run, error) {
	earlier, err := l.store.RunSource(ctx, w, id)
	if err != nil {
		return Run{}, err
	}
	if earlier.Adopted {
		if change != (Variation{}) {
			return Run{}, message.Errorf("an imported or converted network is not fitted here, so it has no other size or rows")
		}
		earlier.Spec = earlier.SpecAsFitted()
		return l.enqueueOne(ctx, earlier)
	}
	d, err := l.store.Dataset(ctx, w, earlier.DatasetID)
	if err != nil {
		return Run{}, err
	}
	spec := earlier.SpecAsFitted()
	if change.Units != nil {
		spec = spec.With("units", *change.Units)
	}
	if change.AllRows {
		spec = spec.OnAllRows()
	}
	return l.submit(ctx, d, Run{WorkspaceID: w, Spec: spec, Reading: earlier.Reading})
}

// submit checks a fit and queues it.
func (l *Lab) submit(ctx context.Context, d Dataset, run Run) (Run, error) {
	spec, _, err := run.Spec.Normalise()
	if err != nil {
		return Run{}, err
	}
	t, err := l.table(ctx, run.WorkspaceID, d.ID, run.Reading)
	if err != nil {
		return Run{}, err
	}
	fitBytes, err := experiments.Check(t, spec)
	if err != nil {
		return Run{}, err
	}
	if err := l.memory.Check(int64(fitBytes)); err != nil {
		return Run{}, message.Errorf("%v", err) // The fault is the spec's, and not the request's size.
	}
	run.Spec = spec
	run.DatasetID = d.ID
	run.Name = t.Find(spec.Target).Name + " from " + strings.TrimSuffix(d.Name, ".csv")
	return l.enqueueOne(ctx, run)
}

// FitExample stores one of the built-in tables and queues its fit, or imports one of the built-in networks.
func (l *Lab) FitExample(ctx context.Context, w Workspace, name string) (Run, error) {
	network := examples.FindNetwork(name)
	if network != nil {
		return l.importExample(ctx, w, network)
	}
	example := examples.Find(name)
	if example == nil {
		return Run{}, ErrNotFound
	}
	upload, err := l.ReadUpload(ctx, example.Name+".csv", strings.NewReader(example.CSV()), table.Options{})
	if err != nil {
		return Run{}, err
	}
	d, err := l.AddDataset(ctx, w, upload)
	if err != nil {
		return Run{}, err
	}
	return l.Submit(ctx, w, d.ID, experiments.Spec{Target: example.Target})
}

// Run returns a run.
func (l *Lab) Run(ctx context.Context, w Workspace, id string) (Run, error) {
	return l.store.Run(ctx, w, id)
}

// Runs lists a workspace's runs.
func (l *Lab) Runs(ctx context.Context, w Workspace, page Page) (List[Run], error) {
	runs, err := l.store.Runs(ctx, w, withOneMore(page))
	return newList(runs, page, func(r Run) string { return r.ID }), err
}

// A watcher looks often at first, so that a quick fit is seen to end at once, and then less and less often.
const (
	firstWatchPause   = 25 * time.Millisecond
	watchPauseStep    = time.Millisecond
	longestWatchPause = 250 * time.Millisecond
)

// Watch sends a run at once and after each change, until it has ended. It
// looks at the database, so it follows a worker in any process.
func (l *Lab) Watch(ctx context.Context, w Workspace, id string, send func(Run) error) error {
	var sent Run
	pause := firstWatchPause
	for {
		run, err := l.store.Run(ctx, w, id)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(run, sent) {
			if err := send(run); err != nil {
				return err
			}
			sent = run
		}
		if run.Status.Ended() {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-l.closing:
			return nil
		case <-time.After(pause):
		}
		pause = min(pause+watchPauseStep, longestWatchPause)
	}
}

// RenameRun changes a run's name.
func (l *Lab) RenameRun(ctx context.Context, w Workspace, id, name string) (Run, error) {
	name, err := names.Check(name)
	if err != nil {
		return Run{}, err
	}
	return l.store.RenameRun(ctx, w, id, name)
}

// CancelRun stops a run. One that has ended stays as it is.
func (l *Lab) CancelRun(ctx context.Context, w Workspace, id string) (run Run, err error) {
	err = l.store.Transact(ctx, func(tx store.Tx) (err error) {
		run, err = tx.CancelRun(ctx, w, id)
		if err != nil || run.Status != store.Cancelled {
			return err
		}
		return l.queue.Cancel(ctx, tx, run.JobID)
	})
	return run, err
}

// DeleteRun deletes a run with its links. If it is fitting, it stops at its next heartbeat.
func (l *Lab) DeleteRun(ctx context.Context, w Workspace, id string) error {
	return l.store.DeleteRun(ctx, w, id)
}
