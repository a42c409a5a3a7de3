package fit

import (
	"math"

	"basislab/models"
	"basislab/models/dense"
)

// objective is a network's cost on some rows, as the solvers want it. It
// writes the parameters that it is given into the network.
type objective struct {
	data data
	pass models.Pass

	probabilities, mix, jacobian dense.Matrix
	residuals                    [dense.BlockSize]float64
}

func newObjective(n models.Network, d data) *objective {
	return &objective{data: d, pass: models.Pass{Network: n}}
}

// blocks runs the network over the rows, and yields its answers beside y.
func (o *objective) blocks(params []float64) func(func(answers, y dense.Matrix) bool) {
	return func(yield func(answers, y dense.Matrix) bool) {
		o.pass.Network.SetParams(params)
		for from, to := range dense.Blocks(o.data.rows()) {
			o.pass.Forward(o.data.x.ColRange(from, to))
			if !yield(o.data.answers(&o.probabilities, o.pass.Outputs), o.data.y.ColRange(from, to)) {
				return
			}
		}
	}
}

func (o *objective) Cost(params []float64) (cost float64) {
	for answers, y := range o.blocks(params) {
		cost += o.data.cost(answers, y)
	}
	return cost
}

func (o *objective) CostGradient(gradient, params []float64) (cost float64) {
	clear(gradient)
	for answers, y := range o.blocks(params) {
		cost += o.data.cost(answers, y)
		o.data.slopes(&o.mix, answers, y)
		o.pass.AddGradient(gradient, o.mix)
	}
	return cost
}

func (o *objective) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	for answers, y := range o.blocks(params) {
		o.mix.Resize(o.data.outputs(), y.Cols)
		o.jacobian.Resize(len(params), y.Cols)
		for question := range max(y.Rows-1, 1) {
			if o.data.classifies() {
				o.classResiduals(question, answers, y)
			} else {
				o.mix.Fill([]float64{1})
				for r, answer := range answers.Row(0) {
					o.residuals[r] = answer - y.At(0, r)
				}
			}
			o.pass.Jacobian(o.jacobian, o.mix)
			if !yield(o.jacobian, o.residuals[:y.Cols]) {
				return
			}
		}
	}
}

// classResiduals writes one term of the Gauss-Newton model of a softmax. Its
// Hessian diag(p) − ppᵀ is a sum of K−1 outer products, one for each question
// "class c, or a later one?". With s = Σ_{k>c} p_k and q = p_c/(p_c + s), the
// term's direction is e_c − p_{k>c}/s, its weight q·s, and its slope
// q·Σ_{k≥c} y_k − y_c.
func (o *objective) classResiduals(c int, p, y dense.Matrix) {
	o.mix.Fill(nil)
	unscored := p.Rows - o.mix.Rows // of two classes, the first has no output
	for r := range y.Cols {
		later, laterY := leastProbability, 0.0
		for k := c + 1; k < p.Rows; k++ {
			later, laterY = later+p.At(k, r), laterY+y.At(k, r)
		}
		q := p.At(c, r) / (p.At(c, r) + later)
		root := math.Sqrt(q*later) + 1e-9
		o.residuals[r] = (q*laterY - (1-q)*y.At(c, r)) / root
		if c >= unscored {
			o.mix.Set(c-unscored, r, root)
		}
		for k := c + 1; k < p.Rows; k++ {
			o.mix.Set(k-unscored, r, -root*p.At(k, r)/later)
		}
	}
}
