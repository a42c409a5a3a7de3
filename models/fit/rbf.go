package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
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
	Name:     "rbf",
	Summary:  "One Gaussian on each row, with the width and the smoothing that best predict a row left out.",
	Settings: []Setting{widthSetting, smoothingSetting},
	warps:    true,
	fit:      fitRBF,
}

// maxCentres bounds a cost of n³ for each width and ridge.
const maxCentres = 2000

// sites is rows merged where their inputs are equal, since those would make the system singular.
type sites struct {
	x, y   dense.Matrix // y is the mean at each site, less the mean of all rows
	counts []float64
	ofRow  []int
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
	s.x, s.y = d.x.PickCols(firsts), dense.New(d.outputs(), len(firsts))
	for o, means := range s.y.RowSlices() {
		y := d.y.Row(o + d.y.Rows - d.outputs())
		mean := stat.Mean(y, nil)
		for r, site := range s.ofRow {
			means[site] += (y[r] - mean) / s.counts[site]
		}
	}
	return s
}

func (s sites) gaussians(width float64) models.Block {
	metric := dense.From(s.x.Cols, s.x.Rows, slices.Repeat([]float64{1 / width}, s.x.Cols*s.x.Rows))
	return models.NewBlock(models.Gaussian, s.x.Cols, s.x.Rows, metric, s.x.Transposed())
}

// interpolant is the solution c of (K + ridge/counts)·c = y.
type interpolant struct {
	width   float64
	weights dense.Matrix
	// leftOut is the answer at each site when that site is left out, and risk its squared error.
	leftOut dense.Matrix
	risk    float64
}

// maxWeight keeps the rounding of Σ c·φ below a part in 10⁶ of the target's deviation.
const maxWeight = 1e9

// solve uses Rippa's identity: the error at a site left out is c_i/(A⁻¹)_ii.
// The risk is infinite if float64 cannot solve the system.
func (s sites) solve(kernel dense.Matrix, width, ridge float64) interpolant {
	shift := make([]float64, len(s.counts))
	for i, count := range s.counts {
		shift[i] = ridge / count
	}
	var factor dense.Cholesky
	if !factor.Factor(kernel, shift) {
		return interpolant{risk: math.Inf(1)}
	}
	f, inverse := interpolant{width: width, weights: s.y.Clone(), leftOut: s.y.Clone()}, factor.InverseDiagonal()
	for o, weights := range f.weights.RowSlices() {
		if factor.Solve(weights); floats.Norm(weights, 1) > maxWeight {
			return interpolant{risk: math.Inf(1)}
		}
		for i, c := range weights {
			miss := c / inverse[i]
			f.leftOut.Row(o)[i] -= miss
			f.risk += s.counts[i] * miss * miss
		}
	}
	return f
}

func safest(fits []interpolant) interpolant {
	return slices.MinFunc(fits, func(a, b interpolant) int { return cmp.Compare(a.risk, b.risk) })
}

func fitRBF(j *job) (*outcome, error) {
	d, s := j.data, sitesOf(j.data)
	if s.x.Cols > maxCentres {
		return nil, table.Errorf("rbf puts a unit on each training row, and takes %d of them at most, not %d; hybrid suits this table", maxCentres, s.x.Cols)
	}
	ridges, widths := []float64{1e-7, 1e-5, 1e-3, 1e-2, 0.1, 1}, []float64{widthSetting.real(j.settings)}
	if smoothingSetting.choice(j.settings) == "none" {
		ridges = []float64{0}
	}
	if widths[0] == 0 { // typical distances grow as the root of the number of features
		widths = floats.LogSpan(make([]float64, 8), 1.0/32, 4)
		floats.Scale(math.Sqrt(float64(d.x.Rows)), widths)
	}
	var fits []interpolant
	for i, width := range widths {
		j.progress.advance("Choosing the width and the smoothing", membersShare*float64(i)/float64(len(widths)))
		kernel, tried := s.gaussians(width).Values(s.x), make([]interpolant, len(ridges))
		if err := j.parallel(len(ridges), func(k int) error {
			if j.ctx.Err() == nil {
				tried[k] = s.solve(kernel, width, ridges[k])
			}
			return j.ctx.Err()
		}); err != nil {
			return nil, err
		}
		fits = append(fits, safest(tried))
	}
	best := safest(fits)
	if notFinite(best.risk) {
		return nil, table.Errorf("Gaussians of width %.3g overlap too much to pass through every row; give a smaller width, or allow smoothing", widths[0])
	}
	found := &outcome{holdsRows: true, network: models.NewNetwork(d.x.Rows, d.outputs(), s.gaussians(best.width))}
	leftOut := best.leftOut.PickCols(s.ofRow)
	if !d.classifies() {
		found.network.Weights, found.misses = best.weights, missesOf(leftOut.Data, d.y.Data)
		return found, nil
	}
	// Least squares on labels gives no probabilities. A logistic model of its left-out answers does.
	link, _, err := fitOutputs(j.ctx, data{x: leftOut, y: d.y}, true)
	if err != nil {
		return nil, err
	}
	found.network.Weights.AddProduct(1, link.network.Weights, best.weights)
	found.network.Bias = link.network.Bias
	return found, nil
}
