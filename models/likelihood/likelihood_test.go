package likelihood

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

// Listing a likelihood here enrols it in the checks of this file.
var likelihoods = map[string]Likelihood{
	"a number":     Gaussian{},
	"a count":      Poisson,
	"a proportion": Binomial,
	"two classes":  Softmax(2),
	"four classes": Softmax(4),
}

func normals(rng *rand.Rand, rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

func predictionsOf(l Likelihood, scores dense.Matrix) dense.Matrix {
	return l.Link(new(dense.Matrix), scores)
}

// randomRows returns scores, and targets that are soft, as a teacher's are.
func randomRows(l Likelihood, rows int) (scores, y dense.Matrix) {
	rng := rand.New(rand.NewPCG(1, 1))
	return normals(rng, l.Outputs(), rows), predictionsOf(l, normals(rng, l.Outputs(), rows))
}

// numericalDerivatives returns the gradient and the expected Hessian of one row's loss, by central differences.
func numericalDerivatives(l Likelihood, scores []float64, y dense.Matrix) ([]float64, *mat.SymDense) {
	predict := func(scores []float64) dense.Matrix { return predictionsOf(l, dense.From(len(scores), 1, scores)) }
	lossOf := func(y dense.Matrix) func([]float64) float64 {
		return func(scores []float64) float64 { return l.Loss(predict(scores), y, nil) }
	}
	hessian := mat.NewSymDense(len(scores), nil)
	fd.Hessian(hessian, lossOf(predict(scores).Clone()), scores, &fd.Settings{Formula: fd.Central, Step: 1e-4})
	return fd.Gradient(nil, lossOf(y), scores, &fd.Settings{Formula: fd.Central}), hessian
}

func forEachLikelihood(t *testing.T, check func(*testing.T, Likelihood)) {
	for name, l := range likelihoods {
		t.Run(name, func(t *testing.T) { check(t, l) })
	}
}

func TestGradientsAndCurvaturesMatchCentralDifferences(t *testing.T) {
	forEachLikelihood(t, func(t *testing.T, l Likelihood) {
		scores, y := randomRows(l, 5)
		predictions := predictionsOf(l, scores)
		var gradient dense.Matrix
		l.Gradient(&gradient, predictions, y)
		for r, curvature := range l.Curvatures(predictions) {
			want, hessian := numericalDerivatives(l, scores.Col(r), y.ColRange(r, r+1))
			if !floats.EqualApprox(gradient.Col(r), want, 1e-7) {
				t.Errorf("row %d has the gradient %v, want %v", r, gradient.Col(r), want)
			}
			wantCurvature := hessian.Trace() / float64(l.Outputs())
			if math.Abs(curvature-wantCurvature) > 1e-6 {
				t.Errorf("row %d has the curvature %v, want %v", r, curvature, wantCurvature)
			}
		}
	})
}

func TestTheGaussNewtonTermsAddUpToTheHessianAndTheGradient(t *testing.T) {
	forEachLikelihood(t, func(t *testing.T, l Likelihood) {
		scores, y := randomRows(l, 1)
		hessian := mat.NewSymDense(l.Outputs(), nil)
		gradient := make([]float64, l.Outputs())
		for term := range l.Terms() {
			root := dense.New(l.Outputs(), 1)
			residual := make([]float64, 1)
			l.GaussNewton(root, residual, term, predictionsOf(l, scores), y)
			hessian.SymRankOne(hessian, 1, mat.NewVecDense(l.Outputs(), root.Data))
			floats.AddScaled(gradient, residual[0], root.Data)
		}
		wantGradient, wantHessian := numericalDerivatives(l, scores.Data, y)
		if !floats.EqualApprox(gradient, wantGradient, 1e-7) {
			t.Errorf("the gradient is %v, want %v", gradient, wantGradient)
		}
		if !mat.EqualApprox(hessian, wantHessian, 1e-6) {
			t.Errorf("the Hessian is\n%v\nwant\n%v", mat.Formatted(hessian), mat.Formatted(wantHessian))
		}
	})
}

func TestTheSketchHasTheHessiansDiagonal(t *testing.T) {
	forEachLikelihood(t, func(t *testing.T, l Likelihood) {
		scores, y := randomRows(l, 1)
		root := dense.New(l.Outputs(), 1)
		l.SketchHessian(root, predictionsOf(l, scores), 0)
		_, hessian := numericalDerivatives(l, scores.Data, y)
		for output, entry := range root.Data {
			if math.Abs(entry*entry-hessian.At(output, output)) > 1e-6 {
				t.Errorf("output %d has %v, want %v", output, entry*entry, hessian.At(output, output))
			}
		}
	})
}

func TestAWeightCountsARowSoManyTimes(t *testing.T) {
	forEachLikelihood(t, func(t *testing.T, l Likelihood) {
		scores, y := randomRows(l, 3)
		weights := []float64{1, 3, 2}
		repeated := []int{0, 1, 1, 1, 2, 2}

		got := MeanErrorOf(l, scores, y, weights)
		want := MeanErrorOf(l, scores.PickCols(repeated), y.PickCols(repeated), nil)
		if !scalar.EqualWithinRel(got, want, 1e-12) {
			t.Errorf("the mean error is %v, want %v", got, want)
		}
		constants := l.ConstantScores(y, weights)
		wantConstants := l.ConstantScores(y.PickCols(repeated), nil)
		if !floats.EqualApprox(constants, wantConstants, 1e-12) {
			t.Errorf("the constant scores are %v, want %v", constants, wantConstants)
		}
	})
}

func TestGaussianRiskIsGeneralisedCrossValidation(t *testing.T) {
	const rows = 50.0
	risk := func(squares, freedom float64) float64 {
		return Gaussian{}.Optimism(freedom, rows) - Gaussian{}.LogLikelihood(squares/2, rows)
	}
	gcv := func(squares, freedom float64) float64 { return rows * squares / ((rows - freedom) * (rows - freedom)) }
	got := risk(12, 9) - risk(20, 3)
	want := rows / 2 * math.Log(gcv(12, 9)/gcv(20, 3))
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("two models' risks differ by %v, want %v", got, want)
	}
}

