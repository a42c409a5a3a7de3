package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"basislab/internal/lab"
	"basislab/internal/privatepg"
)

// database says which PostgreSQL to use.
type database struct {
	DatabaseURL string `placeholder:"URL" env:"BASISLAB_DATABASE_URL,DATABASE_URL" help:"A PostgreSQL server to use. Without one, Basis Lab runs its own."`
	DataDir     string `placeholder:"DIR" default:"${data_dir}" env:"BASISLAB_DATA_DIR" help:"Where its own PostgreSQL keeps the data (${default})."`
	PostgresBin string `placeholder:"DIR" env:"BASISLAB_POSTGRES_BIN" help:"The folder with postgres and initdb, if they are not found."`
}

// withLab opens the lab for the length of work, on a private server if none was named.
func (d database) withLab(c console, config lab.Config, work func(*lab.Lab) error) error {
	if config.DatabaseURL = d.DatabaseURL; d.DatabaseURL == "" {
		server, err := privatepg.Start(c.ctx, privatepg.Config{DataDir: d.DataDir, Binaries: d.PostgresBin, Tell: func(s string) { c.tell("%s", s) }})
		if err != nil {
			return err
		}
		defer server.Stop()
		config.DatabaseURL = server.URL
	}
	config.Log = slog.New(slog.NewTextHandler(c.log, nil))
	l, err := lab.New(c.ctx, config)
	if err != nil {
		return err
	}
	defer l.Close()
	return work(l)
}

type workers struct {
	Workers *uint16 `placeholder:"N" env:"BASISLAB_WORKERS" help:"How many fits to run at once (default: one for each core)."`
}

func (w workers) count() int {
	if w.Workers == nil {
		return runtime.GOMAXPROCS(0)
	}
	return int(*w.Workers)
}

type serveCommand struct {
	Addr      string `placeholder:"HOST:PORT" default:"127.0.0.1:8080" env:"BASISLAB_ADDR" help:"Where to listen (${default})."`
	PublicURL string `placeholder:"URL" env:"BASISLAB_PUBLIC_URL" help:"The address that users reach, if it is behind a proxy."`
	Open      bool   `env:"BASISLAB_OPEN" help:"Let anyone who reaches the server start a workspace."`
	workers
	database
}

func (s *serveCommand) Run(c console) error {
	site, err := newSite(s.Addr, s.PublicURL)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(c.ctx, "tcp", s.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer func() { _ = listener.Close() }()
	config := lab.Config{Workers: s.count(), Open: s.Open || site.private()}
	return s.withLab(c, config, func(l *lab.Lab) error {
		server := &http.Server{Handler: newRouter(l, site), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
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
			c.tell("New workspaces need an invitation: run basislab invite, or start with --open.")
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
	workers
}

func (w *workerCommand) Run(c console) error {
	if w.DatabaseURL == "" || w.count() == 0 {
		return errors.New("a worker needs --database-url, and --workers of 1 or more")
	}
	return database{DatabaseURL: w.DatabaseURL}.withLab(c, lab.Config{Workers: w.count()}, func(l *lab.Lab) error {
		c.tell("The worker is waiting for fits.")
		return l.Work(c.ctx)
	})
}
