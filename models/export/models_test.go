package export_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"basislab/experiments"
	"basislab/experiments/inspect"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/export"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/fit/train"
	"basislab/models/sphere"
	"basislab/models/table"
)

// The names and levels would end a string, a comment or a formula in any of the languages.
const (
	hostileName  = `a "dose" \n'); {é} #_$%`
	hostileLevel = `sand\"); quit() #😀`
)

// rows has a number with gaps, a long-tailed one, a date and two categories. Fresh rows go beyond all of them.
func rows(n int, fresh bool) string {
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	var text strings.Builder
	out := csv.NewWriter(&text)
	_ = out.Write([]string{hostileName, "mass", "day", "soil", "wet", "y", "two", "three", groupColumn})
	for r := range n {
		row := randomRow(rng, r%28)
		gap := r % 14
		if gap == doseColumn || gap == soilColumn || fresh && gap < inputColumns {
			row[gap] = ""
		}
		if fresh && r%9 == 8 {
			row[doseColumn] = "6.5"
			row[soilColumn] = "peat"
		}
		_ = out.Write(append(row, groupLabels[r%len(groupLabels)]))
	}
	out.Flush()
	return text.String()
}

// groupColumn would end a comment, a string or a formula. Of its labels, the last two are a new one and a gap.
const groupColumn = `farm "a" \ {é} %`

var groupLabels = []string{"Hill", hostileLevel, "7", "Vale", ""}

const doseColumn, dayColumn, soilColumn, inputColumns = 0, 2, 3, 5

func randomRow(rng *rand.Rand, day int) []string {
	soils := []string{"clay", hostileLevel, "loam"}
	answers := []string{"no", "yes"}
	grades := []string{"low", hostileLevel, "high"}
	dose := rng.NormFloat64()
	mass := math.Exp(2 * rng.NormFloat64())
	soil := rng.IntN(len(soils))
	wet := rng.IntN(len(answers))
	y := math.Sin(2*dose) + math.Log(mass)/3 + float64(soil*wet) + float64(day)/20 + 0.05*rng.NormFloat64()
	return []string{
		fmt.Sprintf("%.4f", dose), fmt.Sprintf("%.5f", mass), fmt.Sprintf("2024-02-%02d", 1+day), soils[soil], answers[wet],
		fmt.Sprintf("%.4f", y), fmt.Sprint(y > 1), grades[int(min(max(y, 0), 2))],
	}
}

// must is for making the models, which all tests share.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) *table.Table {
	return must(table.Read(strings.NewReader(text), table.Options{}))
}

// allModels has a regression from every recipe, classifiers, every conversion, and every sphere map.
var allModels = sync.OnceValue(func() map[string]*models.Model {
	training := parse(rows(120, false))
	all := fittedModels(training)
	mlp := all["mlp"]
	for _, form := range []string{"radial", "gaussian", "multiscale"} {
		all["as-"+form] = converted(mlp, training, form)
	}
	all["as-dummy"] = converted(withSmallWeights(mlp), training, "dummy")
	all["normalise"] = withSphere(mlp, models.Sphere{Map: models.Normalise, Radius: 2})
	all["rescale"] = withSphere(mlp, models.Sphere{Map: models.Rescale, Radius: 2})
	const midRadius = 2.5 // some rows lie within it, and some beyond
	all["clamped-rescale"] = withSphere(mlp, models.Sphere{Map: models.Rescale, Radius: midRadius, Clamp: true})
	all["clamped-lift"] = withSphere(all["lifted"], models.Sphere{Map: models.Lift, Radius: midRadius, Clamp: true})
	all["cyclic"] = withCycles(mlp)
	maps.Copy(all, linkedModels(mlp))
	for _, name := range []string{"floor", "log", "two", "three"} {
		all["grouped-"+name] = withGroups(all[name], groupColumn, groupLabels[:3])
	}
	return all
})

