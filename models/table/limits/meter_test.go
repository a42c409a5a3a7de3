package limits

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestAMeterKeepsItsFirstRefusal(t *testing.T) {
	errFull := errors.New("no more memory")
	meter := NewMeter(t.Context(), func(bytes int) error {
		if bytes > 10 {
			return errFull
		}
		return nil
	})
	if err := meter.Charge(10); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{meter.Charge(11), meter.Charge(1), meter.Check(), meter.Refusal()} {
		if !errors.Is(err, errFull) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAStreamPastItsLimitFailsAndIsNotCutShort(t *testing.T) {
	meter := NewMeter(t.Context(), nil)
	for text, want := range map[string]error{"1234": nil, "12345": ErrFileTooLarge} {
		_, err := io.ReadAll(meter.Reader(strings.NewReader(text), 4, ErrFileTooLarge))
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}
