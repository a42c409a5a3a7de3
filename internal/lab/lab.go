// Package lab holds the use cases behind the pages and the API. Who may see what is decided here, once.
// It knows nothing of HTTP or of the command line: a failure is an error, which [Lab.Explain] words for the user.
//
//   - Access: keys.go, tickets.go, workspaces.go and shares.go. limits.go holds each workspace to its quota.
//   - Tables: datasets.go stores them, readings.go changes how they are read, and tables.go reads and caches them.
//     plans.go says what a fit would make of one.
//   - Runs: runs.go checks and queues them, and networks.go does so for imports and conversions. fits.go is what a worker does.
//   - Finished runs: results.go opens them, after recheck.go if they are old. predictions.go and downloads.go use them.
//   - Groups of runs: studies.go and comparisons.go. reproduce.go starts a reproduction, and reproductions.go reports on it.
package lab

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"basislab/experiments/views/ranking"
	"basislab/internal/diskguard"
	"basislab/internal/limiter"
	"basislab/internal/memory"
	"basislab/internal/queue"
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
	// Explorers and Trainings limit what needs no key: the explorer's quick sums, and whole fits.
	Explorers, Trainings *limiter.Limiter

	config Config
	store  *store.Store
	queue  *queue.Queue
	disk   *diskguard.Guard
	memory *memory.Budget
	tables tableCache
	plans  planCache
	// studyCache spares each update of a running study from loading its models again.
	studyCache ranking.Cache
	// newWorkspaces paces those that start without an invitation.
	newWorkspaces *rate.Limiter
	// closing is closed when the process stops, so that no stream keeps it alive.
	closing chan struct{}
}

// New opens the database and migrates it. Fits run once [Lab.Work] is called.
func New(ctx context.Context, config Config) (*Lab, error) {
	db, err := store.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	l, err := newLab(ctx, db, config)
	if err != nil {
		db.Pool.Close()
		return nil, err
	}
	return l, nil
}

func newLab(ctx context.Context, db *store.Store, config Config) (*Lab, error) {
	installation, err := db.InstallationID(ctx)
	if err != nil {
		return nil, err
	}
	l := &Lab{
		Installation:  installation,
		Explorers:     newExplorerLimiter(config.Threads),
		Trainings:     newTrainingLimiter(config.Threads),
		config:        config,
		store:         db,
		disk:          diskguard.New(db, config.DataDir),
		newWorkspaces: rate.NewLimiter(newWorkspacesPerSecond, newWorkspacesAtOnce),
		closing:       make(chan struct{}),
	}
	l.memory = memory.NewBudget(config.Limits.Memory*megabyte, l.tables.forget)
	l.queue, err = queue.New(db, queue.Config{
		Workers: config.Workers,
		FitTime: config.Limits.FitTime,
		Fit:     l.fit,
		Explain: func(err error) string { return l.Explain(err).Message },
		Log:     config.Log,
	})
	return l, err
}

// Close releases the database.
func (l *Lab) Close() { l.store.Pool.Close() }

// Health returns nil if the database answers, and otherwise an error that anyone may read.
func (l *Lab) Health(ctx context.Context) error {
	const pingTime = 2 * time.Second // A database that hangs is one that is away.
	ctx, cancel := context.WithTimeout(ctx, pingTime)
	defer cancel()
	if err := l.store.Pool.Ping(ctx); err != nil {
		return l.databaseAway()
	}
	return nil
}

// Collectors describes the queue and the fits to Prometheus.
func (l *Lab) Collectors() []prometheus.Collector { return l.queue.Collectors() }

// List is one page of a list, newest first.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"Pass this as after, for the next page."`
}

// withOneMore asks for one item more than a page holds, to learn if another page follows.
func withOneMore(page Page) Page { return Page{After: page.After, Limit: page.Limit + 1} }

// newList makes a page of the items that were fetched [withOneMore].
func newList[T any](items []T, page Page, id func(T) string) List[T] {
	if len(items) <= page.Limit {
		return List[T]{Items: items}
	}
	return List[T]{Items: items[:page.Limit], Next: id(items[page.Limit-1])}
}
