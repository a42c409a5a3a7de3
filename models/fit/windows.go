package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/unit"
)

// maxWindows bounds a model that keeps every row, and the work of drawing it.
const maxWindows = 20_000

var neighboursSetting = Setting{Name: "k", Default: 0, Max: 500, Help: "How many neighbours vote. 0 lets the fit choose."}

var parzen = &Recipe{
	Name: "parzen", Summary: "The mean of the rows, weighted by a Gaussian of their distance.",
	Settings: []Setting{widthSetting}, scaling: warped, limit: rowLimit(maxWindows),
	fit: func(j *job) (*outcome, error) {
		scales := floats.LogSpan(make([]float64, 14), 1/spreadOf(j.data.x), 100/spreadOf(j.data.x))
		if width := widthSetting.real(j.settings); width > 0 {
			scales = []float64{1 / width}
		}
		return fitWindows(j, unit.Parzen, scales)
	},
}

var knn = &Recipe{
	Name: "knn", Summary: "The mean of the nearest rows: a baseline, which does not export.",
	Settings: []Setting{neighboursSetting}, limit: rowLimit(maxWindows),
	fit: func(j *job) (*outcome, error) {
		counts := []float64{1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50}
		if k := neighboursSetting.in(j.settings); k > 0 {
			counts = []float64{float64(k)}
		}
		for i, k := range counts {
			counts[i] = min(k, float64(j.data.rows()-1))
		}
		return fitWindows(j, unit.Neighbour, counts)
	},
}

// fitWindows puts a unit on each row, and takes the value of its field s that best predicts rows left out.
func fitWindows(j *job, kind unit.Kind, choices []float64) (*outcome, error) {
	j.progress.advance("Leaving rows out", 0)
	d, rows := j.data, dense.Sample(j.stream(foldStream), j.data.rows(), 2000)
	y, judged := d.labels(), d.withRows(rows)
	best, err := tryAll(j, len(choices), func(i int) smoother {
		f := smoother{units: []unit.Block{radials(kind, d.x.Transposed(), choices[i])}, weights: y, leftOut: dense.New(y.Rows, len(rows))}
		shares := dense.New(1, d.rows())
		for at, r := range rows {
			unit.SquaredDistances(shares.Data, d.x, d.x.Col(r))
			shares.Data[r] = math.MaxFloat32
			unit.ShareOut(kind, shares.Data, choices[i])
			f.leftOut.ColRange(at, at+1).AddDots(1, y, shares)
		}
		f.risk = floats.Distance(f.leftOut.Data, judged.labels().Clone().Data, 2)
		return f
	})
	if err != nil {
		return nil, err
	}
	return onRows(best.outcome(judged)), nil
}
