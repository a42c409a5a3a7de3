// Package playground trains three kinds of network side by side, on a typed formula or on drawn points.
//
// playground.go makes the table and runs the fits. formula.go gives a typed formula its meaning.
package playground

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/table"
)

// Setup is all that decides a playground. Its limits keep a request quick.
type Setup struct {
	Formula string  `query:"formula" maxLength:"200" doc:"In x, or in x and y, each from -1 to 1."`
	Points  string  `query:"points" maxLength:"4000" doc:"Pairs x,y from -1 to 1, with spaces between them, in place of a formula."`
	Noise   float64 `query:"noise" default:"0.1" minimum:"0" maximum:"1" doc:"As a share of the formula's deviation."`
	Rows    int     `query:"rows" default:"120" minimum:"10" maximum:"400"`
	Units   int     `query:"units" default:"5" minimum:"1" maximum:"12"`
	Seed    uint64  `query:"seed" maximum:"1000000"`
}

// Lane is one network's training.
type Lane struct {
	Recipe string        `json:"recipe"`
	Replay *views.Replay `json:"replay"`
	// Error is the finished network's root mean squared distance from the formula, on new rows.
	Error *views.Float `json:"error,omitempty"`
}

// Recipes are those that train.
var Recipes = []string{"mlp", "grbf", "hybrid"}

// starts gives the plain networks four tries, as many as the networks that hybrid grows.
// The one with the least training error is shown.
var starts = map[string]int{"mlp": 4, "grbf": 4, "hybrid": 1}

// seedStride separates the seeds of one setup's starts from those of any other setup.
const seedStride = 1 << 32

// Run fits each recipe to the same rows.
func Run(ctx context.Context, setup Setup) ([]Lane, error) {
	text, err := setup.csv()
	if err != nil {
		return nil, err
	}
	t, err := table.Read(strings.NewReader(text), table.Options{})
	if err != nil {
		return nil, err
	}
	lanes := make([]Lane, len(Recipes))
	for i, recipe := range Recipes {
		best, err := setup.bestStart(ctx, recipe, t)
		if err != nil {
			return nil, err
		}
		if lanes[i], err = newLane(recipe, best); err != nil {
			return nil, err
		}
	}
	return lanes, nil
}

// bestStart fits a recipe from each of its starts, and returns the fit with the least training error.
func (s Setup) bestStart(ctx context.Context, recipe string, t *table.Table) (*experiments.Result, error) {
	spec := experiments.Spec{
		Target:      "f",
		Model:       recipe,
		Settings:    fit.Settings{"units": s.Units},
		Seed:        s.Seed,
		SplitColumn: "split",
		Columns:     map[string]table.Type{"x": table.Number},
	}.AsPublished() // The rows are independent, the lanes differ in their units alone, and a step is no pair of classes.
	var best *experiments.Result
	for range starts[recipe] {
		r, err := experiments.Run(ctx, t, spec, experiments.Options{Detail: true})
		if err != nil {
			return nil, err
		}
		if best == nil || *r.Summary.Metrics.Train.MSE < *best.Summary.Metrics.Train.MSE {
			best = r
		}
		spec.Seed += seedStride
	}
	return best, nil
}

func newLane(recipe string, r *experiments.Result) (Lane, error) {
	replay, err := views.WithData(r).Replay(views.Cut{})
	if err != nil {
		return Lane{}, err
	}
	lane := Lane{Recipe: recipe, Replay: replay}
	if r.Summary.Metrics.Test != nil {
		lane.Error = r.Summary.Metrics.Test.RMSE
	}
	return lane, nil
}

// csv writes the table: the drawn points if there are any, and otherwise a sample of the formula.
func (s Setup) csv() (string, error) {
	if s.Points != "" {
		return s.drawnRows()
	}
	return s.sampledRows()
}

// A drawing has enough points to bend, and no more than a formula's sample may have.
const (
	leastPoints = 3
	mostPoints  = 400
)

func (s Setup) drawnRows() (string, error) {
	var lines []string
	for point := range strings.FieldsSeq(s.Points) {
		var x, y float64
		_, err := fmt.Sscanf(point, "%g,%g", &x, &y)
		inRange := math.Abs(x) <= 1 && math.Abs(y) <= 1
		if err != nil || !inRange {
			return "", message.Errorf("a point is two numbers from -1 to 1, such as 0.5,-0.2, not %s", message.Quote(point))
		}
		lines = append(lines, fmt.Sprintf("%v,%v,train", x, y))
	}
	if len(lines) < leastPoints || len(lines) > mostPoints {
		return "", message.Errorf("draw from %d to %d points", leastPoints, mostPoints)
	}
	return "x,f,split\n" + strings.Join(lines, "\n"), nil
}

const (
	// testRows is how many new rows measure a network's distance from the formula.
	testRows = 400
	// sampleStream is the stream of the setup's seed from which the sample is drawn.
	sampleStream = 3
)

// sampledRows has noisy training rows, then test rows without noise.
func (s Setup) sampledRows() (string, error) {
	f, err := parseFormula(s.Formula)
	if err != nil {
		return "", err
	}
	rng := rand.New(rand.NewPCG(s.Seed, sampleStream)) //nolint:gosec // repeatable by design
	inputs, values, err := sample(f, rng, s.Rows+testRows)
	if err != nil {
		return "", err
	}
	if floats.Min(values) == floats.Max(values) {
		return "", message.Errorf("the formula never varies, so there is nothing to learn")
	}
	lines := []string{"x,f,split"}
	if f.usesY {
		lines = []string{"x,y,f,split"}
	}
	noise := s.Noise * stat.StdDev(values, nil)
	for r, cells := range inputs {
		if r < s.Rows {
			lines = append(lines, fmt.Sprintf("%s,%v,train", cells, values[r]+noise*rng.NormFloat64()))
		} else {
			lines = append(lines, fmt.Sprintf("%s,%v,test", cells, values[r]))
		}
	}
	return strings.Join(lines, "\n"), nil
}

// sample evaluates a formula at uniform points. It returns each point's inputs as cells of a CSV line, and its value.
func sample(f *formula, rng *rand.Rand, points int) (inputs []string, values []float64, err error) {
	inputs = make([]string, points)
	values = make([]float64, points)
	for r := range points {
		x := 2*rng.Float64() - 1
		y := 2*rng.Float64() - 1
		inputs[r] = fmt.Sprint(x)
		if f.usesY {
			inputs[r] = fmt.Sprint(x, ",", y)
		}
		if values[r], err = f.at(x, y); err != nil {
			return nil, nil, err
		}
	}
	return inputs, values, nil
}
