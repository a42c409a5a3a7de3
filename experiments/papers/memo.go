package papers

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/sphere"
)

var memoTable1 = &Reproduction{
	Name: "memo-table1", Title: "A sigmoid from a few Gaussians", key: "memo_table1", report: reportTable1,
	Summary: "How closely three Gaussians at a fixed ratio of scales match a sigmoid’s radial profile.",
	Measure: "ε, the squared error over the profile’s own square. Lower is better.",
	Protocol: []string{
		"The profile 1/(1 + C·exp(r²)) is fitted over all r ≥ 0 by a sum of Gaussians, with their heights by least squares.",
		"The memo has three Gaussians. We also try five, beside the same published figure.",
	},
	Assumptions: []string{
		"The memo does not print its scales. Ours rise by a factor of 1.5, and one common factor is optimised for each C.",
		"No height exceeds 100 times the profile’s. Without a bound, the best scales merge and the heights grow without limit.",
	},
}

func reportTable1(r *Report, table printed, _ []Outcome) error {
	r.Columns = []string{"eps", "eps_five"}
	r.RowHeading = "C"
	r.Headings = []string{"ε with 3 Gaussians", "ε with 5 Gaussians"}
	worst := make([]Float, 2)
	for _, row := range table.Rows {
		r.Rows = append(r.Rows, Row{Name: fmt.Sprint(row.C)})
		for i, count := range []int{3, 5} {
			c := newCell(fmt.Sprint(row.C), r.Columns[i], row.Eps)
			c.Measured, c.Explorer = Float(sphere.Unbounded(math.Log(row.C)).WithRatio(count, 1).Epsilon), explorerAt(row.C, fmt.Sprint("count=", count), "scales")
			c.compare(c.Published, 0)
			r.Cells, worst[i] = append(r.Cells, c), max(worst[i], c.Ratio)
		}
	}
	r.Targets = []Finding{
		finding("Three Gaussians are at or below the published ε for every C.", worst[0] <= 1, "The largest ratio is %.2g.", worst[0]),
		finding("Five are at most half of it.", worst[1] <= 0.5, "The largest ratio is %.2g.", worst[1]),
	}
	return nil
}

// explorerAt opens a section of the explorer on a unit whose C is given: ln C = −(θ + |w|).
func explorerAt(c float64, query, section string) string {
	return strings.TrimSuffix(fmt.Sprintf("norm=4&theta=%.6g&%s", -math.Log(c)-4, query), "&") + "#" + section
}

var memoFunctions = map[string]func(x float64) float64{
	"F1": func(x float64) float64 { return x },
	"F2": func(x float64) float64 { return math.Exp(-x*x) * math.Cos(3*math.Pi*x/4) },
	"F3": func(x float64) float64 { return math.Exp(-x*x) * math.Cos(3*math.Pi*x/2) },
	"F4": func(x float64) float64 {
		if x == 0 {
			return 1
		}
		return math.Sin(3*math.Pi*x) / (3 * math.Pi * x)
	},
	"F5": func(x float64) float64 { return math.Exp(-x) * math.Sin(5*x) },
}

var memoFunctionNames = []string{"F1", "F2", "F3", "F4", "F5"}

var memoProtocol = []string{
	"The targets on [−1, 1] are F1 = x, F2 = exp(−x²)·cos(3πx/4), F3 = exp(−x²)·cos(3πx/2), F4 = sin(3πx)/(3πx) and F5 = exp(−x)·sin(5x).",
	"The input is (x, √(1 − x²)), there are 20 random training points and 100 test points, and no network has an output bias.",
}

// memoSample draws a function's training and test points.
func memoSample(function string, repeat int) (batch Batch, norms []float64) {
	rng, rows := stream(function, repeat), new(sheet)
	for i, part := range []string{"train", "test"} {
		y := make([]float64, []int{20, 100}[i])
		for r := range y {
			x := 2*rng.Float64() - 1
			y[r] = memoFunctions[function](x)
			rows.add(part, y[r], x)
		}
		norms = append(norms, floats.Dot(y, y), floats.Norm(y, math.Inf(1)))
	}
	return Batch{Name: fmt.Sprintf("%s, sample %d", function, repeat+1), CSV: rows.String()}, norms
}

func memoSpec(repeat int, settings fit.Settings) experiments.Spec {
	spec := onSplit(repeat)
	spec.Model, spec.Settings = "memo", settings
	return spec
}

