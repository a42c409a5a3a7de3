package views

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/experiments"
	"basislab/experiments/views/equivalence"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/table"
)

// linkedTargets draw a value about a mean. All but the first reach a limit.
var linkedTargets = map[string]struct {
	link models.Link
	draw func(mean float64, rng *rand.Rand) float64
}{
	"amount": {models.LogLink, func(mean float64, rng *rand.Rand) float64 { return mean * math.Exp(rng.NormFloat64()-0.5) }},
	"count": {models.LogLink, func(mean float64, rng *rand.Rand) float64 {
		return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
	}},
	"proportion": {models.LogitLink, func(mean float64, rng *rand.Rand) float64 {
		return distuv.Binomial{N: 10, P: mean, Src: rng}.Rand() / 10
	}},
}

// linkedSource is the true model of a table: on the scale of its link, the mean is 4·σ(6x) − 1.
func linkedSource(t *testing.T, name string) *Source {
	t.Helper()
	target := linkedTargets[name]
	network, err := importer.Read(fmt.Appendf(nil, `{"activation": "sigmoid", "inputs": ["x"], "target": "y", "link": %q,
		"hidden_weights": [[6]], "hidden_bias": [0], "output_weights": [[2]], "output_bias": [0],
		"output_mean": -1, "output_scale": 2}`, target.link), nil)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	text := "x,y\n"
	for range 250 {
		x := 4*rng.Float64() - 2
		text += fmt.Sprintf("%v,%v\n", x, target.draw(network.Model.Target.Restore(2/(1+math.Exp(-6*x))), rng))
	}
	rows, err := table.Read(strings.NewReader(text), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := experiments.Attach(network, rows, nil, ""); err != nil {
		t.Fatal(err)
	}
	spec := experiments.Spec{Model: importer.Imported}.OnAllRows()
	result, err := experiments.Evaluate(t.Context(), network.Model, rows, spec, nil, experiments.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return WithData(result)
}

func TestACardIsOnTheScaleOfTheLink(t *testing.T) {
	for name, want := range map[string][2]string{
		"amount":     {"adds to log of y", "Raises y by up to a factor of 54.6"},
		"count":      {"adds to log of y", "Raises y by up to a factor of 54.6"},
		"proportion": {"adds to log-odds of y", "Raises the odds of y by up to a factor of 54.6"},
	} {
		card := linkedSource(t, name).Units(0).Cards[0]
		if card.Profile.YLabel != want[0] || card.Effect != want[1] {
			t.Errorf("%s: got %q and %q", name, card.Profile.YLabel, card.Effect)
		}
		var curve []float64
		for _, z := range card.Profile.PointX {
			curve = append(curve, 4/(1+math.Exp(-float64(z))))
		}
		points := experiments.Cast[float64](card.Profile.PointY)
		intercept, slope := stat.LinearRegression(curve, points, nil, false)
		if len(points) < 200 || !(math.Abs(intercept) < 0.3 && math.Abs(slope-1) < 0.15) {
			t.Errorf("%s: %d rows lie about %v + %v times the unit's term", name, len(points), intercept, slope)
		}
	}
}

func TestASliceHasItsUnitsOnTheScaleOfTheLinkAndItsAnswersInTheUsers(t *testing.T) {
	slice := mustSlice(t, linkedSource(t, "count"), Cut{})
	for i, answer := range slice.Answers[0] {
		want := math.Exp(float64(slice.Units[0].Curve[i]) - 1)
		if !(math.Abs(float64(answer)-want) < 0.005) {
			t.Fatalf("point %d has the answer %v, and its unit gives %v", i, answer, want)
		}
	}
	if slice.CurveLabel != "adds to the log" {
		t.Errorf("the units' axis is %q", slice.CurveLabel)
	}
}

func TestValuesAtALimitLeaveEveryViewFinite(t *testing.T) {
	for name := range linkedTargets {
		s := linkedSource(t, name)
		rows, _ := s.result.Rows()
		if (floats.Min(rows.Sample.Y) == 0) == (name == "amount") {
			t.Fatalf("%s: the least value is %v", name, floats.Min(rows.Sample.Y))
		}
		regions := s.Regions()
		if !(regions.Nodes[0].Gain > 0.3 && regions.Nodes[0].Gain < 1) {
			t.Errorf("%s: the first split explains %v of a step", name, regions.Nodes[0].Gain)
		}
		replay, err := s.Replay(Cut{})
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal([]any{s.Units(0), regions, mustSlice(t, s, Cut{}), replay, s.Audit(equivalence.Filter{}, 0)})
		if err != nil || strings.Contains(string(text), "null") {
			before, _, _ := strings.Cut(string(text), "null")
			t.Errorf("%s: a number is not finite after %s (%v)", name, before[max(len(before)-60, 0):], err)
		}
	}
}

func TestATargetThatWasFittedByItsLogarithmIsDrawnOnALogScaleWithItsSmallValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := "x,y\n"
	for range 200 {
		x := rng.Float64()
		text += fmt.Sprintf("%v,%v\n", x, math.Exp(16*x-8+0.3*rng.NormFloat64()))
	}
	rows, err := table.Read(strings.NewReader(text), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	spec := experiments.Spec{Target: "y", Model: "linear", Link: fit.Log}.OnAllRows()
	result, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	slice := mustSlice(t, WithData(result), Cut{})
	least := math.Log(float64(slice.Answers[0][0]))
	if !slice.Target.Log || !(slice.Target.Low > 0 && slice.Lower[0] > 0 && math.Abs(least+8) < 0.3) {
		t.Errorf("on the axis %+v the curve starts at %v, above %v", slice.Target, slice.Answers[0][0], slice.Lower[0])
	}
	if mustSlice(t, linkedSource(t, "count"), Cut{}).Target.Log {
		t.Error("counts, which may be 0, are on a log scale")
	}
}
