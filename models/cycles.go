package models

import "math"

// Cycle is a period of the calendar, in days.
type Cycle float64

// The cycles that a date may offer. A year is the Gregorian calendar's mean.
const (
	Year Cycle = 365.2425
	Week Cycle = 7
	Day  Cycle = 1
)

// Cycles lists them in the order of their features.
var Cycles = []Cycle{Year, Week, Day}

var cycleAdjectives = map[Cycle]string{Year: "yearly", Week: "weekly", Day: "daily"}

// WaveScale is the deviation of a sine over a whole cycle. A wave's feature is its value over that.
const WaveScale = math.Sqrt2 / 2

// Wave is the sine or the cosine of a date's place in a cycle. The cycles start at midnight UTC on Thursday 1 January 1970.
type Wave struct {
	Cycle    Cycle
	IsCosine bool
}

// Waves lists the input's, in the order of their features.
func (in Input) Waves() []Wave {
	var waves []Wave
	for _, cycle := range in.Cycles {
		waves = append(waves, Wave{Cycle: cycle}, Wave{Cycle: cycle, IsCosine: true})
	}
	return waves
}

// At returns the wave's value, from −1 to 1, so many days after the start of 1970.
func (w Wave) At(days float64) float64 {
	// The whole cycles are taken out exactly, so that two Mondays get the very same features.
	angle := 2 * math.Pi * math.Mod(days, float64(w.Cycle)) / float64(w.Cycle)
	if w.IsCosine {
		return math.Cos(angle)
	}
	return math.Sin(angle)
}

// Name is such as "yearly sine".
func (w Wave) Name() string {
	if w.IsCosine {
		return cycleAdjectives[w.Cycle] + " cosine"
	}
	return cycleAdjectives[w.Cycle] + " sine"
}

// encode leaves dst as it is for a gap.
func (w Wave) encode(dst, raw []float64) {
	for r, days := range raw {
		value := w.At(days)
		if !math.IsNaN(value) {
			dst[r] = value / WaveScale
		}
	}
}
