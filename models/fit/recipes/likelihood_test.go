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

// In these tests, a target that is named count has that likelihood.
func init() {
	forCount := func(target models.Variable) likelihood.Likelihood {
		if target.Name != "count" {
			return nil
		}
		return poisson{}
	}
	models.Likelihoods = slices.Insert(models.Likelihoods, 0, forCount)
}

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