var memoTable2 = &Reproduction{
	Name: "memo-table2", Title: "Four schemes on five functions", key: "memo_table2", plan: planTable2, report: reportTable2,
	Summary: "Sigmoids, constrained sigmoids, Gaussians and multiscale Gaussians, with two to four units each.",
	Measure: "L2 is Σ(F − f)²/ΣF², with no root, and L∞ is max|F − f|/max|F|. Medians and quartiles. Lower is better.",
	Protocol: append(slices.Clone(memoProtocol),
		"A row is named by its function, its scheme and its number of units or centres. A multiscale centre has two Gaussians."),
	Assumptions: []string{
		"Points are uniform in x and free of noise. The memo has one sample; we take the median of 15, and every scheme sees the same ones.",
		"Each fit is the least training error of 30 Levenberg-Marquardt starts, and of 10 more grown from one unit fewer. The leaders take up to 1,000 steps.",
		"The printed test L∞ of F3 multiscale_grbf 3, 0.140, cannot hold beside its L2. It is shown as printed.",
	},
}

func planTable2(_ Tables, count repeats) (plan Plan) {
	for repeat := range count.of(15) {
		for _, function := range memoFunctionNames {
			batch, norms := memoSample(function, repeat)
			for _, row := range published()["memo_table2"].Rows {
				if row.Function == function {
					trial := Trial{Row: fmt.Sprint(function, " ", row.Scheme, " ", row.Centres), Repeat: repeat, Norms: norms}
					batch.Fits = append(batch.Fits, Fit{memoSpec(repeat, fit.Settings{"scheme": row.Scheme, "units": row.Centres}), trial})
				}
			}
			plan.Batches = append(plan.Batches, batch)
		}
	}
	return plan
}

func reportTable2(r *Report, table printed, outcomes []Outcome) error {
	r.Columns = []string{"train_linf", "train_l2", "test_linf", "test_l2"}
	r.RowHeading = "Function, scheme, units"
	r.Headings = []string{"Training L∞", "Training L2", "Test L∞", "Test L2"}
	var trained, tested []float64
	for _, row := range table.Rows {
		name := fmt.Sprint(row.Function, " ", row.Scheme, " ", row.Centres)
		r.Rows = append(r.Rows, Row{Name: name})
		for i, figure := range []float64{row.TrainLinf, row.TrainL2, row.TestLinf, row.TestL2} {
			c := newCell(name, r.Columns[i], figure)
			c.setMedian(c.gather(outcomes, name, "", func(o Outcome) float64 {
				scores, norms := []*experiments.Scores{o.Summary.Metrics.Train, o.Summary.Metrics.Test}[i/2], o.Norms[i/2*2:]
				return []float64{float64(*scores.Worst) / norms[1], float64(*scores.MSE) * float64(scores.Rows) / norms[0]}[i%2]
			}))
			c.compare(c.Published, 0)
			r.Cells = append(r.Cells, c)
		}
		if test := r.Cell(name, "test_l2"); test.Repeats > 0 {
			trained, tested = append(trained, float64(r.Cell(name, "train_l2").Ratio)), append(tested, float64(test.Ratio))
		}
	}
	if len(tested) < len(table.Rows) {
		return nil
	}
	halved := floats.Count(func(ratio float64) bool { return ratio <= 0.5 }, tested)
	r.Targets = []Finding{
		finding("Test L2 is at most half the published figure in at least 28 rows.", halved >= 28, "It is in %d of %d.", halved, len(tested)),
		finding("The median row is ten times better.", quantile(tested, 0.5) <= 0.1, "It is %s times better.", display.Number(1/quantile(tested, 0.5), 2)),
	}
	r.Notes = append(r.Notes, fmt.Sprintf("The 1992 ranking partly reflects unconverged training. With the same units, the median row’s training L2 here is %s times lower. "+
		"And twice (F3 grbf, F5 constrained_mlp) the memo’s four units train worse than its three, which no converged fit can.", display.Number(1/quantile(trained, 0.5), 2)))
	return nil
}

var memoTable3 = &Reproduction{
	Name: "memo-table3", Title: "Are trained sigmoids Gaussians?", key: "memo_table3", plan: planTable3, report: reportTable3,
	Summary: "C and |w| of each trained unit. A sigmoid has a Gaussian’s shape only if C is well above 1.",
	Measure: "C = exp(−(θ + |w|)) and |w|, with each network’s units in falling order of C. Medians and quartiles.",
	Protocol: append(slices.Clone(memoProtocol),
		"F1 has two sigmoids and the rest have three.",
		"Each network is trained by plain gradient descent, as in 1992, and by our solver."),
	Assumptions: []string{
		"The memo has one network for each function, and we have 30, each on its own sample. Single units cannot be expected to agree; the share with C ≥ 1 can.",
		"Gradient descent starts from weights uniform in [−1, 1] and takes 100,000 steps on all rows. Its rate halves whenever the error rises.",
	},
}

