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
	"basislab/internal/privatepg"
	"basislab/internal/store"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAPanicFailsItsRunAlone(t *testing.T) {
	recipes.All = append(recipes.All, &fit.Recipe{Name: "broken"}) // it has nothing to call
	db := must(privatepg.Start(t.Context(), privatepg.Config{DataDir: t.TempDir(), Binaries: os.Getenv("BASISLAB_POSTGRES_BIN")}))
	defer db.Stop()
	limits := lab.Limits{Memory: 512, FitTime: time.Minute, Storage: 10, Queue: 10}
	l := must(lab.New(t.Context(), lab.Config{DatabaseURL: db.URL, Workers: 1, Open: true, Limits: limits, Log: slog.New(slog.DiscardHandler)}))
	defer l.Close()
	ctx, stop := context.WithCancel(t.Context())
	worked := make(chan error)
	go func() { worked <- l.Work(ctx) }()

	w := must(l.Authenticate(ctx, must(keyOf(l.Enter(ctx, "")))))
	d := must(l.AddDataset(ctx, w, must(l.ReadUpload(ctx, "t.csv", strings.NewReader("x,y\n1,2\n2,3\n3,5\n"), table.Options{}))))
	for i, model := range []string{"broken", "linear"} {
		run := must(l.Submit(ctx, w, d.ID, experiments.Spec{Target: "y", Model: model}))
		err := l.Watch(ctx, w, run.ID, func(latest lab.Run) error {
			run = latest
			return nil
		})
		if want := []store.Status{store.Failed, store.Done}[i]; err != nil || run.Status != want || strings.Contains(run.Error, "goroutine") {
			t.Errorf("%s is %s, with the error %q: %v", model, run.Status, run.Error, err)
		}
	}
	if stop(); <-worked != nil {
		t.Error("the worker did not stop cleanly")
	}
}

func keyOf(_ lab.Workspace, key string, err error) (string, error) { return key, err }
