package hybrid

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/baseline"
	"basislab/models/fit/internal/fittest"
	"basislab/models/likelihood"
	"basislab/models/table"
)

// This file holds the kinds of table that each ask for something of their own.

func isLine(m *models.Model) bool { return fit.CountUnits(m.Network)["linear"] == m.Network.Units() }

func TestWhereALineIsTrueItIsUsuallyTheLine(t *testing.T) {
	const tables = 20
	for name, law := range map[string]fittest.Law{"amounts": fittest.PositiveLine, "sparse counts": fittest.Counts(0.15)} {
		lines := 0
		for seed := range uint64(tables) {
			task, _ := law.Draw(seed, 60)
			if isLine(fittest.MustFit(t, Recipe, task, nil).Model) {
				lines++
			}
		}
		if lines < tables*3/4 {
			t.Errorf("%s: %d of %d fits are a line", name, lines, tables)
		}
	}
}

func TestHundredsOfLevelsDoNotLoseToTheLine(t *testing.T) {
	const levels = 200
	rng := rand.New(rand.NewPCG(1, 1))
	effects := make([]float64, levels)
	for level := range effects {
		effects[level] = rng.NormFloat64()
	}
	draw := func(rows int) fit.Task {
		task := fittest.Regression(dense.New(2, rows), nil)
		task.Inputs[0] = fittest.Category("site", levels)
		for r := range rows {
			level := rng.IntN(levels)
			task.Raw.Set(0, r, float64(level))
			task.Raw.Set(1, r, rng.NormFloat64())
			task.Y = append(task.Y, effects[level]+task.Raw.At(1, r)+0.5*rng.NormFloat64())
		}
		return task
	}
	task := draw(1200)
	fresh := draw(3000)
	got := fittest.RootMeanError(fittest.MustFit(t, Recipe, task, nil).Model, fresh)
	ofLine := fittest.RootMeanError(fittest.MustFit(t, baseline.Linear, task, nil).Model, fresh)
	if got > 1.03*ofLine {
		t.Errorf("its error is %v, and the line's %v", got, ofLine)
	}
}

func TestEachUnitReadsOnlyTheInputsThatItNeeds(t *testing.T) {
	f := func(x []float64) float64 {
		return math.Tanh(2*x[0]) + math.Tanh(x[1]-x[2]) + 2*math.Exp(-x[3]*x[3]-x[4]*x[4])
	}
	n := fittest.MustFit(t, Recipe, fittest.Function(1, 800, 10, 0.2, f), nil).Model.Network
	// The function has 15 numbers, and a dense network of its three units has 45.
	if n.NeededSize() > 22 {
		t.Errorf("%d units have %d numbers", n.Units(), n.NeededSize())
	}
}

// branin is Branin's test function, on inputs from −2 to 2.
func branin(x []float64) float64 {
	a := 2.5 + 3.75*x[0]
	b := 7.5 + 3.75*x[1]
	valley := b - 5.1*a*a/(4*math.Pi*math.Pi) + 5*a/math.Pi - 6
	return valley*valley + 10*(1-1/(8*math.Pi))*math.Cos(a) + 10
}

func TestRunsWithoutNoiseAreInterpolated(t *testing.T) {
	runs := fittest.Function(1, 60, 2, 0, branin)
	fresh := fittest.Function(2, 2000, 2, 0, branin)
	deviation := stat.StdDev(fresh.Y, nil)
	m := fittest.MustFit(t, Recipe, runs, nil).Model
	if !m.HoldsRows {
		t.Error("a unit lies on each row, and the model is not marked")
	}
	atRuns := fittest.RootMeanError(m, runs) / deviation
	between := fittest.RootMeanError(m, fresh) / deviation
	if atRuns > 1e-4 || between > 0.01 {
		t.Errorf("it misses by %v deviations at the runs, and by %v between them", atRuns, between)
	}
	covered := fittest.Coverage(m, fresh)
	if covered < 0.8 {
		t.Errorf("its intervals cover %v", covered)
	}
	if meanWidth(m, runs.Raw) > meanWidth(m, fresh.Raw)/10 {
		t.Errorf("they are %v wide at the runs, and %v between them", meanWidth(m, runs.Raw), meanWidth(m, fresh.Raw))
	}
}

func meanWidth(m *models.Model, raw dense.Matrix) float64 {
	lower, upper := m.Bounds(raw, m.Scores(raw).Data, nil)
	return floats.Distance(lower, upper, 1) / float64(raw.Cols)
}

func TestNoisyRowsAreNotInterpolated(t *testing.T) {
	for seed := range uint64(5) {
		m := fittest.MustFit(t, Recipe, fittest.Function(seed, 60, 2, 5, branin), nil).Model
		if m.HoldsRows || m.Network.Units() > 30 {
			t.Errorf("seed %d has %d units, and holds_rows is %v", seed, m.Network.Units(), m.HoldsRows)
		}
	}
}

func TestADateGivesItsYearAndItsWeek(t *testing.T) {
	const noise = 0.3
	rng := rand.New(rand.NewPCG(1, 1))
	days := func(from, count int) fit.Task {
		task := fittest.Regression(dense.New(1, count), nil)
		task.Inputs[0].Type = table.Date
		for r := range count {
			day := float64(from + r)
			y := 2*math.Sin(2*math.Pi*day/365.25+1) + noise*rng.NormFloat64()
			if (from+r)%7 < 2 {
				y++
			}
			task.Raw.Set(0, r, day)
			task.Y = append(task.Y, y)
		}
		return task
	}
	m := fittest.MustFit(t, Recipe, days(18_000, 1000), nil).Model
	miss := fittest.RootMeanError(m, days(19_000, 365))
	if miss > 1.2*noise {
		t.Errorf("it misses the next year by %v", miss)
	}
}

// Standardising would raise each faint channel, which is only noise, to the level of the bright ones.
func TestTheChannelsOfASpectrumShareAScale(t *testing.T) {
	const channels, bright, classes = 80, 8, 6
	rng := rand.New(rand.NewPCG(1, 1))
	patterns := dense.New(2*classes, bright)
	for i := range patterns.Data {
		patterns.Data[i] = 1.5 * rng.NormFloat64()
	}
	draw := func(rows int) fit.Task {
		task := fittest.Regression(dense.New(channels, rows), nil)
		task.Target = fittest.Category("class", classes)
		for r := range rows {
			for j := range channels {
				task.Raw.Set(j, r, 0.3*rng.NormFloat64())
			}
			for j, level := range patterns.Row(r % patterns.Rows) {
				task.Raw.Set(j, r, level+0.5*rng.NormFloat64())
			}
			task.Y = append(task.Y, float64(r%classes))
		}
		return task
	}
	task := draw(72)
	fresh := draw(3000)
	withOneScale := countWrong(t, task, fresh)
	// One channel in another unit shows that they are not all of a kind.
	floats.Scale(1000, task.Raw.Row(channels-1))
	floats.Scale(1000, fresh.Raw.Row(channels-1))
	standardised := countWrong(t, task, fresh)
	if withOneScale > standardised*3/4 {
		t.Errorf("%d rows are wrong, and %d when each channel has its own scale", withOneScale, standardised)
	}
}

func countWrong(t *testing.T, task, fresh fit.Task) (wrong int) {
	m := fittest.MustFit(t, Recipe, task, nil).Model
	for r, class := range likelihood.Likeliest(m.Interpret(m.Scores(fresh.Raw))) {
		if float64(class) != fresh.Y[r] {
			wrong++
		}
	}
	return wrong
}
