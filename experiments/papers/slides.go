package papers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"basislab/experiments"
	"basislab/models/fit/recipes"
)

const (
	methodsNote = "Every method chooses its size, widths and smoothing from the training rows, with its default settings. The MLP ensemble averages three networks."
	claimsNote  = "Rows with a setting in their name lack one part of the method, to test a claim."
	testNote    = "A claim is answered by a paired t-test at the 5% level, over the splits of all columns. " +
		"Seeds on one split are averaged first, and the folds of one table get Nadeau and Bengio’s correction."
)

var cfa = &Reproduction{
	Name: "prbfn-cfa", Title: "Three functions with four units", key: "slides_cfa", plan: planCFA,
	Summary: "The functions on which Gonzalez and others tested their clustering for function approximation.",
	Measure: "NRMSE, √(Σ(y − t)²/Σ(t − mean t)²). Mean ± standard deviation over the seeds. Lower is better.",
	Protocol: []string{
		"f1 = exp(−x)·sin 2πx at 1,000 points of [0, 10]. f2 = 0.2 + 0.8(x + 0.7 sin 2πx) at 21 points of [0, 1].",
		"f3 = h(x1)·h(x2) with h(x) = (x − 2)(2x + 1)/(1 + x²), on a 21 × 21 grid over [−5, 5]².",
	},
	Assumptions: []string{
		"Points are evenly spaced and free of noise, and the error is on those same points, with ten seeds. " +
			"The slides’ caption says mean squared error, and their f3 has a factor that cancels.",
		"The slides give four units for f1 alone. Here every recipe that takes a size has four, and hybrid prunes 16 networks to that.",
		"Not so small: the ensemble has three such MLPs, two-stage has its Gaussians too, and knn and gp keep every point.",
	},
	report: slide{
		methods: methods, slack: 0.0005, prototypes: true, goals: map[string]float64{"f1": 0.055, "f2": 0.001, "f3": 0.48},
		measure: func(o Outcome) float64 { return math.Sqrt(float64(*o.Summary.Metrics.Train.SMSE)) },
	}.report,
}

func planCFA(_ Tables, count repeats) (plan Plan) {
	for _, name := range published()["slides_cfa"].Columns {
		batch := Batch{Name: name, CSV: cfaSheet(name)}
		for repeat := range count.of(10) {
			batch.Fits = append(batch.Fits, fitsOf(methods, onSplit(repeat).OnAllRows(), name, repeat)...)
		}
		for i, f := range batch.Fits {
			recipe, _ := recipes.Find(f.Spec.Model) // the plan's own check names one that is unknown
			for _, s := range recipe.Settings {
				if value, set := map[string]int{"units": 4, "networks": 16}[s.Name]; set {
					batch.Fits[i].Spec = batch.Fits[i].Spec.With(s.Name, value)
				}
			}
		}
		plan.Batches = append(plan.Batches, batch)
	}
	return plan
}

var small = &Reproduction{
	Name: "prbfn-small", Title: "Three small, noisy problems", key: "slides_small_datasets", plan: planSmall,
	Summary: "A sigmoid with three Gaussians, a sine in two inputs, and an electric circuit, after Orr and others.",
	Measure: "LogGauss: mean squared error. 2D Sine: squared error summed over 400 points. Elec Circ: squared error over variance. Mean ± standard deviation. Lower is better.",
	Protocol: []string{
		"2D Sine: y = 0.8·sin(x1/4)·sin(x2/2) at 200 uniform points of [0, 10] × [−5, 5], with noise of deviation 0.1. It is tested on a 20 × 20 grid without noise.",
		"Elec Circ: Friedman’s impedance √(R² + (ωL − 1/(ωC))²) at 200 points, with noise of deviation 175. It is tested on 5,000 points without noise.",
		methodsNote, claimsNote, testNote,
	},
	Assumptions: []string{
		"The slides define neither the problems nor the errors. The two above follow Orr’s code, which has cos(x1/4) where we take the sine. Each has 20 samples.",
		"LogGauss is a guess, so its figures are not comparable with the published ones: σ(x1 + x2) plus unit Gaussians at (1, 1), (1, −5) and (−4, −2), " +
			"on a 21 × 21 grid over [−10, 10]², tested between the grid’s points, with five seeds.",
	},
	report: slide{
		methods: allMethods, slack: 0.005, guessed: "LogGauss", oneSplit: []string{"LogGauss"},
		goals: map[string]float64{"2D Sine": 0.46, "Elec Circ": 0.12},
		measure: func(o Outcome) float64 {
			test := o.Summary.Metrics.Test
			return float64(map[string]Float{"LogGauss": *test.MSE, "2D Sine": *test.MSE * Float(test.Rows), "Elec Circ": *test.SMSE}[o.Column])
		},
	}.report,
}

func planSmall(_ Tables, count repeats) (plan Plan) {
	plan.addSamples("LogGauss", logGauss, count.of(5), allMethods)
	plan.addSamples("2D Sine", sine, count.of(20), allMethods)
	plan.addSamples("Elec Circ", circuit, count.of(20), allMethods)
	return plan
}

func (p *Plan) addSamples(column string, draw func(*rand.Rand) string, samples int, list []method) {
	for repeat := range samples {
		p.Batches = append(p.Batches, Batch{fmt.Sprintf("%s, sample %d", column, repeat+1), draw(stream(column, repeat)), fitsOf(list, onSplit(repeat), column, repeat)})
	}
}

var pumadyn8 = pumadyn(8, map[string]float64{"64": 0.46, "128": 0.38, "512": 0.33, "1024": 0.325}, puma8)

var pumadyn32 = pumadyn(32, nil, puma32, standIn)

