package lab

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"basislab/internal/store"
)

// Limits keep one user from taking the server away from the rest.
type Limits struct {
	Memory  int64         `placeholder:"MB" default:"4096" env:"BASISLAB_MEMORY" help:"The memory that this process keeps within (${default})."`
	FitTime time.Duration `placeholder:"TIME" default:"30m" env:"BASISLAB_FIT_TIME" help:"How long one fit may take (${default})."`
	Storage int64         `placeholder:"MB" default:"10240" env:"BASISLAB_STORAGE" help:"What one workspace may store (${default})."`
	Queue   int           `placeholder:"N" default:"3000" env:"BASISLAB_QUEUE" help:"How many runs of one workspace may wait (${default})."`
}

// Validate refuses limits under which nothing could run.
func (l Limits) Validate() error {
	if l.Memory < 256 || l.FitTime <= 0 || l.Storage < 1 || l.Queue < 1 || max(l.Memory, l.Storage) > 1<<40 {
		return errors.New("--memory takes 256 or more, and --fit-time, --storage and --queue more than 0")
	}
	return nil
}

// ErrBusy is for a request that would pass at a quieter moment.
var ErrBusy = refuse(http.StatusTooManyRequests, "the server is busy; try again in a moment")

// admit refuses more bytes or runs than a workspace or the disk has room for, and returns how many of its runs wait already.
func (l *Lab) admit(ctx context.Context, q store.Queries, w Workspace, bytes, runs int) (pending int, err error) {
	const rowBytes = 4 << 10 // a row's other columns, and a run's job
	usage, err := q.Usage(ctx, w)
	if err != nil {
		return 0, err
	}
	limits := l.config.Limits
	if usage.Bytes+int64(bytes) > limits.Storage<<20 {
		return 0, refuse(http.StatusRequestEntityTooLarge,
			"this workspace would hold more than its %d MB; delete some tables or runs", limits.Storage)
	}
	if runs > 0 && usage.Pending+runs > limits.Queue {
		return 0, refuse(http.StatusTooManyRequests,
			"a workspace may have %d runs waiting, and this would make %d; wait for some, or cancel them", limits.Queue, usage.Pending+runs)
	}
	return usage.Pending, l.claimDisk(ctx, q, bytes+max(runs, 1)*rowBytes)
}

// Turns lets a few computations run at once, and a few more wait.
type Turns struct {
	running *semaphore.Weighted
	present atomic.Int64
	most    int64
}

func newTurns(running, waiting int) *Turns {
	return &Turns{running: semaphore.NewWeighted(int64(running)), most: int64(running + waiting)}
}

// InTurn computes something for a caller who needs no key.
func InTurn[T any](ctx context.Context, t *Turns, compute func() (T, error)) (none T, err error) {
	defer t.present.Add(-1)
	if t.present.Add(1) > t.most {
		return none, ErrBusy
	}
	if err := t.running.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer t.running.Release(1)
	return compute()
}
