package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/unit"
)

var widthSetting = Setting{
	Name: "width", Default: 0.0, Max: 10_000,
	Help: "The Gaussians' deviation, in deviations of the inputs. 0 lets the fit choose.",
}

var smoothingSetting = Setting{
	Name: "smoothing", Default: "chosen", Choices: []string{"chosen", "none"},
	Help: "With none the fit passes through every row, or through the mean of rows with equal inputs.",
}

var rbf = &Recipe{
	Name: "rbf", Summary: "One Gaussian on each row, with the width and the smoothing that best predict a row left out.",
	Settings: []Setting{widthSetting, smoothingSetting}, scaling: warped, limit: rowLimit(maxCentres), fit: fitRBF,
}

var spline = &Recipe{
	Name: "spline", Summary: "A thin-plate spline: r² ln r on each row, and a plane.",
	Settings: []Setting{smoothingSetting}, scaling: warped, limit: rowLimit(maxCentres), fit: fitSpline,
}

// maxCentres bounds a cost of n³ for each width and ridge.
const maxCentres = 2000

func rowLimit(most int) func(*job) error {
	return func(j *job) error {
		if j.data.rows() > most {
			return message.Errorf("puts a unit on each training row, and takes %d of them at most, not %d", most, j.data.rows())
		}
		return nil
	}
}

func onRows(found *outcome) *outcome {
	found.holdsRows = true
	return found
}

// sites is rows merged where their inputs are equal, since those would make the system singular.
type sites struct {
	x, y   dense.Matrix // y is the mean at each site, less means
	means  []float64    // of all rows
	counts []float64
	ofRow  []int
	// trend has orthonormal rows that span a polynomial part, to which the weights are orthogonal.
	trend dense.Matrix
}

func sitesOf(d data) sites {
	points, s := d.x.Transposed().RowSlices(), sites{ofRow: make([]int, d.rows())}
	var firsts []int
	for _, r := range slices.SortedFunc(slices.Values(dense.Indices(d.rows())), func(a, b int) int { return slices.Compare(points[a], points[b]) }) {
		if len(firsts) == 0 || !slices.Equal(points[r], points[firsts[len(firsts)-1]]) {
			firsts, s.counts = append(firsts, r), append(s.counts, 0)
		}
		s.ofRow[r] = len(firsts) - 1
		s.counts[s.ofRow[r]]++
	}
	y, means := centred(d.labels())
	s.x, s.y, s.means, s.trend = d.x.PickCols(firsts), dense.New(y.Rows, len(firsts)), means, dense.New(0, len(firsts))
	for o := range y.Rows {
		for r, site := range s.ofRow {
			s.y.Row(o)[site] += y.At(o, r) / s.counts[site]
		}
	}
	return s
}

// detrend takes the polynomial part out of each row of m.
func (s sites) detrend(m dense.Matrix) dense.Matrix {
	if s.trend.Rows > 0 {
		along := dense.New(m.Rows, s.trend.Rows)
		along.AddDots(1, m, s.trend)
		m.AddProduct(-1, along, s.trend)
	}
	return m
}

// maxWeight keeps the rounding of Σ c·φ below a part in 10⁶ of the target's deviation.
const maxWeight = 1e9

// solve finds c from A·c = y, where A = K + ridge/counts. By Rippa's identity
// the error at a site left out is c_i/(A⁻¹)_ii. With a trend Q, A is taken on
// the complement of Q, and QᵀQ is added to make it positive definite.
func (s sites) solve(units unit.Block, kernel dense.Matrix, ridge float64) smoother {
	a := kernel.Clone()
	for i, count := range s.counts {
		a.Row(i)[i] += ridge / count
	}
	if s.trend.Rows > 0 {
		a = s.detrend(s.detrend(a).Transposed())
		a.AddTransposedProduct(1, s.trend, s.trend)
	}
	var factor dense.Cholesky
	if !factor.Factor(a, nil) {
		return unsolved
	}
	f, inverse := smoother{units: []unit.Block{units}, weights: s.detrend(s.y.Clone()), bias: s.means, leftOut: s.y.Clone()}, factor.InverseDiagonal()
	floats.Sub(inverse, s.trend.ColumnSquares())
	for o, weights := range f.weights.RowSlices() {
		if factor.Solve(weights); floats.Norm(weights, 1) > maxWeight {
			return unsolved
		}
		for i, c := range weights {
			miss := s.y.At(o, i) // where the trend cannot be fitted without this site
			if inverse[i] > 1e-10 {
				miss = c / inverse[i]
			}
			f.leftOut.Row(o)[i] += s.means[o] - miss
			f.risk += s.counts[i] * miss * miss
		}
	}
	f.leftOut = f.leftOut.PickCols(s.ofRow)
	return f
}