var solvers = []struct{ setting, suffix, label string }{{"gradient", "", "gradient descent"}, {"lm", "_lm", "our solver"}}

func mlpUnits(function string) int {
	if function == "F1" {
		return 2
	}
	return 3
}

func planTable3(_ Tables, count repeats) (plan Plan) {
	for repeat := range count.of(30) {
		for _, function := range memoFunctionNames {
			batch, _ := memoSample(function, repeat)
			for _, solver := range solvers {
				spec := memoSpec(repeat, fit.Settings{"units": mlpUnits(function), "solver": solver.setting})
				batch.Fits = append(batch.Fits, Fit{spec, Trial{Row: function, Column: solver.setting, Repeat: repeat}})
			}
			plan.Batches = append(plan.Batches, batch)
		}
	}
	return plan
}

// sigmoidsOf returns a network's units in falling order of C, with their indices.
func sigmoidsOf(m *models.Model) (units []sphere.Ridge, order []int) {
	var sums []float64
	for k := range m.Network.Units() {
		unit, _ := sphere.SigmoidOf(m.Network, k) // the scheme has no other units
		units, sums = append(units, unit), append(sums, -logC(unit))
	}
	order = make([]int, len(sums))
	floats.ArgsortStable(sums, order)
	return dense.Pick(units, order), order
}

func logC(unit sphere.Ridge) float64 { return -(unit.Theta + unit.Norm()) }

func reportTable3(r *Report, table printed, outcomes []Outcome) error {
	r.Columns = []string{"C", "w_norm", "C_lm", "w_norm_lm"}
	r.RowHeading = "Function, unit"
	r.Headings = []string{"C, gradient descent", "|w|, gradient descent", "C, our solver", "|w|, our solver"}
	type place struct {
		function, solver string
		repeat           int
	}
	networks, above, errors := map[place][]sphere.Ridge{}, map[string][]float64{}, map[string][]float64{}
	for _, o := range outcomes {
		if o.Summary == nil {
			continue
		}
		result, err := o.Open()
		if err != nil {
			return err
		}
		units, _ := sigmoidsOf(result.Model)
		networks[place{o.Row, o.Column, o.Repeat}], errors[o.Column] = units, append(errors[o.Column], float64(o.Summary.Metrics.Train.Error()))
		for _, unit := range units {
			above[o.Column] = append(above[o.Column], map[bool]float64{true: 1}[logC(unit) >= 0])
		}
	}
	printedAbove := 0.0
	for _, row := range table.Rows {
		name := fmt.Sprint(row.Function, " ", row.Unit)
		if r.Rows = append(r.Rows, Row{Name: name}); row.C >= 1 {
			printedAbove++
		}
		for i, column := range r.Columns {
			c := newCell(name, column, []float64{row.C, row.Norm}[i%2])
			c.setMedian(c.gather(outcomes, row.Function, solvers[i/2].setting, func(o Outcome) float64 {
				unit := networks[place{o.Row, o.Column, o.Repeat}][row.Unit-1]
				return []float64{math.Exp(min(logC(unit), 700)), unit.Norm()}[i%2]
			}))
			c.Ratio = c.Measured / c.Published
			r.Cells = append(r.Cells, c)
		}
	}
	r.Rows = append(r.Rows, Row{Name: "share with C ≥ 1"})
	for _, solver := range solvers {
		c, units := newCell("share with C ≥ 1", "C"+solver.suffix, printedAbove/float64(len(table.Rows))), above[solver.setting]
		if c.Repeats = len(units); len(units) > 0 {
			c.Measured = Float(floats.Sum(units) / float64(len(units)))
			c.Ratio = c.Measured / c.Published
			r.Claims = append(r.Claims, finding("Under "+solver.label+", most trained sigmoids are not Gaussians.", c.Measured < 0.5,
				"%.0f of %d units (%s) have C ≥ 1; the memo has %.0f of %d. The median training error is %s of the variance.",
				floats.Sum(units), len(units), display.Percent(c.Measured), printedAbove, len(table.Rows), display.Number(quantile(errors[solver.setting], 0.5), 1)))
		}
		r.Cells = append(r.Cells, c)
	}
	return nil
}
