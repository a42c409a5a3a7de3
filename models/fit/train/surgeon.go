package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Saliencies returns how far a quadratic loss rises when a column of weights is
// set to zero and all the others adjust to make up for it:
//
//	Σ w_k² / (2·[H⁻¹]_kk)
//
// The sum runs over the rows of weights, which share the Hessian H. variances is the diagonal of H⁻¹.
//
// Source: Hassibi and Stork (1993), Optimal Brain Surgeon.
func Saliencies(weights dense.Matrix, variances []float64) []float64 {
	saliencies := weights.ColumnSquares()
	floats.Div(saliencies, variances)
	floats.Scale(0.5, saliencies)
	return saliencies
}

// Surgeon removes the basis functions of a ridge regression one at a time. After
// each, its weights are those that a new regression on the rest would give.
type Surgeon struct {
	// Kept lists the basis functions that may yet be removed, ascending.
	Kept []int
	// Weights has a column for every basis function, removed or not.
	Weights dense.Matrix

	inverse dense.Matrix // H⁻¹, of which only the rows in Kept are current
}

// NewSurgeon starts from equations whose ridges are set. Only the first so many basis functions may be removed.
func NewSurgeon(equations *NormalEquations, removable int) *Surgeon {
	return &Surgeon{Kept: dense.Indices(removable), Weights: equations.Solve(), inverse: equations.Factor.Inverse()}
}

// RemoveLeastSalient removes the function k whose loss the others make up best. With h the k-th column of H⁻¹,
//
//	w ← w − h·w_k/h_k,  H⁻¹ ← H⁻¹ − h·hᵀ/h_k.
//
// Cost: O(functions²).
func (s *Surgeon) RemoveLeastSalient() {
	variances := make([]float64, len(s.Kept))
	for at, k := range s.Kept {
		variances[at] = s.inverse.At(k, k)
	}
	at := floats.MinIdx(Saliencies(s.Weights.PickCols(s.Kept), variances))
	k := s.Kept[at]
	s.Kept = slices.Delete(s.Kept, at, at+1)

	h := s.inverse.Row(k)
	for _, weights := range s.Weights.RowSlices() {
		simd.AddScaled(weights, h, -weights[k]/h[k])
	}
	for _, other := range s.Kept {
		simd.AddScaled(s.inverse.Row(other), h, -s.inverse.At(other, k)/h[k])
	}
}
