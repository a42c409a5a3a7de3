package papers

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/sphere"
)

func span(count int, from, to float64) []float64 {
	return floats.Span(make([]float64, count), from, to)
}

func uniform(rng *rand.Rand, from, to float64) float64 { return from + (to-from)*rng.Float64() }

func (s *sheet) addGrid(part string, across, up []float64, f func(x1, x2 float64) float64) {
	for _, x1 := range across {
		for _, x2 := range up {
			s.add(part, f(x1, x2), x1, x2)
		}
	}
}

// cfaSheet has training rows alone.
func cfaSheet(name string) string {
	var rows sheet
	switch name {
	case "f1":
		for _, x := range span(1000, 0, 10) {
			rows.add("train", math.Exp(-x)*math.Sin(2*math.Pi*x), x)
		}
	case "f2":
		for _, x := range span(21, 0, 1) {
			rows.add("train", 0.2+0.8*(x+0.7*math.Sin(2*math.Pi*x)), x)
		}
	default:
		h := func(x float64) float64 { return (x - 2) * (2*x + 1) / (1 + x*x) }
		rows.addGrid("train", span(21, -5, 5), span(21, -5, 5), func(x1, x2 float64) float64 { return h(x1) * h(x2) })
	}
	return rows.String()
}

func logGauss(*rand.Rand) string {
	f := func(x1, x2 float64) float64 {
		y := sphere.Logistic(x1 + x2)
		for _, m := range [][2]float64{{1, 1}, {1, -5}, {-4, -2}} {
			y += math.Exp(-((x1-m[0])*(x1-m[0]) + (x2-m[1])*(x2-m[1])) / 2)
		}
		return y
	}
	var rows sheet
	rows.addGrid("train", span(21, -10, 10), span(21, -10, 10), f)
	rows.addGrid("test", span(20, -9.5, 9.5), span(20, -9.5, 9.5), f)
	return rows.String()
}

func sine(rng *rand.Rand) string {
	f := func(x1, x2 float64) float64 { return 0.8 * math.Sin(x1/4) * math.Sin(x2/2) }
	var rows sheet
	for range 200 {
		x1, x2 := uniform(rng, 0, 10), uniform(rng, -5, 5)
		rows.add("train", f(x1, x2)+0.1*rng.NormFloat64(), x1, x2)
	}
	rows.addGrid("test", span(20, 0, 10), span(20, -5, 5), f)
	return rows.String()
}

// circuit is Friedman's (1991) impedance, with the inputs rescaled to [−1, 1].
func circuit(rng *rand.Rand) string {
	var rows sheet
	for r := range 5200 {
		var x, v [4]float64
		for i, ends := range [][2]float64{{40 * math.Pi, 560 * math.Pi}, {1, 100}, {0, 1}, {1e-6, 11e-6}} {
			x[i] = math.Round(uniform(rng, -1e4, 1e4)) / 1e4
			v[i] = ends[0] + (ends[1]-ends[0])*(x[i]+1)/2
		}
		if z := math.Hypot(v[1], v[0]*v[2]-1/(v[0]*v[3])); r < 200 {
			rows.add("train", z+175*rng.NormFloat64(), x[:]...)
		} else {
			rows.add("test", z, x[:]...)
		}
	}
	return rows.String()
}

// waveform is Breiman and others' (1984): a random mix of two of three triangles, in noise.
func waveform(rng *rand.Rand) string {
	var rows sheet
	for r := range 5000 {
		class, share, cells := rng.IntN(3), rng.Float64(), make([]string, 21)
		for i := range cells {
			triangle := func(peak float64) float64 { return max(6-math.Abs(float64(i+1)-peak), 0) }
			peaks := [][2]float64{{11, 15}, {11, 7}, {15, 7}}[class]
			cells[i] = fmt.Sprintf("%.2f", share*triangle(peaks[0])+(1-share)*triangle(peaks[1])+rng.NormFloat64())
		}
		rows.addCells(partOf(r < 300), cells, fmt.Sprint(levelPrefix, class+1))
	}
	return rows.String()
}

func partOf(trains bool) string {
	if trains {
		return "train"
	}
	return "test"
}
