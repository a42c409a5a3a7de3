package train

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// Problem is the rows to fit, as a network sees them. Its methods never change
// it, and the problems that they return may share its storage.
type Problem struct {
	// X is features × rows.
	X dense.Matrix
	// Y has one row for a number, scaled as its likelihood asks, or one for each class with its probability.
	Y          dense.Matrix
	Likelihood likelihood.Likelihood
	Sampling
	// Scales holds each feature's deviation in the user's units, or 0 for an
	// indicator. It is nil if the features are not the table's own.
	Scales []float64
	// Owners holds the input that each feature comes from. It is nil where Scales is.
	Owners []int

	// origins holds each row's place in the whole problem. It is nil in that one.
	origins []int
}

// Sampling says how the rows were drawn. The zero value is independent rows that count alike.
type Sampling struct {
	// Weights, if not nil, says how many times each row counts in a loss. All are positive.
	// Where units are only placed, as by k-means, each row counts once.
	Weights []float64
	// Groups, if not nil, labels the rows that share an error, such as the visits
	// of one patient. They are held out, and left out, together.
	Groups []int
}

// The samples on which a recipe works when a table is large.
const (
	// SearchRows bounds the rows on which a network's structure is sought, since a search trains many networks.
	SearchRows = 4000
	// TrainingRows bounds the rows on which a network of known structure is trained.
	TrainingRows = 5 * SearchRows
)

// Rows returns the number of rows.
func (p Problem) Rows() int { return p.Y.Cols }

// Features returns the number of features.
func (p Problem) Features() int { return p.X.Rows }

// Outputs returns the number of a network's outputs.
func (p Problem) Outputs() int { return p.Likelihood.Outputs() }

// Classes returns the number of classes, or 0 if the target is a number.
func (p Problem) Classes() int { return p.Likelihood.Classes() }

// TotalWeight returns the number of rows, each counted by its weight: the n of every formula.
func (p Problem) TotalWeight() float64 { return likelihood.TotalWeight(p.Weights, p.Rows()) }

// Labels returns the rows of Y that have an output. Of two classes, the first has none.
func (p Problem) Labels() dense.Matrix { return p.Y.RowRange(p.Y.Rows-p.Outputs(), p.Y.Rows) }

// WithRows returns the problem of the listed rows.
func (p Problem) WithRows(rows []int) Problem {
	p.X = p.X.PickCols(rows)
	p.Y = p.Y.PickCols(rows)
	p.Sampling = p.Pick(rows)
	origins := make([]int, len(rows))
	for at, r := range rows {
		origins[at] = p.origin(r)
	}
	p.origins = origins
	return p
}

func (p Problem) origin(row int) int {
	if p.origins == nil {
		return row
	}
	return p.origins[row]
}

// WithFeatures returns the problem of the listed features.
func (p Problem) WithFeatures(features []int) Problem {
	p.X = p.X.PickRows(features)
	if p.Scales != nil {
		p.Scales = dense.Pick(p.Scales, features)
		p.Owners = dense.Pick(p.Owners, features)
	}
	return p
}

// WithX returns the same rows with other features, such as the values of some units.
func (p Problem) WithX(x dense.Matrix) Problem {
	p.X = x
	p.Scales = nil
	p.Owners = nil
	return p
}

// Winsorised returns the problem with its outlying targets drawn in towards some scores.
func (p Problem) Winsorised(scores dense.Matrix) Problem {
	p.Y = p.Likelihood.Winsorise(p.Y, scores)
	return p
}

// IsNumber reports whether the target is one. It then has left-out residuals, and an interval.
func (p Problem) IsNumber() bool {
	_, ok := p.Likelihood.(likelihood.WithInterval)
	return ok
}