func TestWinsorisingDrawsInOnlyTheOutlier(t *testing.T) {
	y := normals(rand.New(rand.NewPCG(1, 1)), 1, 400)
	y.Data[7] = 50
	original := slices.Clone(y.Data)
	got := Gaussian{}.Winsorise(y, dense.New(1, 400)).Data

	// The limit is three times the 90th percentile of |z|, which is 1.645 ± 0.07 in 400 rows.
	if got[7] < 4.3 || got[7] > 5.6 {
		t.Errorf("the outlier became %v", got[7])
	}
	got[7] = 50
	if !slices.Equal(got, original) || !slices.Equal(y.Data, original) {
		t.Error("another row, or the matrix that was given, has changed")
	}
}

func TestCalibrationFindsTheFactorThatMadeTheClasses(t *testing.T) {
	const rows, trueFactor = 20_000, 6
	rng := rand.New(rand.NewPCG(1, 1))
	fitted := dense.New(1, rows)
	y := dense.New(2, rows)
	for r := range rows {
		fitted.Data[r] = rng.Float64()
		class := 0
		if rng.Float64() < 1/(1+math.Exp(-trueFactor*(fitted.Data[r]-0.5))) {
			class = 1
		}
		y.Set(class, r, 1)
	}
	const gridStep = 1.18 // from one factor that is tried to the next
	shift, factor := Softmax(2).Calibrate(fitted, y, nil)
	if shift != 0.5 || factor < trueFactor/gridStep || factor > trueFactor*gridStep {
		t.Errorf("the shift is %v, and the factor %v", shift, factor)
	}
}

func TestConstantScoresGiveTheClassesShares(t *testing.T) {
	y := dense.New(3, 1000)
	for r := range y.Cols {
		y.Set(min(r/200, 2), r, 1)
	}
	scores := Softmax(3).ConstantScores(y, nil)
	for class, p := range predictionsOf(Softmax(3), dense.From(3, 1, scores)).Data {
		if math.Abs(p-stat.Mean(y.Row(class), nil)) > 1e-3 {
			t.Errorf("class %d has the probability %v", class, p)
		}
	}
}
