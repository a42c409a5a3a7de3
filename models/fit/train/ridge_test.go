package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// ridgeByQR is ridge regression as plain least squares, with an imagined row for each weight. The bias comes last.
func ridgeByQR(t *testing.T, p Problem, ridge float64) []float64 {
	design := mat.NewDense(p.Rows()+p.Features(), p.Features()+1, nil)
	targets := mat.NewVecDense(p.Rows()+p.Features(), nil)
	for r := range p.Rows() {
		root := math.Sqrt(p.Weight(r))
		design.SetRow(r, dense.Scaled(root, append(p.X.Col(r), 1)))
		targets.SetVec(r, root*p.Y.At(0, r))
	}
	for j := range p.Features() {
		design.Set(p.Rows()+j, j, math.Sqrt(ridge))
	}
	var solution mat.VecDense
	if err := solution.SolveVec(design, targets); err != nil {
		t.Fatal(err)
	}
	return solution.RawVector().Data
}

func TestRidgeAndItsLeftOutPredictionsAreThoseOfRefits(t *testing.T) {
	const ridge = 0.5
	for name, p := range samplings(regression(36, 5, 0.3)) {
		t.Run(name, func(t *testing.T) {
			f := Ridge(p.X, p.Y, p.Sampling, ridge)
			got := append(f.Weights.Row(0), f.Bias...)
			want := ridgeByQR(t, p, ridge)
			if !floats.EqualApprox(got, want, 1e-10) {
				t.Errorf("the weights are %v, want %v", got, want)
			}
			risk := 0.0
			for r, leftOut := range f.LeftOut.Data {
				refitted := floats.Dot(ridgeByQR(t, without(p, r), ridge), append(p.X.Col(r), 1))
				if math.Abs(leftOut-refitted) > 1e-10 {
					t.Errorf("row %d gets %v, and %v from a refit without it", r, leftOut, refitted)
				}
				residual := refitted - p.Y.Data[r]
				risk += p.Weight(r) * residual * residual
			}
			distance := p.DistanceFromLabels(f.LeftOut)
			if !floats.EqualApprox([]float64{f.Risk, distance * distance}, []float64{risk, risk}, 1e-10) {
				t.Errorf("the risk is %v, and the distance %v; want %v and its root", f.Risk, distance, risk)
			}
		})
	}
}

func TestRidgeTakesTheRidgeWithTheLeastRisk(t *testing.T) {
	p := regression(30, 20, 0.3)
	ridges := []float64{1e-6, 10, 1e6}
	got := Ridge(p.X, p.Y, p.Sampling, ridges...)
	want := Ridge(p.X, p.Y, p.Sampling, 10)
	if got.Risk != want.Risk {
		t.Errorf("the risk is %v, and that of the middle ridge %v", got.Risk, want.Risk)
	}
}

func TestAFitOfIndicatorsWithNoBiasIsEvenAtOneHalf(t *testing.T) {
	p := Problem{X: dense.New(1, 2), Y: dense.Identity(2), Likelihood: likelihood.Softmax(2)}
	identity := unit.NewBlock(unit.Linear, 1, 1, dense.Identity(1), dense.New(1, 1))
	f := RidgeFit{Units: []unit.Block{identity}, Weights: dense.Identity(1), LeftOut: dense.FromRows([]float64{0.1, 0.9})}
	n, ok := f.ScoringNetwork(p)
	scores := n.Evaluate(dense.FromRows([]float64{0.4, 0.5, 0.6})).Data
	if !ok || scores[0] >= 0 || scores[1] != 0 || scores[2] <= 0 {
		t.Errorf("the scores are %v", scores)
	}
}
