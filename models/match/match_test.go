package match

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// tailed draws Student's t with five degrees of freedom, so that a few values lie far out.
func tailed(rng *rand.Rand, count int, mean, scale float64) []float64 {
	values := make([]float64, count)
	for i := range values {
		squares := 0.0
		for range 5 {
			squares += math.Pow(rng.NormFloat64(), 2)
		}
		values[i] = mean + scale*rng.NormFloat64()/math.Sqrt(squares/5)
	}
	return values
}

// eachUnit calls check with every activation, plain and gated, on rows that straddle its bend.
func eachUnit(t *testing.T, check func(t *testing.T, rows Rows)) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, activation := range unit.Activations {
		t.Run(activation.Name, func(t *testing.T) {
			for trial := range 4 {
				u := Unit{Activation: activation, Alpha: 0.2, IsGated: trial == 3, Norm: 40, Theta: rng.NormFloat64()}
				rows := Rows{Unit: u, Z: tailed(rng, 2500, u.Theta, 0.5+2*rng.Float64()), Values: make([]float64, 2500)}
				if u.IsGated {
					rows.Up = tailed(rng, 2500, 0.5, 1)
				}
				u.Write(rows.Values, rows.Z, rows.Up)
				check(t, rows)
			}
		})
	}
}

func (r Rows) upAt(i int) float64 {
	if r.Up == nil {
		return 1
	}
	return r.Up[i]
}

// leastSquares returns the relative error of the best sum of some functions of a row.
func leastSquares(rows Rows, terms ...func(i int) float64) float64 {
	design := mat.NewDense(len(rows.Z), len(terms), nil)
	design.Apply(func(i, j int, _ float64) float64 { return terms[j](i) }, design)
	var weights, fitted mat.VecDense
	if weights.SolveVec(design, mat.NewVecDense(len(rows.Z), rows.Values)) != nil {
		return math.Inf(1)
	}
	fitted.MulVec(design, &weights)
	return relativeError(rows, fitted.RawVector().Data)
}

func relativeError(rows Rows, got []float64) float64 {
	return floats.Distance(got, rows.Values, 2) / math.Sqrt(float64(len(got))) / stat.PopStdDev(rows.Values, nil)
}

func TestAMatchIsGaussiansInTheDistanceAndHasItsErrorOnEveryRow(t *testing.T) {
	eachUnit(t, func(t *testing.T, rows Rows) {
		previous := math.Inf(1)
		for _, found := range rows.Judge(Search{Most: 4}.Sums(rows.Points()), rows.Moments(), 0) {
			g := found.Gaussians(rows.Unit)
			got := make([]float64, len(rows.Z))
			for i, z := range rows.Z {
				got[i] = found.Constant
				for j, scale := range g.Scales {
					got[i] += g.Heights[j] * math.Exp(-scale*(rows.SquaredDistance(z, found.IsMirrored())-g.Nearest))
				}
				got[i] *= rows.upAt(i)
			}
			measured := relativeError(rows, got)
			if math.Abs(measured-found.Error) > 1e-8 || found.Error > previous {
				t.Fatalf("%d Gaussians report %v after %v, and the rows give %v", len(g.Scales), found.Error, previous, measured)
			}
			previous = found.Error
		}
	})
}

// The bins and the coarse search must lose next to nothing of what a fine search over every row finds.
func TestOneGaussianIsNearlyTheBestOnTheRows(t *testing.T) {
	eachUnit(t, func(t *testing.T, rows Rows) {
		got := rows.Judge(Search{Most: 1}.Sums(rows.Points()), rows.Moments(), 0)[0].Error
		best := math.Inf(1)
		for _, direction := range directionsOf(rows.Points()) {
			for _, rate := range floats.LogSpan(make([]float64, 100), 0.01, 3) {
				gaussian := func(i int) float64 { return rows.upAt(i) * math.Exp(direction*rate*rows.Z[i]) }
				best = min(best, leastSquares(rows, rows.upAt, gaussian))
			}
		}
		if got > 1.02*best {
			t.Errorf("the error is %v, and a search finds %v", got, best)
		}
	})
}

func TestTheLineIsThatOfLeastSquares(t *testing.T) {
	eachUnit(t, func(t *testing.T, rows Rows) {
		terms := []func(int) float64{func(int) float64 { return 1 }, func(i int) float64 { return rows.Z[i] }}
		if rows.IsGated {
			terms = append(terms, rows.upAt)
		}
		got := rows.RelativeError(rows.Moments().Line(), rows.Moments())
		want := leastSquares(rows, terms...)
		if math.Abs(got-want) > 1e-10 {
			t.Errorf("the line's error is %v, want %v", got, want)
		}
	})
}

func TestABoundHoldsOnTheWholeSphere(t *testing.T) {
	eachUnit(t, func(t *testing.T, rows Rows) {
		rows.Norm = 8
		z := floats.Span(make([]float64, 100_003), rows.Trough(), rows.Peak())
		got := make([]float64, len(z))
		for _, sum := range (Search{Most: 3}).Sums(rows.OnSphere().Points()) {
			sum.Write(got, z, nil)
			largest := floats.Distance(got, rows.Profile(z), math.Inf(1))
			bound := sum.Bound(rows.Unit)
			if largest > bound || bound > 1.1*largest+0.01 {
				t.Errorf("%d Gaussians differ by %v, with a bound of %v", len(sum.Heights), largest, bound)
			}
		}
	})
}

func TestOutermostListsTheFarthestFirst(t *testing.T) {
	values := tailed(rand.New(rand.NewPCG(2, 2)), 1000, 0, 1)
	sorted := slices.Sorted(slices.Values(values))
	if !slices.Equal(dense.Pick(values, Outermost(values, -1, 7)), sorted[:7]) {
		t.Error("the lowest are others")
	}
	slices.Reverse(sorted)
	if !slices.Equal(dense.Pick(values, Outermost(values, +1, 7)), sorted[:7]) {
		t.Error("the highest are others")
	}
}

// A large layer is scanned in float32, which must not lose inputs that lie far from the origin, such as years.
func TestAScanGivesEachUnitsValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, size := range []struct{ units, inputs int }{{5, 3}, {500, 210}} {
		projections := func() unit.Projections {
			p := unit.Projections{Weights: dense.From(size.units, size.inputs, tailed(rng, size.units*size.inputs, 0, 0.1))}
			for _, weights := range p.Weights.RowSlices() {
				p.Thresholds = append(p.Thresholds, -2000*floats.Sum(weights))
			}
			return p
		}
		gated := unit.Ridges{Activation: unit.SiLU, Gate: projections(), Up: new(projections())}
		plain := unit.Ridges{Activation: unit.ReLU, Gate: projections()}
		n := models.NewNetwork(size.inputs, 1, gated.Block(), unit.ZeroBlock(unit.Gaussian, 2, size.inputs), plain.Block())
		x := dense.From(size.inputs, 1100, tailed(rng, size.inputs*1100, 2000, 1))
		want := n.Values(x)
		units := UnitsOf(n, 1)
		err := units.Scan(parallel.WithThreads(t.Context(), 2), x, func(_ int, rows Rows) {
			if !floats.EqualApprox(rows.Values, want.Row(rows.Index), 1e-4) {
				t.Errorf("unit %d of %d has other values", rows.Index, size.units)
			}
		})
		if err != nil || len(units.List) != 2*size.units {
			t.Fatal(err, len(units.List))
		}
	}
}
