package notation

import (
	"testing"
	"time"
)

func TestAClockIsReadAsDays(t *testing.T) {
	for cell, want := range map[string]float64{"12:00 AM": 0, "12:00pm": 0.5, "6:00 PM": 0.75, "-36:00:00": -1.5} {
		if got, ok := ParseClock(cell); !ok || got != want {
			t.Errorf("%s is %v, want %v", cell, got, want)
		}
	}
	for _, cell := range []string{"13:00 pm", "10:60", "10"} {
		if got, ok := ParseClock(cell); ok {
			t.Errorf("%s is read as %v", cell, got)
		}
	}
}

func TestADurationIsWrittenWithAllItsHours(t *testing.T) {
	got := FormatClock(-30*time.Hour - 1500*time.Millisecond)
	if got != "-30:00:01.5" {
		t.Errorf("got %s", got)
	}
}
