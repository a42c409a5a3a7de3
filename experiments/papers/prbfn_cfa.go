package papers

import (
	"math"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/models/fit/recipes"
)

const (
	cfaKey   = "slides_cfa"
	cfaSeeds = 10
)

// cfaSettings go to every recipe that has them.
var cfaSettings = map[string]int{"units": 4, "networks": 16}

var cfa = &Reproduction{
	Name:    "prbfn-cfa",
	Title:   "Three functions with four units",
	Summary: "The functions on which Gonzalez and others tested their clustering for function approximation.",
	Measure: "NRMSE, √(Σ(y − t)²/Σ(t − mean t)²). Mean ± standard deviation over the seeds. Lower is better.",
	Protocol: []string{
		"f1 = exp(−x)·sin 2πx at 1,000 points of [0, 10]. f2 = 0.2 + 0.8(x + 0.7 sin 2πx) at 21 points of [0, 1].",
		"f3 = h(x1)·h(x2) with h(x) = (x − 2)(2x + 1)/(1 + x²), on a 21 × 21 grid over [−5, 5]².",
	},
	Assumptions: []string{
		"Points are evenly spaced and free of noise, and the error is on those same points, with ten seeds. " +
			"The slides’ caption says mean squared error, and their f3 has a factor that cancels.",
		"The slides give four units for f1 alone. " +
			"Here every recipe that takes a size has four, and hybrid learns from 16 networks of each family.",
		"Not so small: the ensemble has three such MLPs, two-stage has its Gaussians too, and knn and gp keep every point.",
	},
	key:  cfaKey,
	plan: planCFA,
	report: slide{
		methods:    methods,
		measure:    func(o Outcome) float64 { return math.Sqrt(float64(*o.Summary.Metrics.Train.SMSE)) },
		slack:      0.0005,
		goals:      map[string]float64{"f1": 0.055, "f2": 0.001, "f3": 0.48},
		prototypes: true,
	}.report,
}

func planCFA(_ Tables, count repeats) Plan {
	var plan Plan
	for _, function := range published()[cfaKey].Columns {
		batch := Batch{Name: function, CSV: cfaSheet(function)}
		for repeat := range count.of(cfaSeeds) {
			for _, f := range fitsOf(methods, onSplit(repeat).OnAllRows(), function, repeat) {
				f.Spec = withCFASettings(f.Spec)
				batch.Fits = append(batch.Fits, f)
			}
		}
		plan.Batches = append(plan.Batches, batch)
	}
	return plan
}

func withCFASettings(spec experiments.Spec) experiments.Spec {
	recipe, err := recipes.Find(spec.Model)
	if err != nil {
		return spec // [Reproduction.Plan] checks every spec, and reports this.
	}
	for _, setting := range recipe.Settings {
		if value, ok := cfaSettings[setting.Name]; ok {
			spec = spec.With(setting.Name, value)
		}
	}
	return spec
}

// cfaSheet has a function's values on the points of the protocol, all as training rows.
func cfaSheet(function string) string {
	var rows sheet
	switch function {
	case "f1":
		for _, x := range evenlySpaced(1000, 0, 10) {
			rows.add(trainPart, math.Exp(-x)*math.Sin(2*math.Pi*x), x)
		}
	case "f2":
		for _, x := range evenlySpaced(21, 0, 1) {
			rows.add(trainPart, 0.2+0.8*(x+0.7*math.Sin(2*math.Pi*x)), x)
		}
	case "f3":
		h := func(x float64) float64 { return (x - 2) * (2*x + 1) / (1 + x*x) }
		axis := evenlySpaced(21, -5, 5)
		rows.addGrid(trainPart, axis, axis, func(x1, x2 float64) float64 { return h(x1) * h(x2) })
	}
	return rows.String()
}

// prototypeFigures draws the first fits of prbfn2 and hybrid. It draws none unless they all kept what their pages draw.
func prototypeFigures(columns []string, outcomes []Outcome) ([]Figure, error) {
	var figures []Figure
	for _, column := range columns {
		for _, o := range outcomes {
			if o.Column != column || !isPrototype(o) {
				continue
			}
			r, err := o.Open()
			if err != nil || r.Detail == nil {
				return nil, err
			}
			slice, err := views.WithData(r).Slice(views.Cut{})
			if err != nil {
				return nil, err
			}
			figures = append(figures, Figure{
				Title:   o.Row + " on " + column,
				Caption: views.DescribeUnits(r.Summary.Kinds) + ", each marked by its number.",
				RunID:   o.RunID,
				Slice:   slice,
			})
		}
	}
	return figures, nil
}

func isPrototype(o Outcome) bool {
	return o.Shown() && o.Summary != nil && (o.Row == "hybrid" || o.Row == "prbfn2")
}
