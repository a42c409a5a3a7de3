package store_test

import (
	"slices"
	"testing"
	"time"

	"basislab/internal/store"
	"basislab/models/fit"
)

func TestALostClaimWritesNothing(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	dataset := f.addDataset(w)
	ways := map[string]func(store.Claim) error{
		"cancelled":             func(c store.Claim) error { return errorOf(f.CancelRun(f.ctx, w, c.RunID)) },
		"deleted":               func(c store.Claim) error { return f.DeleteRun(f.ctx, w, c.RunID) },
		"handed to another job": func(c store.Claim) error { return f.RequeueRun(f.ctx, c, firstJob+1) },
		"failed":                func(c store.Claim) error { return f.FailRun(f.ctx, c, "it failed") },
		"finished":              func(c store.Claim) error { return f.FinishRun(f.ctx, c, f.result(), []byte(modelFile)) },
	}
	for way, lose := range ways {
		claim := f.addRun(w, dataset, "")
		must(f.StartRun(f.ctx, claim))
		f.check(lose(claim))
		before := f.dump("runs")
		writes := map[string]error{
			"StartRun":   errorOf(f.StartRun(f.ctx, claim)),
			"Beat":       f.Beat(f.ctx, claim, &fit.Progress{}),
			"FinishRun":  f.FinishRun(f.ctx, claim, f.result(), []byte("too late")),
			"FailRun":    f.FailRun(f.ctx, claim, "too late"),
			"RequeueRun": f.RequeueRun(f.ctx, claim, firstJob+2),
		}
		for write, err := range writes {
			f.wantNotFound(write+" of a run that was "+way, err)
		}
		if f.dump("runs") != before {
			t.Errorf("a run that was %s has changed", way)
		}
	}
}

func TestProgressLastsUntilItIsReplacedOrTheRunEnds(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	claim := f.addRun(w, f.addDataset(w), "")
	must(f.StartRun(f.ctx, claim))
	f.check(f.Beat(f.ctx, claim, &fit.Progress{Fraction: 0.5}))
	f.check(f.Beat(f.ctx, claim, nil))
	running := must(f.Run(f.ctx, w, claim.RunID))
	if running.Status != store.Running || running.Progress == nil || running.Progress.Fraction != 0.5 {
		t.Errorf("the run is %s, with the progress %+v", running.Status, running.Progress)
	}

	f.finish(claim)
	must(f.CancelRun(f.ctx, w, claim.RunID)) // It comes too late to change anything.
	done := must(f.Outcome(f.ctx, w, claim.RunID))
	if done.Status != store.Done || done.Progress != nil || string(done.Model) != modelFile {
		t.Errorf("the run is %s, with the progress %+v and the model %q", done.Status, done.Progress, done.Model)
	}
}

func TestOnlyTakingARunningRunFromItsJobCountsAsARestart(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	dataset := f.addDataset(w)
	cases := []struct {
		started bool
		job     int64
		want    int
	}{
		{started: true, job: firstJob + 1, want: 1},
		{started: true, job: firstJob, want: 0},
		{started: false, job: firstJob + 1, want: 0},
	}
	for _, c := range cases {
		claim := f.addRun(w, dataset, "")
		if c.started {
			must(f.StartRun(f.ctx, claim))
		}
		f.check(f.RequeueRun(f.ctx, claim, c.job))
		run := must(f.Run(f.ctx, w, claim.RunID))
		if run.Restarts != c.want || run.Status != store.Queued || run.JobID != c.job {
			t.Errorf("%+v: the run is %s under job %d, with %d restarts", c, run.Status, run.JobID, run.Restarts)
		}
	}
}

func TestARunIsAbandonedWhenItIsSilentAndNoJobWillTakeIt(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	dataset := f.addDataset(w)
	const lately, longAgo = time.Second, time.Hour
	cases := []struct {
		name              string
		status            store.Status
		jobState          string
		beat, jobAttempt  time.Duration
		wantedAsAbandoned bool
	}{
		{"its worker beats", store.Running, "running", lately, longAgo, false},
		{"its worker died while fitting", store.Running, "running", longAgo, longAgo, true},
		{"its job waits in a long queue", store.Queued, "available", longAgo, longAgo, false},
		{"its job was just taken", store.Queued, "running", longAgo, lately, false},
		{"its worker died after taking the job", store.Queued, "running", longAgo, longAgo, true},
		{"it has no job", store.Queued, "", longAgo, 0, true},
		{"it has ended", store.Cancelled, "", longAgo, 0, false},
	}
	for job, c := range cases {
		id := f.addRun(w, dataset, "").RunID
		f.exec(`UPDATE runs SET status = $2, job_id = $3, heartbeat_at = now() - $4::interval WHERE id = $1`,
			id, c.status, job, c.beat)
		if c.jobState != "" {
			f.exec(`INSERT INTO river_job (id, kind, args, max_attempts, state, attempted_at)
				VALUES ($1, 'fit', '{}', 1, $2, now() - $3::interval)`, job, c.jobState, c.jobAttempt)
		}
		abandoned := must(f.LockAbandonedRuns(f.ctx, time.Minute))
		got := slices.ContainsFunc(abandoned, func(run store.Run) bool { return run.ID == id })
		if got != c.wantedAsAbandoned {
			t.Errorf("%s: abandoned is %v", c.name, got)
		}
	}
}

func TestTwoRescuersNeverHoldTheSameRun(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	f.addRun(w, f.addDataset(w), "")
	f.exec(`UPDATE runs SET heartbeat_at = '2000-01-01'`)
	f.check(f.Transact(f.ctx, func(tx store.Tx) error {
		first := must(tx.LockAbandonedRuns(f.ctx, time.Minute))
		second := must(f.LockAbandonedRuns(f.ctx, time.Minute))
		if len(first) != 1 || len(second) != 0 {
			t.Errorf("the first holds %d runs, and the second %d", len(first), len(second))
		}
		return nil
	}))
}
