// Package playground trains three kinds of network side by side, on a typed formula or on drawn points.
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

const testRows = 400

// Run fits each recipe to the same rows.
func Run(ctx context.Context, setup Setup) ([]Lane, error) {
	rows := setup.drawnRows
	if setup.Points == "" {
		rows = setup.sampledRows
	}
	text, err := rows()
	if err != nil {
		return nil, err
	}
	t, err := table.Read(strings.NewReader(text), table.Options{})
	if err != nil {
		return nil, err
	}
	lanes := make([]Lane, len(Recipes))
	for i, recipe := range Recipes {
		if lanes[i], err = setup.train(ctx, recipe, t); err != nil {
			return nil, err
		}
	}
	return lanes, nil
}

func (s Setup) train(ctx context.Context, recipe string, t *table.Table) (lane Lane, err error) {
	lane.Recipe = recipe
	spec := experiments.Spec{Target: "f", Model: recipe, Settings: fit.Settings{"units": s.Units}, Seed: s.Seed, SplitColumn: "split", Columns: map[string]table.Type{"x": table.Number}}
	var r *experiments.Result
	for range starts[recipe] {
		next, err := experiments.Run(ctx, t, spec, experiments.Options{Detail: true})
		if err != nil {
			return lane, err
		}
		if spec.Seed += 1 << 32; r == nil || *next.Summary.Metrics.Train.MSE < *r.Summary.Metrics.Train.MSE {
			r = next
		}
	}
	if test := r.Summary.Metrics.Test; test != nil {
		lane.Error = test.RMSE
	}
	lane.Replay, err = views.NewSource(r.Model, r.Summary, r.Detail, true).Replay(views.Cut{})
	return lane, err
}

func (s Setup) drawnRows() (string, error) {
	lines := []string{"x,f,split"}
	for point := range strings.FieldsSeq(s.Points) {
		var x, y float64
		if _, err := fmt.Sscanf(point, "%g,%g", &x, &y); err != nil || !(math.Abs(x) <= 1 && math.Abs(y) <= 1) {
			return "", message.Errorf("a point is two numbers from -1 to 1, such as 0.5,-0.2, not %s", message.Quote(point))
		}
		lines = append(lines, fmt.Sprintf("%v,%v,train", x, y))
	}
	if len(lines) < 4 || len(lines) > 401 {
		return "", message.Errorf("draw from 3 to 400 points")
	}
	return strings.Join(lines, "\n"), nil
}

// sampledRows has noisy training rows, then test rows without noise.
func (s Setup) sampledRows() (string, error) {
	f, err := parseFormula(s.Formula)
	if err != nil {
		return "", err
	}
	rng := rand.New(rand.NewPCG(s.Seed, 3)) //nolint:gosec // repeatable by design
	places, values := make([]string, s.Rows+testRows), make([]float64, s.Rows+testRows)
	for r := range places {
		x, y := 2*rng.Float64()-1, 2*rng.Float64()-1
		places[r] = fmt.Sprint(x)
		if f.usesY {
			places[r] = fmt.Sprint(x, ",", y)
		}
		if values[r], err = f.at(x, y); err != nil {
			return "", err
		}
	}
	if floats.Min(values) == floats.Max(values) {
		return "", message.Errorf("the formula never varies, so there is nothing to learn")
	}
	lines := []string{"x,f,split"}
	if f.usesY {
		lines = []string{"x,y,f,split"}
	}
	deviation := stat.StdDev(values, nil)
	for r, place := range places {
		if r < s.Rows {
			lines = append(lines, fmt.Sprintf("%s,%v,train", place, values[r]+s.Noise*deviation*rng.NormFloat64()))
		} else {
			lines = append(lines, fmt.Sprintf("%s,%v,test", place, values[r]))
		}
	}
	return strings.Join(lines, "\n"), nil
}
