package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models/match"
	"basislab/models/unit"
)

// Verdict is what a unit is, where the rows lie.
type Verdict string

// The verdicts. A unit gets the first that holds, so a Gaussian has beaten the line.
const (
	// Dead is for a unit that barely varies.
	Dead Verdict = "dead"
	// Linear, Gaussian and Multiscale are for one that a line, one Gaussian or several match within [match.Close].
	Linear     Verdict = "linear"
	Gaussian   Verdict = "gaussian"
	Multiscale Verdict = "multiscale"
	// Other is for the rest.
	Other Verdict = "other"
)

// Verdicts lists them in that order.
var Verdicts = []Verdict{Dead, Linear, Gaussian, Multiscale, Other}

// deadShare is how little a dead unit varies, beside its own argument or beside the other units of its layer.
const deadShare = 1e-4

// judge gives each unit its verdict and its share. outputSquares has the squared length of each one's output weights.
func judge(measurements []measurement, outputSquares []float64) []Unit {
	var squares, added float64
	for k, m := range measurements {
		deviation := m.moments.Deviation()
		squares += deviation * deviation
		added += deviation * math.Sqrt(outputSquares[k])
	}
	typical := math.Sqrt(squares / float64(len(measurements)))

	units := make([]Unit, len(measurements))
	for k, m := range measurements {
		units[k] = m.Unit
		units[k].Verdict = verdictOn(m.Unit)
		outputNorm := math.Sqrt(outputSquares[k])
		if added > 0 {
			units[k].Share = finite(m.moments.Deviation() * outputNorm / added)
		}
		if m.isDead(typical, outputNorm) {
			units[k].Verdict = Dead
			units[k].LineError = 0
			units[k].Errors = make([]float64, len(m.Errors))
			units[k].Width = 0
		}
	}
	return units
}

// isDead compares a unit's deviation with what it would be if the activation passed its argument on, and with that of a
// typical unit. Neither counts above 1, where a sigmoid saturates. A large output weight makes up for a small deviation:
// the far tail of a sigmoid is an exact Gaussian, and may carry a whole model.
func (m measurement) isDead(typical, outputNorm float64) bool {
	passedOn := min(m.moments.ZDeviation(), 1)
	if m.isGated {
		passedOn *= m.moments.UpSize()
	}
	return m.moments.Deviation()*max(outputNorm, 1) <= deadShare*max(passedOn, min(typical, 1)) || m.moments.IsConstant()
}

func verdictOn(u Unit) Verdict {
	switch {
	case u.LineError <= match.Close:
		return Linear
	case u.Errors[0] <= match.Close:
		return Gaussian
	case slices.Min(u.Errors) <= match.Close:
		return Multiscale
	}
	return Other
}

func summarise(units []Unit) Summary {
	s := Summary{Units: len(units), Verdicts: map[Verdict]int{}}
	for _, verdict := range Verdicts {
		s.Verdicts[verdict] = 0
	}
	for _, u := range units {
		s.Verdicts[u.Verdict]++
	}
	live := slices.DeleteFunc(slices.Clone(units), func(u Unit) bool { return u.Verdict == Dead })
	s.LineError = median(live, func(u Unit) float64 { return u.LineError })
	for count := range Gaussians {
		s.Errors = append(s.Errors, median(live, func(u Unit) float64 { return u.Errors[count] }))
	}
	return s
}

// median is 0 for no units.
func median(units []Unit, of func(Unit) float64) float64 {
	if len(units) == 0 {
		return 0
	}
	values := make([]float64, len(units))
	for k, u := range units {
		values[k] = of(u)
	}
	slices.Sort(values)
	return stat.Quantile(0.5, stat.Empirical, values, nil)
}

// Tally counts a layer's sigmoids in the memo's terms.
type Tally struct {
	Sigmoids int `json:"sigmoids"`
	AboveOne int `json:"above_one" doc:"How many have C ≥ 1, from either centre."`
	Matched  int `json:"matched" doc:"How many one Gaussian matches on the data, within 10% of their standard deviation, and a line does not."`
}

// HasPlainSigmoids reports whether the memo's own terms apply to the layer.
func (l Layer) HasPlainSigmoids() bool { return l.Activation == unit.Logistic.Name && !l.IsGated }

// Tally leaves out the sigmoids whose w is zero, since they have no centre.
func (l Layer) Tally() Tally {
	var t Tally
	for _, u := range l.Units {
		if u.Norm == 0 || !l.HasPlainSigmoids() {
			continue
		}
		t.Sigmoids++
		// ln C = −(θ + |w|) from one centre, and θ − |w| from the other.
		if math.Abs(u.Theta) >= u.Norm {
			t.AboveOne++
		}
		if u.Verdict == Gaussian {
			t.Matched++
		}
	}
	return t
}
