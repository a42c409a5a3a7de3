package optim_test

import (
	"math"
	"math/cmplx"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"basislab/internal/testenv"
	"basislab/models/dense"
	"basislab/models/optim"
)

// A curve takes complex parameters, so that a tiny imaginary step gives its
// derivative to full precision.
type curve func(b []complex128, x complex128, second complex128) complex128

var exp, pow = cmplx.Exp, cmplx.Pow

func saturation(b []complex128, x, _ complex128) complex128 { return b[0] * (1 - exp(-b[1]*x)) }
func chwirut(b []complex128, x, _ complex128) complex128    { return exp(-b[0]*x) / (b[1] + b[2]*x) }
func lanczos(b []complex128, x, _ complex128) complex128 {
	return b[0]*exp(-b[1]*x) + b[2]*exp(-b[3]*x) + b[4]*exp(-b[5]*x)
}
func gauss(b []complex128, x, _ complex128) complex128 {
	return b[0]*exp(-b[1]*x) + b[2]*exp(-(x-b[3])*(x-b[3])/(b[4]*b[4])) + b[5]*exp(-(x-b[6])*(x-b[6])/(b[7]*b[7]))
}
func cubics(b []complex128, x, _ complex128) complex128 {
	return (b[0] + x*(b[1]+x*(b[2]+x*b[3]))) / (1 + x*(b[4]+x*(b[5]+x*b[6])))
}

// The 27 nonlinear problems of NIST's Statistical Reference Datasets.
var curves = map[string]curve{
	"BoxBOD": saturation, "Misra1a": saturation, "Chwirut1": chwirut, "Chwirut2": chwirut, "Hahn1": cubics, "Thurber": cubics,
	"Gauss1": gauss, "Gauss2": gauss, "Gauss3": gauss, "Lanczos1": lanczos, "Lanczos2": lanczos, "Lanczos3": lanczos,
	"Bennett5": func(b []complex128, x, _ complex128) complex128 { return b[0] * pow(b[1]+x, -1/b[2]) },
	"DanWood":  func(b []complex128, x, _ complex128) complex128 { return b[0] * pow(x, b[1]) },
	"Eckerle4": func(b []complex128, x, _ complex128) complex128 {
		return b[0] / b[1] * exp(-(x-b[2])*(x-b[2])/(2*b[1]*b[1]))
	},
	"ENSO": func(b []complex128, x, _ complex128) complex128 {
		wave := func(period, c, s complex128) complex128 {
			return c*cmplx.Cos(2*math.Pi*x/period) + s*cmplx.Sin(2*math.Pi*x/period)
		}
		return b[0] + wave(12, b[1], b[2]) + wave(b[3], b[4], b[5]) + wave(b[6], b[7], b[8])
	},
	"Kirby2": func(b []complex128, x, _ complex128) complex128 {
		return (b[0] + x*(b[1]+x*b[2])) / (1 + x*(b[3]+x*b[4]))
	},
	"MGH09":   func(b []complex128, x, _ complex128) complex128 { return b[0] * x * (x + b[1]) / (x*x + x*b[2] + b[3]) },
	"MGH10":   func(b []complex128, x, _ complex128) complex128 { return b[0] * exp(b[1]/(x+b[2])) },
	"MGH17":   func(b []complex128, x, _ complex128) complex128 { return b[0] + b[1]*exp(-x*b[3]) + b[2]*exp(-x*b[4]) },
	"Misra1b": func(b []complex128, x, _ complex128) complex128 { return b[0] * (1 - pow(1+b[1]*x/2, -2)) },
	"Misra1c": func(b []complex128, x, _ complex128) complex128 { return b[0] * (1 - pow(1+2*b[1]*x, -0.5)) },
	"Misra1d": func(b []complex128, x, _ complex128) complex128 { return b[0] * b[1] * x / (1 + b[1]*x) },
	"Nelson":  func(b []complex128, x, second complex128) complex128 { return b[0] - b[1]*x*exp(-b[2]*second) },
	"Rat42":   func(b []complex128, x, _ complex128) complex128 { return b[0] / (1 + exp(b[1]-b[2]*x)) },
	"Rat43":   func(b []complex128, x, _ complex128) complex128 { return b[0] / pow(1+exp(b[1]-b[2]*x), 1/b[3]) },
	"Roszman1": func(b []complex128, x, _ complex128) complex128 {
		// The certified b1 in Ceres' copy belongs to the two-argument arctangent.
		z := b[2] / (x - b[3])
		return b[0] - b[1]*x - complex(math.Atan2(real(b[2]), real(x-b[3])), imag(z)/(1+real(z)*real(z)))/math.Pi
	},
}

