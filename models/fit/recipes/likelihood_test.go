package recipes

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/export"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
	"basislab/models/likelihood"
)

// poisson is a count whose rate is exp(score). The engine does not know it.
type poisson struct{}

// In these tests, a target's name can give it a likelihood of this file.
func init() {
	byName := map[string]likelihood.Likelihood{"count": poisson{}, "amount": gamma{}}
	rule := func(target models.Variable) likelihood.Likelihood { return byName[target.Name] }
	models.Likelihoods = slices.Insert(models.Likelihoods, 0, rule)
}

func (poisson) Scaling(_, _ float64) (shift, scale float64) { return 0, 1 }

func (poisson) Admits(y float64) bool { return y >= 0 }
func (poisson) HasIdentityLink() bool { return false }
func (poisson) IsLeastSquares() bool  { return false }
func (poisson) Outputs() int          { return 1 }
func (poisson) Classes() int          { return 0 }
func (poisson) Terms() int            { return 1 }

func (poisson) Link(buffer *dense.Matrix, scores dense.Matrix) dense.Matrix {
	buffer.Resize(1, scores.Cols)
	for r, score := range scores.Row(0) {
		buffer.Data[r] = math.Exp(score)
	}
	return *buffer
}

// Loss is half the deviance.
func (poisson) Loss(rates, y dense.Matrix, weights []float64) float64 {
	losses := make([]float64, y.Cols)
	for r, count := range y.Row(0) {
		losses[r] = rates.At(0, r) - count
		if count > 0 {
			losses[r] += count * math.Log(count/rates.At(0, r))
		}
	}
	if weights != nil {
		floats.Mul(losses, weights)
	}
	return floats.Sum(losses)
}

func (poisson) MeanError(loss, rows float64) float64         { return 2 * loss / rows }
func (poisson) Winsorise(y, _ dense.Matrix) dense.Matrix     { return y }
func (poisson) NoisePrecision(_, _ float64) float64          { return 1 }
func (poisson) LogLikelihood(loss, _ float64) float64        { return -loss }
func (poisson) Optimism(degreesOfFreedom, _ float64) float64 { return degreesOfFreedom }

func (poisson) ConstantScores(y dense.Matrix, weights []float64) []float64 {
	return []float64{math.Log(stat.Mean(y.Row(0), weights))}
}

func (poisson) Gradient(dst *dense.Matrix, rates, y dense.Matrix) {
	dst.Resize(1, y.Cols)
	floats.SubTo(dst.Data, rates.Row(0), y.Row(0))
}

func (poisson) Curvatures(rates dense.Matrix) []float64 { return rates.Clone().Data }

func (p poisson) GaussNewton(roots dense.Matrix, residuals []float64, _ int, rates, y dense.Matrix) {
	p.SketchHessian(roots, rates, 0)
	floats.SubTo(residuals, rates.Row(0), y.Row(0))
	floats.Div(residuals, roots.Row(0))
}

func (poisson) SketchHessian(roots, rates dense.Matrix, _ int) {
	for r, rate := range rates.Row(0) {
		roots.Set(0, r, math.Sqrt(rate))
	}
}

// gamma is a positive amount whose mean is exp(score). That link is not its canonical one, and it has an interval.
type gamma struct{ poisson }

func (gamma) Admits(y float64) bool                          { return y > 0 }
func (gamma) Scaling(mean, _ float64) (shift, scale float64) { return 0, mean }

// Loss is half the deviance.
func (gamma) Loss(means, y dense.Matrix, weights []float64) float64 {
	losses := floats.DivTo(make([]float64, y.Cols), y.Row(0), means.Row(0))
	for r, ratio := range losses {
		losses[r] = ratio - 1 - math.Log(ratio)
	}
	return stat.Mean(losses, weights) * likelihood.TotalWeight(weights, y.Cols)
}

func (gamma) Gradient(dst *dense.Matrix, means, y dense.Matrix) {
	dst.Resize(1, y.Cols)
	for r, amount := range y.Row(0) {
		dst.Data[r] = 1 - amount/means.At(0, r)
	}
}

func (gamma) Curvatures(means dense.Matrix) []float64    { return slices.Repeat([]float64{1}, means.Cols) }
func (gamma) SketchHessian(roots, _ dense.Matrix, _ int) { roots.Fill([]float64{1}) }

func (g gamma) GaussNewton(roots dense.Matrix, residuals []float64, _ int, means, y dense.Matrix) {
	g.SketchHessian(roots, means, 0)
	g.Gradient(new(dense.From(1, y.Cols, residuals)), means, y)
}

