package views

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// near reports whether a number that is written for a reader is within some distance of another.
func near(text string, want, within float64) bool {
	got, err := strconv.ParseFloat(strings.TrimLeft(text, "±+− "), 64)
	return err == nil && math.Abs(got-want) < within
}

// peakCard finds the Gaussian of the curve example, which has width 0.5 and height 1.5 at 2.
func peakCard(t *testing.T, s *Source) Card {
	t.Helper()
	cards := s.Units(0).Cards
	peak := slices.IndexFunc(cards, func(c Card) bool {
		return c.Radial && near(c.Terms[0].Centre, 2, 0.05) && near(c.Terms[0].Reach, 0.5, 0.06)
	})
	if peak < 0 {
		t.Fatalf("no card is the peak's: %+v", cards)
	}
	return cards[peak]
}

func TestCardsAreInTheUsersUnits(t *testing.T) {
	s := exampleSource(t, "curve")
	cards := s.Units(0).Cards
	if len(cards) != 3 || cards[0].Radial || !near(cards[0].Terms[0].Slope, 3, 0.5) {
		t.Fatalf("want three units, the first a sigmoid of slope 3, and got %+v", cards)
	}
	peak := peakCard(t, s)
	if !near(peak.Strongest[0].Cells[0], 2, 0.1) {
		t.Errorf("the peak's strongest row is %v", peak.Strongest[0])
	}
	if math.Abs(float64(peak.Profile.Y[0])-1.5) > 0.15 {
		t.Errorf("the peak's height is %v", peak.Profile.Y[0])
	}
}

func TestAPageBeyondTheLastHasNoCards(t *testing.T) {
	s := exampleSource(t, "curve")
	for _, page := range []int{1, math.MaxInt} {
		cards := s.Units(page).Cards
		if cards == nil || len(cards) > 0 {
			t.Errorf("page %d has %#v, want an empty list", page, cards)
		}
	}
}