// curveFit is least squares for a curve, on rows of (y, x, second x).
type curveFit struct {
	curve curve
	rows  [][3]float64
}

func (c curveFit) residual(params []float64, row [3]float64, nudged int) complex128 {
	b := make([]complex128, len(params))
	for i, p := range params {
		b[i] = complex(p, 0)
	}
	if nudged >= 0 {
		b[nudged] += 1e-30i
	}
	return c.curve(b, complex(row[1], 0), complex(row[2], 0)) - complex(row[0], 0)
}

func (c curveFit) Cost(params []float64) (cost float64) {
	for _, row := range c.rows {
		r := c.residual(params, row, -1)
		if imag(r) != 0 { // outside the real curve's domain
			return math.NaN()
		}
		cost += real(r) * real(r) / 2
	}
	return cost
}

func (c curveFit) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	for rows := range slices.Chunk(c.rows, 50) {
		jacobian, residuals := dense.New(len(params), len(rows)), make([]float64, len(rows))
		for r, row := range rows {
			residuals[r] = real(c.residual(params, row, -1))
			for p := range params {
				jacobian.Set(p, r, imag(c.residual(params, row, p))*1e30)
			}
		}
		if !yield(jacobian, residuals) {
			return
		}
	}
}

// readNIST returns a problem, its two starts and its certified parameters.
func readNIST(t *testing.T, name string) (problem curveFit, columns [3][]float64) {
	text, err := os.ReadFile(testenv.Data(t, "nist/"+name+".dat"))
	if err != nil {
		t.Fatal(err)
	}
	numbers := func(fields []string) (values [3]float64) {
		for i, field := range fields {
			if values[i], err = strconv.ParseFloat(field, 64); err != nil {
				t.Fatal(err)
			}
		}
		return values
	}
	problem.curve = curves[name]
	for i, line := range strings.Split(string(text), "\n") {
		switch fields := strings.Fields(line); {
		case i >= 60 && len(fields) > 0:
			row := numbers(fields)
			if name == "Nelson" {
				row[0] = math.Log(row[0])
			}
			problem.rows = append(problem.rows, row)
		case i >= 40 && len(fields) == 6 && fields[1] == "=":
			for c, v := range numbers(fields[2:5]) {
				columns[c] = append(columns[c], v)
			}
		}
	}
	return problem, columns
}

func TestNISTCertifiedProblems(t *testing.T) {
	solved := 0
	for name := range curves {
		problem, columns := readNIST(t, name)
		for start, params := range columns[:2] {
			solver := optim.NewSolver(problem, params)
			solver.ScaleDamping = true
			if _, err := solver.Run(t.Context(), 10_000); err != nil {
				t.Fatal(err)
			}
			digits := 11.0
			for i, want := range columns[2] {
				digits = min(digits, -math.Log10(math.Abs(solver.Params[i]/want-1)))
			}
			if len(params) >= 2 && digits >= 4 {
				solved++
			} else {
				t.Logf("%s from start %d: %.1f digits", name, start+1, digits)
			}
		}
	}
	t.Logf("%d of %d starts reach four digits", solved, 2*len(curves))
	if solved < 50 {
		t.Error("want at least 50")
	}
}
