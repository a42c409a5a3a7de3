//go:build unix

// Package privatepg runs a PostgreSQL server that belongs to one program. It
// has no port and no password: its socket lies in a folder that only its owner
// can enter. It stops when the program does, even on kill -9, and its data is
// never deleted.
//
// server.go starts it and keeps it alive, and process.go is one of its lives. cluster.go makes its files, and binaries.go
// finds or downloads its programs, which relocate.go copies where its account cannot reach them.
// lock.go and socket.go let other commands find it.
package privatepg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Server is a running private PostgreSQL.
type Server struct {
	// URL connects to it.
	URL string

	config Config
	// state is the absolute path of the [stateFolder], and socket that of the socket's folder.
	state, socket string
	// lock is held from Start to Stop, so that no other program starts a server between two lives of this one.
	lock    *os.File
	stop    context.CancelFunc
	stopped chan struct{}
}

// checkEvery is how often the server's files are looked for, and how often a start that failed is tried again.
const checkEvery = time.Second

// Start starts the server whose data lies under config.DataDir, and creates it the first time.
// Should it crash or lose its socket, it is started again at the same URL.
func Start(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config, stopped: make(chan struct{})}
	if err := s.claim(ctx); err != nil {
		return nil, BlameDisk(config.DataDir, err)
	}
	p, err := s.launch(ctx)
	if err != nil {
		s.release()
		return nil, BlameDisk(config.DataDir, err)
	}
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(s.stopped)
		defer s.release()
		s.keepAlive(ctx, p)
	}()
	return s, nil
}

// Stop shuts the server down and waits for it.
func (s *Server) Stop() {
	s.stop()
	<-s.stopped
}

// claim locks the data folder, and makes a folder for the socket.
func (s *Server) claim(ctx context.Context) (err error) {
	s.state, err = filepath.Abs(filepath.Join(s.config.DataDir, stateFolder))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.state, 0o711); err != nil { //nolint:gosec // under root, the server's own user must pass through
		return fmt.Errorf("cannot create the data folder: %w", err)
	}
	s.lock, err = acquireLock(ctx, s.state)
	if err != nil {
		return err
	}
	// The socket is not under the data folder, as a socket's path is limited to about 100 bytes.
	s.socket, err = os.MkdirTemp("/tmp", "basislab-")
	if err != nil {
		return errors.Join(err, s.lock.Close())
	}
	s.URL = socketURL(s.socket)
	return nil
}

func (s *Server) release() {
	_ = os.RemoveAll(s.socket)
	_ = s.lock.Close()
}

func (s *Server) keepAlive(ctx context.Context, p *process) {
	for p != nil {
		p.watch(ctx)
		p.end()
		p = s.relaunch(ctx)
	}
}

// relaunch tries until the server runs, and tells each new reason why it does not. It returns nil if ctx ends first.
func (s *Server) relaunch(ctx context.Context) *process {
	told := ""
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(checkEvery): // The children of a server that crashed need a moment to notice.
		}
		p, err := s.launch(ctx)
		if err == nil {
			return p
		}
		reason := BlameDisk(s.config.DataDir, err).Error()
		if reason != told && s.config.Tell != nil && ctx.Err() == nil {
			s.config.Tell(reason)
		}
		told = reason
	}
}

func (s *Server) launch(ctx context.Context) (*process, error) {
	c, err := openCluster(ctx, s.state, s.config)
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.folder.Close() }()
	if err := c.prepareSocketFolder(s.socket); err != nil {
		return nil, err
	}
	if err := c.reachBinaries(ctx, s.socket); err != nil {
		return nil, err
	}
	if err := c.initialise(ctx); err != nil {
		return nil, err
	}
	return c.start(ctx, s.lock, s.socket, filepath.Join(s.state, logFile))
}
