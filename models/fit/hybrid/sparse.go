package hybrid

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/optim"
	"basislab/models/unit"
)

// sparseTraining charges a price for each number of a network that is not 0. A smooth
// penalty stands in for that count: price·ln(softness + |weight|).
// If its context ends it returns early, which the caller must check.
//
// Source: Candès, Wakin and Boyd (2008), Enhancing sparsity by reweighted ℓ1 minimization.
type sparseTraining struct {
	ctx context.Context
	// price is on the scale of one row's loss.
	price float64
	// keepsZeros holds a weight at 0 once it is there. Newton's steps always do.
	keepsZeros bool
	// needsFloat64 is for so little noise that JᵀJ in float32 would hide it.
	needsFloat64 bool
}

// course is how to train by Adam.
type course struct {
	steps int
	// rate is the highest, and softness that at the start.
	rate, softness float64
}

// times returns the course with its steps multiplied.
func (c course) times(factor float64) course {
	c.steps = int(factor * float64(c.steps))
	return c
}

func (c course) rateAt(done float64) float64 {
	return c.rate * min(1, (done+warmingStart)/warmingShare, (1-done)/coolingShare)
}

func (c course) softnessAt(done float64) float64 {
	return c.softness * math.Pow(lastSoftness/c.softness, min(done/hardeningShare, 1))
}

// byAdam returns a trained copy of n. The noise of the batches keeps idle
// weights from resting at 0, so part of the way through they are cut for good.
func (s sparseTraining) byAdam(n models.Network, shuffled train.Problem, c course) models.Network {
	trainer := train.NewAdam(n.Clone(), shuffled)
	s.run(trainer, c, 0, cuttingShare)
	n = trainer.Network
	s.cutIdleWeights(n, train.MeanCurvatures(n, shuffled), adamIdleShare)
	s.keepsZeros = true
	s.run(trainer, c, cuttingShare, 1)
	return tidied(n)
}

// run takes the part of a course between two shares of its steps.
func (s sparseTraining) run(trainer *train.Adam, c course, from, to float64) {
	prices := dense.Scaled(s.price, numbersAtStake(trainer.Network))
	ofCourse := func(done float64) float64 { return from + (to-from)*done }
	trainer.Run(s.ctx, train.Course{
		Steps: c.times(to - from).steps,
		Rate:  func(done float64) float64 { return c.rateAt(ofCourse(done)) },
		Penalise: func(slopes, params []float64, done float64) {
			softness := c.softnessAt(ofCourse(done))
			for i, weight := range params {
				slopes[i] = prices[i] / (softness + math.Abs(weight))
				if s.keepsZeros && weight == 0 && prices[i] > 0 {
					slopes[i] = math.Inf(1)
				}
			}
		},
	})
}

// byNewton returns a copy of n after at most so many Levenberg-Marquardt steps. Before
// each, the penalty is replaced by the ridge that has the same slope.
func (s sparseTraining) byNewton(n models.Network, p train.Problem, steps int) models.Network {
	n = n.Clone()
	rows := p.TotalWeight()
	atStake := numbersAtStake(n)
	wasZero := n.Params()
	solver := train.NewSolver(s.ctx, n, p)
	solver.Tolerance = newtonTolerance
	solver.NegligibleCurvature = negligibleCurvature
	solver.Float32Gram = !s.needsFloat64
	for range steps {
		for i, weight := range solver.Params {
			size := math.Abs(weight)
			solver.Penalty[i] = s.price * rows * (atStake[i]/(size*(size+newtonSoftness)+zeroSquare) + newtonRidge)
		}
		stop, err := solver.Run(s.ctx, 1)
		if err != nil {
			return n
		}
		if stop != optim.StepLimit {
			break
		}
	}
	curvatures := make([]float64, n.Size())
	for i := range curvatures {
		if wasZero[i] != 0 {
			curvatures[i] = solver.Curvature(i) / rows
		}
	}
	n.SetParams(solver.Params)
	s.cutIdleWeights(n, curvatures, newtonIdleShare) // a ridge only brings a weight near 0
	return tidied(n)
}

// newtonWork estimates the operations of one such step, which skips the zeros.
func newtonWork(n models.Network, p train.Problem) float64 {
	numbers := float64(n.NeededSize())
	return numbers * numbers * float64(p.Rows()*p.Likelihood.Terms())
}

// cutIdleWeights sets a weight to 0, in place, if that alone would raise the loss by less than a share of its price.
//
// Source: LeCun, Denker and Solla (1990), Optimal Brain Damage.
func (s sparseTraining) cutIdleWeights(n models.Network, curvatures []float64, share float64) {
	atStake := numbersAtStake(n)
	params := n.Params()
	for i, weight := range params {
		if curvatures[i]*weight*weight/2 < share*s.price*atStake[i] {
			params[i] = 0
		}
	}
	n.SetParams(params)
}

// numbersAtStake says, for each parameter, how many numbers the network loses if it is 0. A Gaussian loses its centre's too.
func numbersAtStake(n models.Network) []float64 {
	stakes := n.Clone()
	for _, block := range stakes.Blocks {
		clear(block.Params)
		floats.AddConst(1, block.Field(0).Data)
		if block.Kind == unit.Gaussian {
			floats.AddConst(1, block.Field(0).Data)
		}
	}
	clear(stakes.Weights.Data)
	floats.AddConst(1, stakes.Weights.Data)
	clear(stakes.Bias)
	return stakes.Params()
}

// tidied returns the same function without the units that are constant, or
// that no output reads, and without a Gaussian's centre on the inputs that it ignores. One unit always stays.
func tidied(n models.Network) models.Network {
	n = n.Clone()
	constants := n.Values(dense.New(n.Inputs, 1))
	var alive []int
	for k := range n.Units() {
		block, at := n.Unit(k)
		inputWeights := block.Field(0).Row(at)
		if block.Kind == unit.Gaussian {
			clearIgnored(block.Field(1).Row(at), inputWeights)
		}
		outputWeights := n.Weights.Col(k)
		isDead := floats.Norm(inputWeights, 1) == 0 || floats.Norm(outputWeights, 1) == 0
		isLastHope := k == n.Units()-1 && alive == nil
		if isDead && !isLastHope {
			floats.AddScaled(n.Bias, constants.At(k, 0), outputWeights)
		} else {
			alive = append(alive, k)
		}
	}
	return n.Select(alive)
}

func clearIgnored(centre, metric []float64) {
	for j, weight := range metric {
		if weight == 0 {
			centre[j] = 0
		}
	}
}