// The deviance of a gamma is treated as a normal's sum of squares is.
func (gamma) NoisePrecision(loss, freedom float64) float64 {
	return likelihood.Gaussian{}.NoisePrecision(loss, freedom)
}
func (gamma) LogLikelihood(loss, rows float64) float64 {
	return likelihood.Gaussian{}.LogLikelihood(loss, rows)
}
func (gamma) Optimism(freedom, rows float64) float64 {
	return likelihood.Gaussian{}.Optimism(freedom, rows)
}

func (gamma) Score(y float64) float64       { return math.Log(y) }
func (gamma) Miss(score, y float64) float64 { return math.Abs(score - math.Log(y)) }

func (gamma) Bounds(score, halfWidth float64) (lower, upper float64) {
	return math.Exp(score - halfWidth), math.Exp(score + halfWidth)
}

// counts returns a task of counts whose rate rises along one input, and those rates.
func counts() (fit.Task, []float64) {
	task := fittest.Function(1, 400, 2, 0, func(x []float64) float64 { return math.Exp(1.5 + 0.6*x[0]) })
	task.Target.Name = "count"
	rates := slices.Clone(task.Y)
	rng := rand.New(rand.NewPCG(1, 1))
	for r, rate := range rates {
		task.Y[r] = distuv.Poisson{Lambda: rate, Src: rng}.Rand()
	}
	return task, rates
}

func TestEveryRecipeFitsANewLikelihoodOrRefusesIt(t *testing.T) {
	byLeastSquares := []string{
		"additive", "gp", "knn", "parzen", "rbf", "rbf-em", "rbf-kmeans", "rbf-ols", "rbf-tree", "spline", "two-stage",
	}
	forEachRecipe(t, func(t *testing.T, r *fit.Recipe) {
		task, rates := counts()
		if r.Name == "memo" { // it has no prior, and is only for rows without noise
			task.Y = rates
		}
		fitted, err := r.Fit(t.Context(), task, nil)
		if slices.Contains(byLeastSquares, r.Name) {
			if err == nil || !strings.Contains(err.Error(), "fitted by least squares") {
				t.Errorf("got %v", err)
			}
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		// A constant misses the rates by 3.7. Forty weights would miss them by about √(mean rate·40/rows), which is 0.75.
		miss := floats.Distance(fittest.Predict(fitted.Model, task.Raw), rates, 2) / math.Sqrt(float64(len(rates)))
		if miss > 0.75 {
			t.Errorf("it misses the rates by %.2f", miss)
		}
	})
}

func TestANewLikelihoodsImpossibleTargetsAndExportsAreRefused(t *testing.T) {
	task, _ := counts()
	m := fittest.MustFit(t, Baseline, task, nil).Model
	for _, format := range export.Formats {
		if _, _, err := export.Write(m, format.Name); err == nil || !strings.Contains(err.Error(), "link") {
			t.Errorf("%s gave %v", format.Name, err)
		}
	}
	task.Y[0] = -1
	if _, err := Baseline.Fit(t.Context(), task, nil); err == nil || !strings.Contains(err.Error(), "cannot take") {
		t.Errorf("a negative count gave %v", err)
	}
}

// amounts returns a task of gamma amounts in some unit, whose mean rises along one input.
func amounts(seed uint64, rows int, unit float64) fit.Task {
	const shape = 10
	task := fittest.Function(seed, rows, 2, 0, func(x []float64) float64 { return unit * math.Exp(0.6*x[0]) })
	task.Target.Name = "amount"
	noise := distuv.Gamma{Alpha: shape, Beta: shape, Src: rand.New(rand.NewPCG(seed, 1))}
	for r := range task.Y {
		task.Y[r] *= noise.Rand()
	}
	return task
}

func TestANewLikelihoodsIntervalCoversAndWidensAlikeInAnyUnit(t *testing.T) {
	// The first row lies among the training rows, and the second well beyond them.
	places := dense.FromRows([]float64{0, 3}, []float64{0, 0})
	var firstBounds []float64
	for _, unit := range []float64{1, 1e3, 1e-11} {
		m := fittest.MustFit(t, All[0], amounts(1, 1500, unit), nil).Model
		// 300 held rows size the interval, which fixes its coverage to about 1.7%.
		covered := fittest.Coverage(m, amounts(2, 4000, unit))
		if math.Abs(covered-models.Coverage) > 0.05 {
			t.Errorf("in units of %v it covers %.3f", unit, covered)
		}
		lower, upper := m.Bounds(places, m.Scores(places).Data, nil)
		if upper[1]/lower[1] < 1.2*upper[0]/lower[0] {
			t.Errorf("in units of %v the intervals are %v to %v", unit, lower, upper)
		}
		bounds := dense.Scaled(1/unit, slices.Concat(lower, upper))
		if firstBounds == nil {
			firstBounds = bounds
		}
		if !floats.EqualApprox(bounds, firstBounds, 1e-6) {
			t.Errorf("in units of %v the bounds are %v, and in units of 1 %v", unit, bounds, firstBounds)
		}
	}
}
