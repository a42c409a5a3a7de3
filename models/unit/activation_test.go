package unit

import (
	"math"
	"testing"
)

// Those that have an α are given 0.25.
func TestActivationsHaveTheirTextbookValues(t *testing.T) {
	phi := func(z float64) float64 { return (1 + math.Erf(z/math.Sqrt2)) / 2 }
	definitions := map[*Activation]func(z float64) float64{
		Logistic:  func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
		Tanh:      math.Tanh,
		ReLU:      func(z float64) float64 { return max(z, 0) },
		LeakyReLU: func(z float64) float64 { return max(z, z/4) },
		ReLU2:     func(z float64) float64 { return max(z, 0) * max(z, 0) },
		ELU:       func(z float64) float64 { return max(z, 0) + min(math.Exp(z)-1, 0)/4 },
		GELU:      func(z float64) float64 { return z * phi(z) },
		GELUTanh:  func(z float64) float64 { return z / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(z+0.044715*z*z*z))) },
		SiLU:      func(z float64) float64 { return z / (1 + math.Exp(-z)) },
		Softplus:  func(z float64) float64 { return math.Log(1 + math.Exp(z)) },
	}
	for _, a := range Activations {
		for _, z := range []float64{-200, -1.5, 0, 0.5, 200} {
			got := a.At(z, 0.25)
			want := definitions[a](z)
			if math.Abs(got-want) > 1e-13*max(1, math.Abs(want)) {
				t.Errorf("%s(%v) = %v, want %v", a.Name, z, got, want)
			}
		}
	}
}

func TestActivationsBendNoMoreThanTheySay(t *testing.T) {
	const h = 1e-3
	for _, a := range Activations {
		for _, alpha := range []float64{0.01, 1, 1.7} {
			curvature, kink := a.Bends(alpha)
			for i := -8000; i <= 8000; i++ {
				z := float64(i) * h
				bend := math.Abs(a.At(z-h, alpha)-2*a.At(z, alpha)+a.At(z+h, alpha)) / (h * h)
				most := curvature + 1e-5
				if i == 0 {
					most += kink / h
				}
				if bend > most {
					t.Fatalf("%s with α = %v bends by %v at %v, above %v", a.Name, alpha, bend, z, most)
				}
			}
		}
	}
}
