package papers

import (
	"fmt"
	"math"
	"math/rand/v2"

	"basislab/experiments"
)

var classification = &Reproduction{
	Name:    "prbfn-classification",
	Title:   "Five classification problems",
	Summary: "Sonar echoes, spoken vowels, waveforms, hepatitis and printed letters.",
	Measure: "Percent correct on the test rows. Mean ± standard deviation over the repeats. Higher is better.",
	Protocol: []string{
		methodsNote,
		testNote,
		"Waveform is generated, and needs no file. Any other column is left empty without its table.",
	},
	Assumptions: []string{
		"The slides give no splits. Sonar: Gorman and Sejnowski’s 104 and 104, balanced by aspect angle. " +
			"Vowel: 528 and 462, by speaker. Each has five seeds.",
		"Waveform: 300 of 5,000 rows train, in five samples. Hepatitis: ten-fold cross-validation, twice. " +
			"Letters: the first 16,000 rows train and the last 4,000 test, with one seed.",
	},
	Sources: []*Source{sonar, vowel, hepatitis, letters},
	key:     "slides_classification",
	plan:    planClassification,
	report: slide{
		methods:  methods,
		measure:  func(o Outcome) float64 { return 100 * float64(*o.Summary.Metrics.Test.Accuracy) },
		slack:    0.05,
		percent:  true,
		goals:    map[string]float64{"Sonar": 92.3, "Vowel": 68, "Waveform": 85.8, "Hepatitis": 84.2, "Letters": 94.02},
		oneSplit: []string{"Sonar", "Vowel", "Letters"},
		folded:   "Hepatitis",
	}.report,
}

// These are the numbers that the assumptions above state.
const (
	classRepeats      = 5
	vowelTrainRows    = 528
	lettersTrainRows  = 16000
	hepatitisFolds    = 10
	hepatitisSeeds    = 2
	waveformRows      = 5000
	waveformTrainRows = 300
)

// suppliedColumn is the protocol for a column of the slide whose table the user supplies.
type suppliedColumn struct {
	name    string
	source  *Source
	repeats int
	// part gives each row's cell in the split column.
	part func(row int) string
	spec func(repeat int) experiments.Spec
}

func planClassification(tables Tables, count repeats) Plan {
	var plan Plan
	sonarPart := func(row int) string { return tables[sonar].split[row] }
	if tables[sonar] != nil && tables[sonar].split == nil {
		plan.Notes = append(plan.Notes, NoSplitNote)
		sonarPart = func(row int) string { return partOf(row%2 == 0) }
	}
	repeats := count.of(classRepeats)
	plan.addSupplied(tables, suppliedColumn{
		name: "Sonar", source: sonar, repeats: repeats, part: sonarPart, spec: onSplit,
	})
	plan.addSupplied(tables, suppliedColumn{
		name: "Vowel", source: vowel, repeats: repeats, part: trainOnFirst(vowelTrainRows), spec: onSplit,
	})
	plan.addSamples("Waveform", waveform, max(repeats, leastSamples), methods)
	plan.addSupplied(tables, suppliedColumn{
		name: "Hepatitis", source: hepatitis, repeats: count.of(hepatitisSeeds * hepatitisFolds),
		part: trainOnFirst(hepatitis.rows), spec: onHepatitisFold,
	})
	if !count.quick {
		plan.addSupplied(tables, suppliedColumn{
			name: "Letters", source: letters, repeats: 1, part: trainOnFirst(lettersTrainRows), spec: onSplit,
		})
	}
	return plan
}

// addSupplied adds the fits of a column, or a note if its table is missing.
func (p *Plan) addSupplied(tables Tables, column suppliedColumn) {
	rows := tables[column.source]
	if rows == nil {
		p.Notes = append(p.Notes, column.name+" was not measured, for want of its table.")
		return
	}
	batch := Batch{Name: column.source.Name, CSV: rows.sheetOf(column.part)}
	for repeat := range column.repeats {
		batch.Fits = append(batch.Fits, fitsOf(methods, column.spec(repeat), column.name, repeat)...)
	}
	p.Batches = append(p.Batches, batch)
}

func trainOnFirst(rows int) func(row int) string {
	return func(row int) string { return partOf(row < rows) }
}

// onHepatitisFold goes through the folds of one seed, and then those of the next. It ignores the split column.
func onHepatitisFold(repeat int) experiments.Spec {
	spec := onSplit(repeat / hepatitisFolds).OnAllRows()
	spec.Holdout = nil
	spec.Folds = hepatitisFolds
	spec.Fold = repeat % hepatitisFolds
	return spec
}

// waveformPeaks has, for each class, the two inputs at which its triangles peak, counting from 1.
var waveformPeaks = [][2]float64{{11, 15}, {11, 7}, {15, 7}}

// waveform is Breiman and others' (1984): a random mix of two of three triangles, in noise.
func waveform(rng *rand.Rand) string {
	const inputs, height = 21, 6
	triangle := func(peak float64, input int) float64 { return max(height-math.Abs(float64(input)-peak), 0) }
	var rows sheet
	for r := range waveformRows {
		class := rng.IntN(len(waveformPeaks))
		peaks := waveformPeaks[class]
		share := rng.Float64()
		cells := make([]string, inputs)
		for i := range cells {
			mix := share*triangle(peaks[0], i+1) + (1-share)*triangle(peaks[1], i+1)
			cells[i] = fmt.Sprintf("%.2f", mix+rng.NormFloat64())
		}
		rows.addCells(partOf(r < waveformTrainRows), cells, levelName(class+1))
	}
	return rows.String()
}
