package sphere

import "math"

// Tally sums up an audit.
type Tally struct {
	Sigmoids int `json:"sigmoids"`
	AboveOne int `json:"above_one" doc:"How many have C ≥ 1, from either centre."`
	Matched  int `json:"matched" doc:"How many one Gaussian matches on the data, within 10% of their standard deviation."`
}

// Add counts a sigmoid, given the error of its match by one Gaussian.
func (t *Tally) Add(sigmoid Ridge, singleError float64) {
	t.Sigmoids++
	// ln C = −(θ + |w|) from one centre, and θ − |w| from the other.
	if math.Abs(sigmoid.Theta) >= sigmoid.Norm() {
		t.AboveOne++
	}
	if singleError <= Close {
		t.Matched++
	}
}
