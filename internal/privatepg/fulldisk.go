package privatepg

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"basislab/internal/disk"
)

// BlameDisk replaces a failure of the server on a data folder if its cause is a full disk.
// PostgreSQL's own words for that speak of corruption, or are lost because its log is on the same disk.
func BlameDisk(dataDir string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	// The text counts too, since initdb clears up after itself. PostgreSQL runs in the C locale.
	text := strings.ToLower(err.Error())
	noSpace := strings.Contains(text, "no space left on device") || strings.Contains(text, "disk quota exceeded")
	dataDiskIsFull := disk.Full(dataDir)
	if !dataDiskIsFull && !noSpace {
		return err
	}
	full := dataDir
	if !dataDiskIsFull && disk.Full("/tmp") { // The socket lies there.
		full = "/tmp"
	}
	return fmt.Errorf("the disk that holds %s is full, so the database cannot run; nothing is lost, "+
		"and it needs %d MB free to start", full, disk.Least>>20)
}