// smooth returns the safest fit among some ridges, or the one with none if the settings say so.
func (s sites) smooth(j *job, units unit.Block, ridges ...float64) (smoother, error) {
	if smoothingSetting.choice(j.settings) == "none" {
		ridges = []float64{0}
	}
	kernel := units.Values(s.x)
	return tryAll(j, len(ridges), func(i int) smoother { return s.solve(units, kernel, ridges[i]) })
}

func fitRBF(j *job) (*outcome, error) {
	s, widths, best := sitesOf(j.data), []float64{widthSetting.real(j.settings)}, unsolved
	if widths[0] == 0 { // typical distances grow as the root of the number of features
		widths = floats.LogSpan(make([]float64, 8), 1.0/32, 4)
		floats.Scale(math.Sqrt(float64(s.x.Rows)), widths)
	}
	for i, width := range widths {
		j.progress.advance("Choosing the width and the smoothing", float64(i)/float64(len(widths)))
		found, err := s.smooth(j, radials(unit.EqualGaussian, s.x.Transposed(), 1/width), 1e-7, 1e-5, 1e-3, 1e-2, 0.1, 1)
		if err != nil {
			return nil, err
		}
		best = safest([]smoother{best, found})
	}
	if notFinite(best.risk) {
		return nil, message.Errorf("Gaussians of width %.3g overlap too much to pass through every row; give a smaller width, or allow smoothing", widths[0])
	}
	return onRows(best.outcome(j.data)), nil
}

func fitSpline(j *job) (*outcome, error) {
	j.progress.advance("Choosing the smoothing", 0)
	s := sitesOf(j.data)
	for _, row := range append([][]float64{slices.Repeat([]float64{1}, s.x.Cols)}, s.x.RowSlices()...) { // Gram-Schmidt, twice over for precision
		if rest := s.detrend(s.detrend(dense.FromRows(row))); floats.Norm(rest.Data, 2) > 1e-6 {
			floats.Scale(1/floats.Norm(rest.Data, 2), rest.Data)
			s.trend = s.trend.Above(rest)
		}
	}
	units := radials(unit.ThinPlate, s.x.Transposed(), 1)
	best, err := s.smooth(j, units, 1e-5, 1e-3, 1e-2, 0.1, 1, 10, 100, 1e4)
	if err != nil {
		return nil, err
	}
	if notFinite(best.risk) {
		return nil, message.Errorf("some rows lie too close together for a spline to pass through them all; allow smoothing")
	}
	// What the thin plates leave is the plane, and residuals that have no plane in them.
	left := j.data.labels().Clone()
	left.AddProduct(-1, best.weights, units.Values(j.data.x))
	plane, outputs := fitPlane(j.data.x, left), left.Rows
	if notFinite(plane.risk) {
		return nil, errOverflow
	}
	best.units = append(best.units, unit.NewBlock(unit.Linear, outputs, s.x.Rows, plane.weights, dense.New(outputs, 1)))
	best.weights, best.bias = best.weights.Beside(dense.Identity(outputs)), plane.bias
	return onRows(best.outcome(j.data)), nil
}

// fitPlane is least squares on the features, with the shortest weights where several fit alike.
func fitPlane(x, y dense.Matrix) smoother {
	const ridge = 1e-9
	space := newRowSpace(x)
	if space == nil {
		return leastSquares(x, y, ridge)
	}
	plane := leastSquares(space.coordinates, y, ridge)
	if !notFinite(plane.risk) {
		plane.weights = space.featureWeights(plane.weights)
	}
	return plane
}
