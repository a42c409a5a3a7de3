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
	"BoxBOD": saturation, "Misra1a": saturation,
	"Chwirut1": chwirut, "Chwirut2": chwirut,
	"Hahn1": cubics, "Thurber": cubics,
	"Gauss1": gauss, "Gauss2": gauss, "Gauss3": gauss,
	"Lanczos1": lanczos, "Lanczos2": lanczos, "Lanczos3": lanczos,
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

// imaginaryStep is so small that its square is lost in rounding.
const imaginaryStep = 1e-30

func asComplex(params []float64) []complex128 {
	b := make([]complex128, len(params))
	for i, p := range params {
		b[i] = complex(p, 0)
	}
	return b
}

func (c curveFit) residual(b []complex128, row [3]float64) complex128 {
	return c.curve(b, complex(row[1], 0), complex(row[2], 0)) - complex(row[0], 0)
}

// derivative is that of a row's residual by parameter p.
func (c curveFit) derivative(params []float64, row [3]float64, p int) float64 {
	b := asComplex(params)
	b[p] += complex(0, imaginaryStep)
	return imag(c.residual(b, row)) * (1 / imaginaryStep)
}

func (c curveFit) Cost(params []float64) (cost float64) {
	for _, row := range c.rows {
		r := c.residual(asComplex(params), row)
		if imag(r) != 0 { // outside the real curve's domain
			return math.NaN()
		}
		cost += real(r) * real(r) / 2
	}
	return cost
}

func (c curveFit) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	for rows := range slices.Chunk(c.rows, 50) {
		jacobian := dense.New(len(params), len(rows))
		residuals := make([]float64, len(rows))
		for r, row := range rows {
			residuals[r] = real(c.residual(asComplex(params), row))
			for p := range params {
				jacobian.Set(p, r, c.derivative(params, row, p))
			}
		}
		if !yield(jacobian, residuals) {
			return
		}
	}
}

// nistProblem is the content of one of NIST's files.
type nistProblem struct {
	curveFit
	starts    [2][]float64
	certified []float64
}

// Every file has its parameters and its rows on the same lines, counted from 0.
const (
	firstParameterLine = 40
	firstRowLine       = 60
)

func readNIST(t *testing.T, name string) nistProblem {
	t.Helper()
	text, err := os.ReadFile(testenv.Data(t, "nist/"+name+".dat"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	problem := nistProblem{curveFit: curveFit{curve: curves[name]}}
	for _, line := range lines[firstParameterLine:firstRowLine] {
		fields := strings.Fields(line) // b1 = start start certified deviation
		if len(fields) == 6 && fields[1] == "=" {
			values := parseNumbers(t, fields[2:5])
			problem.starts[0] = append(problem.starts[0], values[0])
			problem.starts[1] = append(problem.starts[1], values[1])
			problem.certified = append(problem.certified, values[2])
		}
	}
	if len(problem.certified) < 2 {
		t.Fatalf("%s has the parameters %v", name, problem.certified)
	}
	for _, line := range lines[firstRowLine:] {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		row := parseNumbers(t, fields)
		if name == "Nelson" { // Its curve is for ln y.
			row[0] = math.Log(row[0])
		}
		problem.rows = append(problem.rows, row)
	}
	return problem
}

func parseNumbers(t *testing.T, fields []string) (values [3]float64) {
	t.Helper()
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		values[i] = value
	}
	return values
}

// correctDigits is the fewest that any parameter has. NIST certifies eleven.
func correctDigits(params, certified []float64) float64 {
	digits := 11.0
	for i, want := range certified {
		digits = min(digits, -math.Log10(math.Abs(params[i]/want-1)))
	}
	return digits
}

func TestNISTCertifiedProblems(t *testing.T) {
	solved := 0
	for name := range curves {
		problem := readNIST(t, name)
		for start, params := range problem.starts {
			solver := optim.NewSolver(problem, params)
			solver.ScaleDamping = true
			if _, err := solver.Run(t.Context(), 10_000); err != nil {
				t.Fatal(err)
			}
			digits := correctDigits(solver.Params, problem.certified)
			if digits >= 4 {
				solved++
			} else {
				t.Logf("%s from start %d: %.1f digits", name, start+1, digits)
			}
		}
	}
	t.Logf("%d of %d starts reach four digits", solved, 2*len(curves))
	if solved < 52 { // BoxBOD fails from its first start; one more allows for another machine's rounding.
		t.Error("want at least 52")
	}
}
