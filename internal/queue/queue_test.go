package queue

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"basislab/internal/store"
	"basislab/internal/testdb"
	"basislab/models/fit"
)

func TestMain(m *testing.M) { os.Exit(testdb.Main(m)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fixture is a queue with one run. Its workers are not started: a test runs the job itself.
type fixture struct {
	*Queue
	t   *testing.T
	run store.Run
}

// newFixture returns a queue whose fits call work.
func newFixture(t *testing.T, fitTime time.Duration, work func(context.Context) error) fixture {
	t.Helper()
	db := testdb.Open(t, testdb.URL(t))
	q := must(New(db, Config{
		FitTime: fitTime,
		Fit:     func(ctx context.Context, _ store.Claim, _ store.Run, _ func(fit.Progress)) error { return work(ctx) },
		Explain: error.Error,
		Log:     slog.New(slog.DiscardHandler),
	}))
	f := fixture{Queue: q, t: t}
	run := store.Run{ID: store.NewID(), WorkspaceID: must(db.AddWorkspace(t.Context())), Source: []byte("a model")}
	err := db.Transact(t.Context(), func(tx store.Tx) error {
		f.run = must(q.Add(t.Context(), tx, []store.Run{run}, 0))[0]
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// stored returns the run as the database has it.
func (f fixture) stored() store.Run {
	return must(f.store.Run(f.t.Context(), f.run.WorkspaceID, f.run.ID))
}

// work does what River would do with the run's first job.
func (f fixture) work(ctx context.Context) error {
	return f.runJob(ctx, &river.Job[fitJob]{JobRow: &rivertype.JobRow{ID: f.run.JobID}, Args: fitJob{RunID: f.run.ID}})
}

func untilStopped(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestALongBacklogHasALowerPriority(t *testing.T) {
	for ahead, want := range map[int]int{0: 1, 1: 1, 2: 2, 7: 2, 8: 3, 63: 3, 64: 4, 3000: 4} {
		if priority(ahead) != want {
			t.Errorf("with %d ahead, the priority is %d, want %d", ahead, priority(ahead), want)
		}
	}
}

func TestAFitThatGoesWrongFailsItsRun(t *testing.T) {
	cases := []struct {
		fitTime time.Duration
		work    func(context.Context) error
		reason  string
	}{
		{time.Minute, func(context.Context) error { return errors.New("no such column") }, "no such column"},
		{time.Minute, func(context.Context) error { panic("out of range") }, "panic: out of range"},
		{10 * time.Millisecond, untilStopped, "server's limit of 10ms"},
	}
	for _, c := range cases {
		f := newFixture(t, c.fitTime, c.work)
		err := f.work(t.Context())
		run := f.stored()
		if err != nil || run.Status != store.Failed || !strings.Contains(run.Error, c.reason) {
			t.Errorf("the job gave %v, and the run is %s with %q; want it failed with %q", err, run.Status, run.Error, c.reason)
		}
	}
}

func TestAStoppingWorkerHandsItsRunBack(t *testing.T) {
	ctx, stopWorker := context.WithCancel(t.Context())
	defer stopWorker()
	f := newFixture(t, time.Minute, func(ctx context.Context) error {
		stopWorker()
		return untilStopped(ctx)
	})
	_, snoozed := errors.AsType[*river.JobSnoozeError](f.work(ctx))
	run := f.stored()
	if !snoozed || run.Status != store.Queued || run.Restarts != 0 {
		t.Errorf("snoozed is %v, and the run is %s with %d restarts", snoozed, run.Status, run.Restarts)
	}
}

func TestAFitStopsAtTheHeartbeatAfterItsRunIsCancelled(t *testing.T) {
	var f fixture
	var cause error
	f = newFixture(t, time.Minute, func(ctx context.Context) error {
		must(f.store.CancelRun(t.Context(), f.run.WorkspaceID, f.run.ID))
		<-ctx.Done()
		cause = context.Cause(ctx)
		return ctx.Err()
	})
	err := f.work(t.Context())
	if err != nil || !errors.Is(cause, store.ErrNotFound) || f.stored().Status != store.Cancelled {
		t.Errorf("the fit was stopped by %v, the job gave %v, and the run is %s", cause, err, f.stored().Status)
	}
}

// killWorker leaves the run as a worker would that started it long ago, and died. It then rescues the run.
func (f fixture) killWorker() {
	ctx := f.t.Context()
	must(f.store.Pool.Exec(ctx, `UPDATE runs SET status = 'running', heartbeat_at = '2000-01-01';
		UPDATE river_job SET state = 'running', attempted_at = '2000-01-01' WHERE state = 'available'`))
	if err := f.rescue(ctx); err != nil {
		f.t.Fatal(err)
	}
}

func TestARunThatKeepsKillingItsWorkerRunsAloneAndThenFails(t *testing.T) {
	f := newFixture(t, time.Minute, untilStopped)
	for i, wantAlone := range []bool{false, true, true} {
		f.killWorker()
		run := f.stored()
		job := must(f.river.JobGet(t.Context(), run.JobID))
		alone := strings.Contains(string(job.EncodedArgs), "alone")
		if run.Status != store.Queued || run.Restarts != i+1 || job.State != rivertype.JobStateAvailable || alone != wantAlone {
			t.Errorf("after death %d, the run is %s with %d restarts, and its job is %s with %s",
				i+1, run.Status, run.Restarts, job.State, job.EncodedArgs)
		}
	}
	f.killWorker()
	run := f.stored()
	if run.Status != store.Failed || !strings.Contains(run.Error, "died 4 times") {
		t.Errorf("at last, the run is %s with %q", run.Status, run.Error)
	}
}