func pumadyn(inputs int, goals map[string]float64, sources ...*Source) *Reproduction {
	return &Reproduction{
		Name: fmt.Sprint("prbfn-pumadyn", inputs), Title: fmt.Sprintf("A robot arm with %d inputs", inputs), key: fmt.Sprint("slides_pumadyn", inputs), Sources: sources,
		Summary: "The angular acceleration of a simulated arm, learned from 64 to 1,024 noisy rows.",
		Measure: "Test squared error over variance, by the number of training rows. Mean ± standard error. Lower is better.",
		Protocol: []string{
			"Half of the 8,192 rows are cut into separate training sets: eight of each size, and four of 1,024. Each is tested on its own share of the other half.",
			methodsNote, claimsNote, testNote,
		},
		Assumptions: []string{
			fmt.Sprintf("The slides name neither the variant nor the error. We take %s and DELVE’s protocol, with the rows in the file’s order.", sources[0].Name),
		},
		plan: func(tables Tables, count repeats) Plan { return planPumadyn(tables, sources, count) },
		report: slide{
			methods: allMethods, slack: 0.005, standardError: true, goals: goals, columnUnit: " rows",
			measure: func(o Outcome) float64 { return float64(*o.Summary.Metrics.Test.SMSE) },
		}.report,
	}
}

func planPumadyn(tables Tables, sources []*Source, count repeats) (plan Plan) {
	at := slices.IndexFunc(sources, func(s *Source) bool { return tables[s] != nil })
	if at < 0 {
		return plan
	}
	rows := *tables[sources[at]]
	if sources[at] == standIn {
		plan.Notes, rows.y = []string{StandInNote}, slices.Clone(rows.y)
		for r, rng := 0, stream("noise", 0); r < len(rows.y) && !rows.noisy; r++ {
			y, _ := strconv.ParseFloat(rows.y[r], 64)             // written by plainCells
			rows.y[r] = text(y + float64(0.02*rng.NormFloat64())) // never fused, so that every processor gets one checksum
		}
	}
	const half = 4096
	for _, size := range []int{64, 128, 512, 1024} {
		sets := min(8, half/size)
		for repeat := 0; repeat < max(count.of(sets), 2) && (size < 512 || !count.quick); repeat++ {
			file := rows.sheetOf(func(r int) string {
				if r < half && r/size == repeat || r >= half && (r-half)/(half/sets) == repeat {
					return partOf(r < half)
				}
				return ""
			})
			plan.Batches = append(plan.Batches, Batch{fmt.Sprintf("%s, %d rows, set %d", sources[at].Name, size, repeat+1), file, fitsOf(allMethods, onSplit(repeat), strconv.Itoa(size), repeat)})
		}
	}
	return plan
}

var classification = &Reproduction{
	Name: "prbfn-classification", Title: "Five classification problems", key: "slides_classification", plan: planClassification,
	Summary: "Sonar echoes, spoken vowels, waveforms, hepatitis and printed letters.", Sources: []*Source{sonar, vowel, liver, letters},
	Measure: "Percent correct on the test rows. Mean ± standard deviation over the repeats. Higher is better.",
	Protocol: []string{
		methodsNote, testNote, "Waveform is generated, and needs no file. Any other column is left empty without its table.",
	},
	Assumptions: []string{
		"The slides give no splits. Sonar: Gorman and Sejnowski’s 104 and 104, balanced by aspect angle. Vowel: 528 and 462, by speaker. Each has five seeds.",
		"Waveform: 300 of 5,000 rows train, in five samples. Hepatitis: ten-fold cross-validation, twice. Letters: the first 16,000 rows train and the last 4,000 test, with one seed.",
	},
	report: slide{
		methods: methods, slack: 0.05, percent: true, oneSplit: []string{"Sonar", "Vowel", "Letters"}, folded: "Hepatitis",
		goals:   map[string]float64{"Sonar": 92.3, "Vowel": 68, "Waveform": 85.8, "Hepatitis": 84.2, "Letters": 94.02},
		measure: func(o Outcome) float64 { return 100 * float64(*o.Summary.Metrics.Test.Accuracy) },
	}.report,
}

func planClassification(tables Tables, count repeats) (plan Plan) {
	add := func(column string, s *Source, repeats int, part func(row int) string, spec func(repeat int) experiments.Spec) {
		if tables[s] == nil {
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s was not measured, for want of its table.", column))
			return
		}
		batch := Batch{Name: s.Name, CSV: tables[s].sheetOf(part)}
		for repeat := range repeats {
			batch.Fits = append(batch.Fits, fitsOf(methods, spec(repeat), column, repeat)...)
		}
		plan.Batches = append(plan.Batches, batch)
	}
	if tables[sonar] != nil && tables[sonar].split == nil {
		plan.Notes = append(plan.Notes, NoSplitNote)
	}
	add("Sonar", sonar, count.of(5), func(r int) string {
		if split := tables[sonar].split; split != nil {
			return split[r]
		}
		return partOf(r%2 == 0)
	}, onSplit)
	add("Vowel", vowel, count.of(5), func(r int) string { return partOf(r < 528) }, onSplit)
	plan.addSamples("Waveform", waveform, max(count.of(5), 2), methods)
	add("Hepatitis", liver, count.of(20), func(int) string { return "train" }, func(repeat int) experiments.Spec {
		spec := onSplit(repeat / 10).OnAllRows()
		spec.Holdout, spec.Folds, spec.Fold = nil, 10, repeat%10
		return spec
	})
	if !count.quick {
		add("Letters", letters, 1, func(r int) string { return partOf(r < 16000) }, onSplit)
	}
	return plan
}
