package diskguard

import (
	"context"
	"io"
	"os"
	"sync"

	"basislab/internal/disk"
)

// spoolStep is how much of an upload is read between two looks at the disk. A smaller upload is never refused here.
const spoolStep = 128 << 10

// Spooled wraps the body of an upload, which net/http keeps in a temporary file. Reading it gives [ErrFull]
// before that file fills its disk. Bytes count as they arrive, so a client cannot hold room by announcing a size.
func (g *Guard) Spooled(ctx context.Context, body io.ReadCloser) io.ReadCloser {
	reserve := sync.OnceValue(func() int64 {
		footprint, _ := g.store.Footprint(ctx) // Without it, the reserve is that of an empty database.
		return reserveFor(footprint, 0)
	})
	return &spooledBody{ReadCloser: body, hasRoom: func() bool { return g.maySpool(ctx, reserve) }}
}

// maySpool reports whether the temporary folder has room for more.
func (g *Guard) maySpool(ctx context.Context, reserve func() int64) bool {
	temporary, err := disk.Measure(os.TempDir())
	if err != nil || temporary.Total == 0 {
		return true
	}
	data, err := disk.Measure(g.dataDir)
	if err != nil || data.Device != temporary.Device {
		// The disk may still be an outside database's. A small one, such as a tmpfs, keeps a tenth free.
		return temporary.Free >= min(disk.Least, temporary.Total/10)
	}
	// The file lasts for one request, so it may borrow half of the database's reserve.
	keepFree := int64(ample)
	if temporary.Free < scarceBelow {
		keepFree = max(reserve()/2, disk.Least)
	}
	return g.ledger.grantIf(ctx, 0, func(granted int64) bool { return temporary.Free-granted >= keepFree })
}

type spooledBody struct {
	io.ReadCloser
	hasRoom func() bool
	// unchecked is how many bytes were read since the last look at the disk.
	unchecked int
}

func (b *spooledBody) Read(p []byte) (int, error) {
	if b.unchecked >= spoolStep {
		if !b.hasRoom() {
			return 0, ErrFull
		}
		b.unchecked = 0
	}
	n, err := b.ReadCloser.Read(p)
	b.unchecked += n
	return n, err
}
