// Package lab holds the use cases behind the pages and the API. Who may see
// what is decided here, once.
package lab

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"basislab/experiments/views/ranking"
	"basislab/internal/diskguard"
	"basislab/internal/limiter"
	"basislab/internal/memory"
	"basislab/internal/store"
)

// The stored objects, under the names that the interfaces use.
type (
	// Workspace is proof that a caller's key was checked.
	Workspace = store.WorkspaceID
	// Dataset is an uploaded table.
	Dataset = store.Dataset
	// DatasetEntry is a dataset in a list.
	DatasetEntry = store.DatasetEntry
	// Run is one fit.
	Run = store.Run
	// Share is a read-only link to a run.
	Share = store.Share
	// Study is runs that repeat a fit over seeds.
	Study = store.Study
	// Page asks for part of a list.
	Page = store.Page
)

// Config holds a lab's settings.
type Config struct {
	DatabaseURL string
	// DataDir is where the private PostgreSQL keeps its files. It is empty for an outside database, whose disk we cannot see.
	DataDir string
	// Workers is how many single fits this process runs at once, and how many fits of studies. With 0 it only queues them.
	Workers int
	// Threads is how many a single fit uses. The fits of studies share them.
	Threads int
	Limits  Limits
	// Open lets anyone start a workspace without an invitation.
	Open bool
	Log  *slog.Logger
}

// Lab is the application.
type Lab struct {
	// Installation is a random name that tells this database's cookie from another's.
	Installation string
	// Metrics is registered by whoever serves them.
	Metrics *Metrics
	// Explorers and Trainings ration what needs no key: the explorer's quick sums, and whole fits.
	Explorers, Trainings *limiter.Limiter

	config Config
	store  *store.Store
	queue  *river.Client[pgx.Tx]
	tables tableCache
	disk   *diskguard.Guard
	// studyCache spares each update of a running study from loading its models again.
	studyCache ranking.Cache
	memory     *memory.Budget
	// Each fit takes a seat, or all of them to be alone.
	seats *semaphore.Weighted
	// arrivals paces the workspaces that start without an invitation.
	arrivals *rate.Limiter
	// closing is closed when the process stops, so that no stream keeps it alive.
	closing chan struct{}
}

// New opens the database and migrates it. Fits run once [Lab.Work] is called.
func New(ctx context.Context, config Config) (*Lab, error) {
	db, err := store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	l := &Lab{config: config, store: db, Metrics: newMetrics(db), closing: make(chan struct{}), seats: semaphore.NewWeighted(allSeats), arrivals: rate.NewLimiter(2, 300)}
	l.disk = diskguard.New(db, config.DataDir)
	l.memory = memory.NewBudget(config.Limits.Memory<<20, l.tables.forget)
	l.Explorers, l.Trainings = limiter.New(max(config.Threads, 2), 64), limiter.New(max(config.Threads/4, 1), 8)
	queue := &river.Config{
		Logger: slog.New(warningsOnly{config.Log.Handler()}), Workers: river.NewWorkers(),
		// River's defaults can leave a job waiting for a second, and end a fit after a minute.
		FetchCooldown: time.Millisecond, FetchPollInterval: 250 * time.Millisecond, JobTimeout: -1,
		MaxAttempts: 1, // a run is restarted by rescue, which also sees dead workers
		PollOnly:    db.Pooled,
	}
	river.AddWorker(queue.Workers, river.WorkFunc(l.fit))
	if config.Workers > 0 {
		queue.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: config.Workers}, studiesQueue: {MaxWorkers: config.Workers}}
	}
	if l.queue, err = river.NewClient(riverpgxv5.New(db.Pool), queue); err == nil {
		l.Installation, err = db.InstallationID(ctx)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close releases the database.
func (l *Lab) Close() { l.store.Pool.Close() }

// Health returns nil if the database answers, and otherwise an error that anyone may read.
func (l *Lab) Health(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if l.store.Pool.Ping(ctx) != nil {
		return l.databaseAway()
	}
	return nil
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// List is one page of a list, newest first.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"Pass this as after, for the next page."`
}

// paged asks for one item more than the page holds, to learn if another page follows.
func paged[T any](page Page, id func(T) string, fetch func(Page) ([]T, error)) (List[T], error) {
	items, err := fetch(Page{After: page.After, Limit: page.Limit + 1})
	if len(items) <= page.Limit {
		return List[T]{Items: items}, err
	}
	return List[T]{items[:page.Limit], id(items[page.Limit-1])}, err
}
