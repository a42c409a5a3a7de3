package hybrid

import (
	"math"

	"basislab/models"
)

// page says how much error a smaller network is worth. A network of some length is charged
//
//	worth·overflow + slightWorth·ln(length + size),  where overflow = length²/(length² + size²),
//
// on the scale of the logarithm of its error. That presses hardest on one of nearly the page's size. A network
// well within a page gains little by shrinking, and so does one that will fill several whatever is done.
type page struct {
	worth, size float64
	// unitLength is what a unit adds to the length, beside its numbers and its output weights' places.
	unitLength float64
}

// lengthOf measures how much there is to read of a network.
func (p page) lengthOf(n models.Network) float64 {
	ofUnit := p.unitLength + outputLength*float64(n.Outputs())
	return float64(n.NeededSize()) + ofUnit*float64(n.Units())
}

func (p page) overflow(length float64) float64 {
	return length * length / (length*length + p.size*p.size)
}

func (p page) charge(n models.Network) float64 {
	length := p.lengthOf(n)
	return p.worth*p.overflow(length) + slightWorth*math.Log(length+p.size)
}

// marginalCharge is the derivative of that by the length.
func (p page) marginalCharge(n models.Network) float64 {
	length := p.lengthOf(n)
	overflow := p.overflow(length)
	return p.worth*2*overflow*(1-overflow)/length + slightWorth/(length+p.size)
}

// cost is what the student minimises: the logarithm of its error on new rows, plus the charge for its length.
func (l *lesson) cost(n models.Network) float64 {
	return math.Log(l.expectedError+l.excess(n)) + l.page.charge(n)
}

// costOfMember is that of one of the teacher's own models, which is judged by its error on held rows. Where
// it has the true form of the function, its distance from the teacher is the teacher's fault.
func (l *lesson) costOfMember(n models.Network, heldError float64) float64 {
	return math.Log(heldError+leastExpectedError) + memberHandicap + l.page.charge(n)
}

// distance is n's mean squared difference, or Kullback-Leibler divergence, from the teacher.
func (l *lesson) distance(n models.Network) float64 {
	return max(l.exam.ErrorOf(n)-l.teacherError, 0)
}

// excess is what n adds to the teacher's error. A slight distance counts for
// less than itself, since the first thing that a student leaves out is the teacher's own noise.
func (l *lesson) excess(n models.Network) float64 {
	distance := l.distance(n)
	return distance * distance / (distance + l.teacherNoise*l.expectedError)
}

// price is the loss on one row that costs as much as one more number in n.
func (l *lesson) price(n models.Network) float64 {
	lossPerError := 1 / l.rows.Likelihood.MeanError(1, 1)
	return l.page.marginalCharge(n) * l.expectedError * lossPerError
}

// cheapest returns the network of the least cost, and of equal ones the first.
func (l *lesson) cheapest(networks []models.Network) models.Network {
	best := networks[0]
	leastCost := l.cost(best)
	for _, n := range networks[1:] {
		cost := l.cost(n)
		if cost < leastCost {
			best, leastCost = n, cost
		}
	}
	return best
}

func (l *lesson) cheaper(a, b models.Network) models.Network {
	return l.cheapest([]models.Network{a, b})
}