// Linearised returns the least-squares problem that has the same gradient and curvature at some scores:
// one step of iteratively reweighted least squares. Its targets are scores. p must be a number's.
func (p Problem) Linearised(scores dense.Matrix) Problem {
	if p.Likelihood.IsLeastSquares() {
		return p
	}
	predictions := p.Predictions(scores)
	var gradient dense.Matrix
	p.Gradient(&gradient, predictions)
	p.Weights = p.Curvatures(predictions)
	floats.Div(gradient.Data, p.Weights)
	p.Y = scores.Clone()
	floats.Sub(p.Y.Data, gradient.Data)
	p.Likelihood = likelihood.Gaussian{}
	return p
}

// Sample returns at most n rows, drawn at random and left in their order.
func (p Problem) Sample(rng *rand.Rand, n int) Problem {
	if p.Rows() <= n {
		return p
	}
	return p.WithRows(dense.Sample(rng, p.Rows(), n))
}

// rowRange returns a view of the rows from one up to another, as a whole problem.
func (p Problem) rowRange(from, to int) Problem {
	p.X = p.X.ColRange(from, to)
	p.Y = p.Y.ColRange(from, to)
	p.origins = nil
	if p.Weights != nil {
		p.Weights = p.Weights[from:to]
	}
	if p.Groups != nil {
		p.Groups = p.Groups[from:to]
	}
	return p
}

// Predictions turns scores into predictions of Y.
func (p Problem) Predictions(scores dense.Matrix) dense.Matrix {
	return p.Likelihood.Link(new(dense.Matrix), scores)
}

// Loss returns the loss of some predictions, summed over the rows.
func (p Problem) Loss(predictions dense.Matrix) float64 {
	return p.Likelihood.Loss(predictions, p.Y, p.Weights)
}

// Gradient writes the derivative of that loss by each score into dst.
func (p Problem) Gradient(dst *dense.Matrix, predictions dense.Matrix) {
	p.Likelihood.Gradient(dst, predictions, p.Y)
	scaleColumns(*dst, p.Weights)
}

// Curvatures returns its second derivative at each row, averaged over the outputs.
func (p Problem) Curvatures(predictions dense.Matrix) []float64 {
	curvatures := p.Likelihood.Curvatures(predictions)
	if p.Weights != nil {
		floats.Mul(curvatures, p.Weights)
	}
	return curvatures
}

// MeanError returns the mean squared error, or the log loss, of some scores.
func (p Problem) MeanError(scores dense.Matrix) float64 {
	return likelihood.MeanErrorOf(p.Likelihood, scores, p.Y, p.Weights)
}

// ErrorOf returns the mean error of a network.
func (p Problem) ErrorOf(n models.Network) float64 { return p.MeanError(n.Evaluate(p.X)) }

// ConstantScores returns the scores of the model that ignores its inputs.
func (p Problem) ConstantScores() []float64 { return p.Likelihood.ConstantScores(p.Y, p.Weights) }

// RowsByClass lists the rows of each class. A number has one class.
func (p Problem) RowsByClass() [][]int {
	rows := make([][]int, p.Y.Rows)
	for r, class := range likelihood.Likeliest(p.Y) {
		rows[class] = append(rows[class], r)
	}
	return rows
}

// Weight returns the weight of a row.
func (s Sampling) Weight(row int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[row]
}

// Pick returns the sampling of the listed rows.
func (s Sampling) Pick(rows []int) Sampling {
	if s.Weights != nil {
		s.Weights = dense.Pick(s.Weights, rows)
	}
	if s.Groups != nil {
		s.Groups = dense.Pick(s.Groups, rows)
	}
	return s
}

// rootWeights returns √weight for each row, or nil. Rows times these make weighted least squares plain.
func (s Sampling) rootWeights() []float64 {
	if s.Weights == nil {
		return nil
	}
	roots := make([]float64, len(s.Weights))
	for r, weight := range s.Weights {
		roots[r] = math.Sqrt(weight)
	}
	return roots
}

// scaleColumns multiplies each column of m by its factor. Nil factors are all 1.
func scaleColumns(m dense.Matrix, factors []float64) {
	if factors == nil {
		return
	}
	for i := range m.Rows {
		floats.Mul(m.Row(i), factors)
	}
}
