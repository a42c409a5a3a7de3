//go:build unix

package privatepg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const lockFile = "lock"

const (
	// lockWait gives a server whose program was just killed a moment to stop.
	lockWait       = 5 * time.Second
	lockRetryEvery = 20 * time.Millisecond
	// findWait lets another program's server start, or recover from a crash.
	findWait       = 20 * time.Second
	findRetryEvery = 50 * time.Millisecond
)

func tryLock(lock *os.File) bool {
	return syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func acquireLock(ctx context.Context, state string) (*os.File, error) {
	lock, err := os.OpenFile(filepath.Clean(filepath.Join(state, lockFile)), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	deadline := time.Now().Add(lockWait)
	for !tryLock(lock) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			taken := fmt.Errorf("another Basis Lab is using %s; stop it, or choose another --data-dir", state)
			return nil, errors.Join(taken, lock.Close())
		}
		time.Sleep(lockRetryEvery)
	}
	return lock, nil
}

// inUse reports whether a program holds a data folder's lock.
func inUse(dataDir string) bool {
	lock, err := os.Open(filepath.Clean(filepath.Join(dataDir, stateFolder, lockFile)))
	if err != nil {
		return false
	}
	defer func() { _ = lock.Close() }()
	return !tryLock(lock)
}

// Find returns the URL of the server that another program runs on a data folder, or "" if no program uses the folder.
// It waits for a server that is being started or restarted.
func Find(ctx context.Context, dataDir string) (string, error) {
	deadline := time.Now().Add(findWait)
	for {
		if address, ok := Running(ctx, dataDir); ok {
			return address, nil
		}
		if !inUse(dataDir) {
			return "", nil
		}
		if time.Now().After(deadline) {
			return "", BlameDisk(dataDir, fmt.Errorf("a Basis Lab is using %s, but its database does not answer; "+
				"see that lab's log, and check that this command has the same /tmp", dataDir))
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(findRetryEvery):
		}
	}
}
