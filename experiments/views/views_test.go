package views

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/models/table"
)

func sourceOf(t *testing.T, csv, target string, withData bool) *Source {
	t.Helper()
	rows, err := table.Read(strings.NewReader(csv), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := experiments.Run(t.Context(), rows, experiments.Spec{Target: target}, experiments.Options{Detail: true, Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	return NewSource(r.Model, r.Summary, r.Detail, withData)
}

func mustSlice(t *testing.T, s *Source, cut Cut) *Slice {
	t.Helper()
	slice, err := s.Slice(cut)
	if err != nil {
		t.Fatal(err)
	}
	return slice
}

// The example has a Gaussian of width 0.5 and height 1.5 at 2, and a sigmoid of slope 3.
func TestCardsAreInTheUsersUnits(t *testing.T) {
	s := sourceOf(t, examples.Find("curve").CSV(), "signal", true)
	near := func(text string, want, within float64) bool {
		got, err := strconv.ParseFloat(strings.TrimLeft(text, "±+− "), 64)
		return err == nil && math.Abs(got-want) < within
	}
	cards := s.Units(0).Cards
	peak := slices.IndexFunc(cards, func(c Card) bool {
		return c.Radial && near(c.Terms[0].Centre, 2, 0.05) && near(c.Terms[0].Reach, 0.5, 0.06)
	})
	if len(cards) != 3 || peak < 0 || cards[0].Radial || !near(cards[0].Terms[0].Slope, 3, 0.5) {
		t.Fatalf("got %+v", cards)
	}
	if !near(cards[peak].Strongest[0].Cells[0], 2, 0.1) || math.Abs(float64(cards[peak].Profile.Y[0])-1.5) > 0.15 {
		t.Errorf("its strongest row is %v, and its height %v", cards[peak].Strongest[0], cards[peak].Profile.Y[0])
	}
	const atTwo, atEight = curvePoints / 5, 4 * curvePoints / 5
	on, off := mustSlice(t, s, Cut{}), mustSlice(t, s, Cut{Off: []int{peak + 1}})
	if math.Abs(float64(on.Answers[0][atTwo]-off.Answers[0][atTwo])-1.5) > 0.15 || math.Abs(float64(on.Answers[0][atEight]-off.Answers[0][atEight])) > 1e-3 {
		t.Error("switching the peak off should remove it, and nothing else")
	}
	if on.Territory[atTwo] != peak+1 || off.Error < 2*off.FullError {
		t.Errorf("unit %d holds the peak, and without it the error is %v", on.Territory[atTwo], off.Error)
	}
}

func TestOutlinesLieAtHalfHeight(t *testing.T) {
	slice := mustSlice(t, sourceOf(t, examples.Find("surface").CSV(), "height", true), Cut{})
	user := func(step Float) float64 { return -10 + 20*float64(step)/(surfaceSide-1) }
	// The example has a cluster of width 1.6 at (−6, −5), on a slope centred on x + y = 0.
	for name, miss := range map[string]func(x, y float64) float64{
		"circle": func(x, y float64) float64 { return math.Hypot(x+6, y+5) - 1.6*math.Sqrt(2*math.Ln2) },
		"line":   func(x, y float64) float64 { return x + y },
	} {
		if !slices.ContainsFunc(slice.Units, func(u SliceUnit) bool {
			return len(u.Outline) > 20 && !slices.ContainsFunc(u.Outline, func(s [4]Float) bool { return math.Abs(miss(user(s[0]), user(s[1]))) > 0.25 })
		}) {
			t.Errorf("no outline follows the %s", name)
		}
	}
}

func TestWithoutDataNoCellIsShown(t *testing.T) {
	rng, csv, cells := rand.New(rand.NewPCG(1, 1)), "a,b,c,y\n", map[string]bool{}
	for r := range 120 {
		a, b, c := rng.Float64(), math.Exp(2*rng.NormFloat64()), rng.Float64()
		row := fmt.Sprintf("%.6f7,%.6f7,%.6f7,%.6f7", a, b, c, math.Sin(5*a)+math.Log(b)+0.1*rng.Float64())
		for cell := range strings.SplitSeq(row, ",") {
			cells[strings.TrimPrefix(cell, "-")] = true
		}
		if r == 5 {
			_, row, _ = strings.Cut(row, ",")
			row = "," + row
		}
		csv += row + "\n"
	}
	for _, withData := range []bool{true, false} {
		s := sourceOf(t, csv, "y", withData)
		all, err := json.Marshal([]any{s.Model, s.Summary, s.Fit(), s.Units(0), s.Regions(), s.Audit(0), mustSlice(t, s, Cut{}), mustSlice(t, s, Cut{X: "b", Y: "b"})})
		if err != nil {
			t.Fatal(err)
		}
		shown := slices.ContainsFunc(regexp.MustCompile(`\d+\.\d+`).FindAllString(string(all), -1), func(number string) bool { return cells[number] })
		if shown != withData {
			t.Errorf("with data %v: a cell is shown: %v", withData, shown)
		}
		for _, part := range []string{`"lines"`, `"points"`, `"point_x"`, `"strongest"`, `"anchors"`, `"nearest"`, "on line 7"} {
			if strings.Contains(string(all), part) != withData {
				t.Errorf("with data %v: wrong about %s", withData, part)
			}
		}
	}
}
