package lab_test

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/internal/testdb"
	"basislab/models/table"
)

func TestMain(m *testing.M) { os.Exit(testdb.Main(m)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newLab returns an open lab, in which a workspace may store 1 MB and have two runs waiting.
func newLab(t *testing.T, workers int) *lab.Lab {
	t.Helper()
	l := must(lab.New(t.Context(), lab.Config{
		DatabaseURL: testdb.URL(t),
		Workers:     workers,
		Threads:     2,
		Open:        true,
		Limits:      lab.Limits{Memory: 512, FitTime: time.Minute, Storage: 1, Queue: 2},
		Log:         slog.New(slog.DiscardHandler),
	}))
	t.Cleanup(l.Close)
	return l
}

// newWorkingLab returns a lab that runs its fits until the test ends.
func newWorkingLab(t *testing.T) *lab.Lab {
	t.Helper()
	l := newLab(t, 2)
	ctx, stop := context.WithCancel(t.Context())
	worked := make(chan error)
	go func() { worked <- l.Work(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-worked; err != nil {
			t.Errorf("the worker stopped with %v", err)
		}
	})
	return l
}

func newWorkspace(t *testing.T, l *lab.Lab) lab.Workspace {
	t.Helper()
	w, _, err := l.Enter(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return w
}

const smallTable = "x,y\n1,2\n2,3\n3,5\n"

func addTable(t *testing.T, l *lab.Lab, w lab.Workspace, text string) (lab.Dataset, error) {
	t.Helper()
	upload := must(l.ReadUpload(t.Context(), "t.csv", strings.NewReader(text), table.Options{}))
	return l.AddDataset(t.Context(), w, upload)
}

// fitSmallTable fits a recipe, and returns the run once it has ended.
func fitSmallTable(t *testing.T, l *lab.Lab, w lab.Workspace, recipe string) lab.Run {
	t.Helper()
	dataset := must(addTable(t, l, w, smallTable))
	return await(t, l, w, must(l.Submit(t.Context(), w, dataset.ID, experiments.Spec{Target: "y", Model: recipe})))
}

// await returns a run once it has ended.
func await(t *testing.T, l *lab.Lab, w lab.Workspace, run lab.Run) lab.Run {
	t.Helper()
	err := l.Watch(t.Context(), w, run.ID, func(latest lab.Run) error {
		run = latest
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return run
}