// linkedModels gives a regression each link, and limits that some of its predictions pass.
func linkedModels(m *models.Model) map[string]*models.Model {
	return map[string]*models.Model{
		"floor":       withLink(m, "", new(0.0), nil),
		"limits":      withLink(m, "", new(0.0), new(1.0)),
		"log":         withLink(m, models.LogLink, new(0.0), nil),
		"limited-log": withLink(m, models.LogLink, new(1.0), new(2.0)),
		"proportion":  withLink(m, models.LogitLink, new(0.0), new(1.0)),
		"percentage":  withLink(m, models.LogitLink, new(0.0), new(100.0)),
	}
}

// withCycles gives the date every cycle, and the model new sigmoids that weigh every feature.
func withCycles(m *models.Model) *models.Model {
	changed := *m
	changed.Interval = nil
	changed.Inputs = slices.Clone(m.Inputs)
	changed.Inputs[dayColumn].Cycles = models.Cycles
	x := changed.Inputs.Features(changed.Inputs.SyntheticRows(50))
	changed.Network = models.NewNetwork(x.Rows, 1, train.RandomSigmoids(x, 3, rand.New(rand.NewPCG(1, 1))))
	changed.Network.Weights.Fill([]float64{1})
	return &changed
}

// withGroups gives each label and output an offset of its own.
func withGroups(m *models.Model, column string, labels []string) *models.Model {
	offsets := dense.New(m.Network.Outputs(), len(labels))
	for i := range offsets.Data {
		offsets.Data[i] = math.Sin(float64(i + 1))
	}
	changed := *m
	changed.Groups = &models.Groups{Column: column, Labels: labels, Offsets: offsets.RowSlices(), Narrowing: 1}
	return &changed
}

func withLink(m *models.Model, link models.Link, floor, ceiling *float64) *models.Model {
	changed := *m
	changed.Target.Link = link
	changed.Target.Floor = floor
	changed.Target.Ceiling = ceiling
	return &changed
}

func fittedModels(training *table.Table) map[string]*models.Model {
	fitted := func(target, recipe string, settings fit.Settings) *models.Model {
		columns := map[string]table.Type{"y": "ignore", "two": "ignore", "three": "ignore", groupColumn: "ignore"}
		spec := experiments.Spec{Target: target, Model: recipe, Settings: settings, Columns: columns}
		spec.Holdout = new(experiments.DefaultHoldout) // one fit for each model, and no cross-validation
		return must(experiments.Run(context.Background(), training, spec, experiments.Options{})).Model
	}
	all := map[string]*models.Model{
		"full":     fitted("y", "hyperbf", fit.Settings{"metric": "full", "units": 2}),
		"common":   fitted("y", "multiscale", fit.Settings{"scales": "constant", "units": 2}),
		"averaged": fitted("three", "grbf", fit.Settings{"starts": 2, "units": 2}),
		"two":      fitted("two", "hybrid", nil),
		"three":    fitted("three", "hybrid", nil),
		"lifted":   fitted("y", "mlp", fit.Settings{"init": "kmeans", "units": 1}),
	}
	for _, recipe := range recipes.All {
		m := fitted("y", recipe.Name, nil)
		if export.HasFormula(m) {
			all[recipe.Name] = m
		}
	}
	return all
}

// withSmallWeights returns a sigmoid network for which a dummy input exists.
func withSmallWeights(m *models.Model) *models.Model {
	changed := *m
	changed.Network = m.Network.Clone()
	weights := changed.Network.Blocks[0].Field(0)
	thresholds := changed.Network.Blocks[0].Field(1)
	for k := range weights.Rows {
		for j := range weights.Cols {
			weights.Set(k, j, 0.03*float64(j%3-1))
		}
		thresholds.Set(k, 0, 2)
	}
	return &changed
}

func converted(m *models.Model, training *table.Table, form string) *models.Model {
	raw := must(m.Inputs.Read(training))
	known := inspect.Table{Raw: raw}
	return must(experiments.Convert(context.Background(), m, known, sphere.Conversion{To: form}, dense.Indices(100))).Model
}

func withSphere(m *models.Model, s models.Sphere) *models.Model {
	changed := *m
	changed.Sphere = &s
	return &changed
}
