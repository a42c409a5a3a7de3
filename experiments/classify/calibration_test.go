package classify

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

// forecast draws log-odds, and events with those odds. The histogram is given the log-odds times a factor.
func forecast(rng *rand.Rand, rows int, centre, spread, factor float64) Histogram {
	h := NewHistogram()
	for range rows {
		logOdds := centre + spread*rng.NormFloat64()
		h.Add(1/(1+math.Exp(-factor*logOdds)), rng.Float64() < 1/(1+math.Exp(-logOdds)))
	}
	return h
}

// coverage is the share of the bins, over many tables of 1,000 rows with about 3% events, whose interval holds its mean.
func coverage(factor float64) float64 {
	rng := rand.New(rand.NewPCG(3, 4))
	var covered, bins int
	for range 200 {
		for _, bin := range forecast(rng, 1000, -4.2, 1.3, factor).Bins() {
			lower, upper := ShareInterval(bin.Events, bin.Rows)
			bins++
			if lower <= bin.Predicted && bin.Predicted <= upper {
				covered++
			}
		}
	}
	return share(covered, bins)
}

func TestBinsTellTrueProbabilitiesFromFalseOnes(t *testing.T) {
	honest := coverage(1)
	overconfident := coverage(2)
	if math.Abs(honest-0.9) > 0.04 || overconfident > 0.6 {
		t.Errorf("the intervals hold %.3f of true probabilities, and %.3f of overconfident ones", honest, overconfident)
	}
}

func TestBinsAreFewAndLargeAndHoldEveryRow(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, rows := range []int{10, 25, 300, 100_000} {
		for _, spread := range []float64{0, 1, 50} {
			bins := forecast(rng, rows, -2, spread, 1).Bins()
			counted := 0
			for i, bin := range bins {
				counted += bin.Rows
				if bin.Rows < LeastBinRows || i > 0 && bin.Predicted <= bins[i-1].Predicted {
					t.Errorf("%d rows have the bins %v", rows, bins)
				}
			}
			if counted != rows || len(bins) > mostBins {
				t.Errorf("%d rows have the bins %v", rows, bins)
			}
		}
	}
	if forecast(rng, LeastBinRows-1, 0, 1, 1).Bins() != nil {
		t.Error("too few rows have a bin")
	}
}

func TestARareEventIsSpreadOverSeveralBins(t *testing.T) {
	bins := forecast(rand.New(rand.NewPCG(7, 8)), 2000, -4.2, 1.3, 1).Bins()
	var events, most int
	for _, bin := range bins {
		events += bin.Events
		most = max(most, bin.Events)
	}
	if len(bins) < 4 || most > events/2 {
		t.Errorf("the bins are %v", bins)
	}
}

// These are R's prop.test(k, 20, conf.level = 0.9, correct = FALSE).
func TestShareIntervalIsWilsons(t *testing.T) {
	for events, want := range map[int][2]float64{0: {0, 0.1191578374}, 3: {0.06158241048, 0.3218280757}, 20: {0.8808421626, 1}} {
		lower, upper := ShareInterval(events, 20)
		if math.Abs(lower-want[0]) > 1e-9 || math.Abs(upper-want[1]) > 1e-9 {
			t.Errorf("%d of 20 gives %v to %v, want %v", events, lower, upper, want)
		}
	}
}

func TestCutoffsCountAsEachThresholdWouldPredict(t *testing.T) {
	probabilities := []float64{0, 0.0001, 0.03, 0.03, 0.031, 0.29, 0.5, 0.57, 0.999, 1}
	happened := func(r int) bool { return r%3 == 0 }
	h := NewHistogram()
	for r, p := range probabilities {
		h.Add(p, happened(r))
	}
	index := map[bool]int{true: 0, false: 1}
	for _, cutoff := range h.Cutoffs() {
		typed, _ := strconv.ParseFloat(strconv.FormatFloat(cutoff.Threshold, 'f', 4, 64), 64)
		want := NewConfusion(2)
		for r, p := range probabilities {
			want[index[happened(r)]][index[p >= typed]]++
		}
		if !reflect.DeepEqual(cutoff.Confusion(), want) {
			t.Errorf("got %+v, want %v", cutoff, want)
		}
	}
}
