package diskguard

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSpoolingStopsWhenTheRoomIsGone(t *testing.T) {
	cases := []struct {
		name               string
		size, stepsAllowed int
		wantRead           int
		wantErr            error
	}{
		{"a small upload on a full disk", spoolStep - 1, 0, spoolStep - 1, nil},
		{"a large upload with room", 3 * spoolStep, 3, 3 * spoolStep, nil},
		{"a large upload on a disk that fills", 3 * spoolStep, 1, 2 * spoolStep, ErrFull},
	}
	for _, c := range cases {
		source := strings.NewReader(strings.Repeat("x", c.size))
		checks := 0
		hasRoom := func() bool {
			checks++
			return checks <= c.stepsAllowed
		}
		body := &spooledBody{ReadCloser: io.NopCloser(source), hasRoom: hasRoom}
		read, err := io.ReadAll(iotest.OneByteReader(body))
		if len(read) != c.wantRead || !errors.Is(err, c.wantErr) {
			t.Errorf("%s: read %d bytes with %v, want %d with %v", c.name, len(read), err, c.wantRead, c.wantErr)
		}
	}
}
