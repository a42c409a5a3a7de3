package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"

	"basislab/internal/lab"
	"basislab/internal/server"
)

// limitFlags has the fields of [lab.Limits], and converts to it.
type limitFlags struct {
	Memory  int64         `placeholder:"MB" default:"4096" env:"BASISLAB_MEMORY" help:"The memory that this process keeps within (${default})."`
	FitTime time.Duration `placeholder:"TIME" default:"30m" env:"BASISLAB_FIT_TIME" help:"How long one fit may take (${default})."`
	Storage int64         `placeholder:"MB" default:"10240" env:"BASISLAB_STORAGE" help:"What one workspace may store (${default})."`
	Queue   int           `placeholder:"N" default:"3000" env:"BASISLAB_QUEUE" help:"How many runs of one workspace may wait (${default})."`
}

// check refuses limits under which nothing could run.
func (f limitFlags) check() error {
	const (
		leastMemory   = 256
		mostMegabytes = 1 << 40 // In bytes, it still fits an int64.
	)
	tooSmall := f.Memory < leastMemory || f.FitTime <= 0 || f.Storage < 1 || f.Queue < 1
	if tooSmall || max(f.Memory, f.Storage) > mostMegabytes {
		return fmt.Errorf("--memory takes %d or more, and --fit-time, --storage and --queue more than 0", leastMemory)
	}
	return nil
}

// processFlags are what serve and worker share.
type processFlags struct {
	Workers *uint16 `placeholder:"N" env:"BASISLAB_WORKERS" help:"How many single fits to run at once, and how many fits of studies (default: one for each thread)."`
	threadsFlag
	LogFormat string     `placeholder:"FORMAT" default:"text" enum:"text,json" env:"BASISLAB_LOG_FORMAT" help:"text or json."`
	LogLevel  slog.Level `placeholder:"LEVEL" default:"info" env:"BASISLAB_LOG_LEVEL" help:"debug, which logs each request and run, info, warn or error."`
	Limits    limitFlags `embed:"" group:"Limits"`
}

func (f processFlags) labConfig(c console) (lab.Config, error) {
	if err := f.Limits.check(); err != nil {
		return lab.Config{}, err
	}
	config := lab.Config{Workers: f.threads(), Threads: f.threads(), Limits: lab.Limits(f.Limits), Log: f.logger(c)}
	if f.Workers != nil {
		config.Workers = int(*f.Workers)
	}
	return config, nil
}

func (f processFlags) logger(c console) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(c.log, options))
	}
	return slog.New(slog.NewTextHandler(c.log, options))
}

// limitHeap holds the garbage collector to three quarters of --memory, since its limit is a soft one.
// Below that limit, it collects half as often as it would by default.
func (f processFlags) limitHeap() {
	const gcPercent = 200
	memoryBytes := f.Limits.Memory << 20
	debug.SetMemoryLimit(memoryBytes / 4 * 3)
	debug.SetGCPercent(gcPercent)
}

type serveCommand struct {
	Addr      string `placeholder:"HOST:PORT" default:"127.0.0.1:8080" env:"BASISLAB_ADDR" help:"Where to listen (${default})."`
	PublicURL string `placeholder:"URL" env:"BASISLAB_PUBLIC_URL" help:"The address that users reach, if it is behind a proxy."`
	Open      bool   `env:"BASISLAB_OPEN" help:"Let anyone who reaches the server start a workspace."`
	processFlags
	database
}

func (s *serveCommand) Run(c console) error {
	site, err := server.NewSite(s.Addr, s.PublicURL)
	if err != nil {
		return err
	}
	config, err := s.labConfig(c)
	if err != nil {
		return err
	}
	config.Open = s.Open || site.Private()
	listener, err := new(net.ListenConfig).Listen(c.ctx, "tcp", s.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer func() { _ = listener.Close() }()

	s.limitHeap()
	// With more threads than the fits can fill, the system wakes a request at once, where Go would let it wait its turn.
	fitThreads := config.Workers * (config.Threads + 1)
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + fitThreads)

	return s.withLab(c, config, func(l *lab.Lab) error {
		group, ctx := errgroup.WithContext(c.ctx)
		group.Go(func() error { return l.Work(ctx) })
		group.Go(func() error { return server.Serve(ctx, listener, l, site, config.Log) })
		_, port, _ := net.SplitHostPort(listener.Addr().String()) // A TCP address has a port.
		_, _ = fmt.Fprintf(c.out, "Basis Lab is running at %s\n", site.Address(port))
		if !config.Open {
			config.Log.Info("new workspaces need an invitation: run basislab invite, or start with --open")
		}
		return group.Wait()
	})
}

type workerCommand struct {
	DatabaseURL string `required:"" placeholder:"URL" env:"BASISLAB_DATABASE_URL,DATABASE_URL" help:"The PostgreSQL server that holds the queue."`
	processFlags
}

func (w *workerCommand) Run(c console) error {
	config, err := w.labConfig(c)
	if err != nil {
		return err
	}
	if w.DatabaseURL == "" || config.Workers == 0 {
		return errors.New("a worker needs --database-url, and --workers of 1 or more")
	}
	w.limitHeap()
	shared := database{DatabaseURL: w.DatabaseURL}
	return shared.withLab(c, config, func(l *lab.Lab) error {
		config.Log.Info("waiting for fits", "workers", config.Workers, "threads", config.Threads)
		return l.Work(c.ctx)
	})
}
