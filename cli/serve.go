package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"

	"basislab/internal/lab"
)

// process is what serve and worker share.
type process struct {
	Workers *uint16 `placeholder:"N" env:"BASISLAB_WORKERS" help:"How many single fits to run at once, and how many fits of studies (default: one for each thread)."`
	threadsFlag
	LogFormat string     `placeholder:"FORMAT" default:"text" enum:"text,json" env:"BASISLAB_LOG_FORMAT" help:"text or json."`
	LogLevel  slog.Level `placeholder:"LEVEL" default:"info" env:"BASISLAB_LOG_LEVEL" help:"debug, which logs each request and run, info, warn or error."`
	Limits    lab.Limits `embed:"" group:"Limits"`
}

// configure also holds the collector to the limit on memory.
func (p process) configure(c console) (lab.Config, error) {
	options := &slog.HandlerOptions{Level: p.LogLevel}
	config := lab.Config{Workers: p.threads(), Threads: p.threads(), Limits: p.Limits, Log: slog.New(slog.NewTextHandler(c.log, options))}
	if p.Workers != nil {
		config.Workers = int(*p.Workers)
	}
	if p.LogFormat == "json" {
		config.Log = slog.New(slog.NewJSONHandler(c.log, options))
	}
	if err := p.Limits.Validate(); err != nil {
		return config, err
	}
	debug.SetMemoryLimit(p.Limits.Memory << 20 / 4 * 3)
	debug.SetGCPercent(200)
	return config, nil
}

type serveCommand struct {
	Addr      string `placeholder:"HOST:PORT" default:"127.0.0.1:8080" env:"BASISLAB_ADDR" help:"Where to listen (${default})."`
	PublicURL string `placeholder:"URL" env:"BASISLAB_PUBLIC_URL" help:"The address that users reach, if it is behind a proxy."`
	Open      bool   `env:"BASISLAB_OPEN" help:"Let anyone who reaches the server start a workspace."`
	process
	database
}

func (s *serveCommand) Run(c console) error {
	site, err := newSite(s.Addr, s.PublicURL)
	if err != nil {
		return err
	}
	config, err := s.configure(c)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(c.ctx, "tcp", s.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer func() { _ = listener.Close() }()
	config.Open = s.Open || site.private()
	// With more threads than the fits can fill, the system wakes a request at once, where Go would let it wait its turn.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + config.Workers*(config.Threads+1))
	return s.withLab(c, config, func(l *lab.Lab) error {
		server := &http.Server{Handler: newRouter(l, site, config.Log), ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
		group, ctx := errgroup.WithContext(c.ctx)
		group.Go(func() error { return l.Work(ctx) })
		group.Go(func() error {
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		})
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		_, _ = fmt.Fprintf(c.out, "Basis Lab is running at %s\n", site.address(port))
		if !config.Open {
			config.Log.Info("new workspaces need an invitation: run basislab invite, or start with --open")
		}
		<-ctx.Done()
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
		defer cancel()
		if server.Shutdown(patience) != nil {
			_ = server.Close()
		}
		return group.Wait()
	})
}

type workerCommand struct {
	DatabaseURL string `required:"" placeholder:"URL" env:"BASISLAB_DATABASE_URL,DATABASE_URL" help:"The PostgreSQL server that holds the queue."`
	process
}

func (w *workerCommand) Run(c console) error {
	config, err := w.configure(c)
	if err != nil {
		return err
	}
	if w.DatabaseURL == "" || config.Workers == 0 {
		return errors.New("a worker needs --database-url, and --workers of 1 or more")
	}
	return database{DatabaseURL: w.DatabaseURL}.withLab(c, config, func(l *lab.Lab) error {
		config.Log.Info("waiting for fits", "workers", config.Workers, "threads", config.Threads)
		return l.Work(c.ctx)
	})
}
