package limits

import (
	"context"
	"io"
)

// What readers charge for.
const (
	// StringBytes is the size of a string apart from its text.
	StringBytes = 16
	// BytesPerByteRead allows for a buffer that grows by doubling, and for the text that is copied from it.
	BytesPerByteRead = 3
)

// Meter is asked before a reader takes memory. It stops the reader when that is refused or the context ends.
type Meter struct {
	ctx     context.Context
	reserve func(bytes int) error
	refusal error
}

// NewMeter returns a meter that asks reserve for memory. A nil reserve grants everything.
func NewMeter(ctx context.Context, reserve func(bytes int) error) *Meter {
	return &Meter{ctx: ctx, reserve: reserve}
}

// Charge asks for memory. After one refusal, it refuses everything.
func (m *Meter) Charge(bytes int) error {
	if m.refusal == nil {
		m.refusal = m.ctx.Err()
	}
	if m.refusal == nil && m.reserve != nil {
		m.refusal = m.reserve(bytes)
	}
	return m.refusal
}

// Check is for a long loop that takes no memory. It returns an error if the reading must stop.
func (m *Meter) Check() error { return m.Charge(0) }

// Refusal returns the error that stopped the reading, if any did. A library may have reworded it on its way up.
func (m *Meter) Refusal() error { return m.refusal }

// Reader returns a stream that charges for what is read from it. Past mostBytes it fails with tooLarge,
// where [io.LimitReader] would silently cut the table short.
func (m *Meter) Reader(from io.Reader, mostBytes int64, tooLarge error) io.Reader {
	return &meteredReader{from: from, left: mostBytes, tooLarge: tooLarge, meter: m}
}

type meteredReader struct {
	from     io.Reader
	left     int64
	tooLarge error
	meter    *Meter
}

func (r *meteredReader) Read(p []byte) (int, error) {
	n, readErr := r.from.Read(p)
	r.left -= int64(n)
	if r.left < 0 {
		return 0, r.tooLarge
	}
	if err := r.meter.Charge(BytesPerByteRead * n); err != nil {
		return 0, err
	}
	return n, readErr
}
