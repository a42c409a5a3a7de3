// Package examples holds the tables that can be fitted in one click, and the networks that can be audited in one.
package examples

import (
	_ "embed" // the two real tables
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// Example is a built-in table.
type Example struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Target  string `json:"target"`
	Credit  string `json:"credit,omitempty"`

	// Sketch names the columns that give its thumbnail x, y and, if there is a third, shade.
	Sketch []string `json:"-"`
	// CSV returns the table, the same each time.
	CSV func() string `json:"-"`
}

var (
	//go:embed penguins.csv
	penguins string
	//go:embed countries.csv
	countries string
)

// All lists the examples, simplest first.
var All = []*Example{
	{
		Name: "curve", Title: "A curve", Summary: "A step, a peak and a dip, in noise.", Target: "signal",
		Sketch: []string{"time", "signal"}, CSV: generate("time,signal", 300, curve),
	},
	{
		Name: "surface", Title: "A surface", Summary: "Five Gaussian clusters on a sigmoidal slope.", Target: "height",
		Sketch: []string{"east", "north", "height"}, CSV: generate("east,north,height", 1000, surface),
	},
	{
		Name: "classes", Title: "Three classes", Summary: "Two islands, and a coast behind them.", Target: "ground",
		Sketch: []string{"east", "north", "ground"}, CSV: generate("east,north,ground", 700, classes),
	},
	{
		Name: "patients", Title: "Patients", Summary: "A made-up trial, with eight visits each.", Target: "response",
		Sketch: []string{"dose", "response", "age"}, CSV: patients,
	},
	{
		Name: "penguins", Title: "Penguins", Summary: "Body mass from species, sex and size.", Target: "body mass",
		Sketch: []string{"flipper length", "body mass"}, CSV: func() string { return penguins },
		Credit: "Kristen Gorman and Palmer Station Antarctica LTER, CC0",
	},
	{
		Name: "countries", Title: "Countries", Summary: "Life expectancy from income and region.", Target: "life expectancy",
		Sketch: []string{"income per person", "life expectancy"}, CSV: func() string { return countries },
		Credit: "Gapminder Foundation, CC BY 4.0",
	},
}

// Find returns the example of a name, or nil.
func Find(name string) *Example {
	for _, e := range All {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// generate returns the writer of a table whose rows are drawn one at a time.
func generate(header string, rows int, row func(*rand.Rand) string) func() string {
	return func() string {
		rng := newStream()
		lines := []string{header}
		for range rows {
			lines = append(lines, row(rng))
		}
		return strings.Join(lines, "\n") + "\n"
	}
}

func newStream() *rand.Rand {
	return rand.New(rand.NewPCG(1, 1)) //nolint:gosec // repeatable by design
}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// bump is a Gaussian of height 1, at an offset from its centre.
func bump(dx, dy, width float64) float64 { return math.Exp(-(dx*dx + dy*dy) / (2 * width * width)) }

func curve(rng *rand.Rand) string {
	const noise = 0.12
	t := 10 * rng.Float64()
	step := 2 * sigmoid(3*(t-5))
	peak := 1.5 * bump(t-2, 0, 0.5)
	dip := 1.2 * bump(t-8, 0, 0.4)
	return fmt.Sprintf("%.3f,%.3f", t, step+peak-dip+noise*rng.NormFloat64())
}

// hills are the surface's Gaussian clusters.
var hills = []struct{ east, north, width, height float64 }{
	{east: -6, north: -5, width: 1.6, height: 1.5},
	{east: -6, north: 5, width: 1.3, height: 1.2},
	{east: 5, north: 6, width: 1.8, height: -1.2},
	{east: 6, north: -5, width: 1.5, height: 1.4},
	{east: 0, north: -1, width: 1.1, height: 1.3},
}

func surface(rng *rand.Rand) string {
	const noise = 0.06
	east := 20*rng.Float64() - 10
	north := 20*rng.Float64() - 10
	slope := 2 * sigmoid(0.6*(east+north))
	height := slope + noise*rng.NormFloat64()
	for _, hill := range hills {
		height += hill.height * bump(east-hill.east, north-hill.north, hill.width)
	}
	return fmt.Sprintf("%.3f,%.3f,%.3f", east, north, height)
}

// classes takes the ground from a point near each row's own, so that the classes overlap along their borders.
func classes(rng *rand.Rand) string {
	const noise = 0.2
	east := 10*rng.Float64() - 5
	north := 10*rng.Float64() - 5
	nearEast := east + noise*rng.NormFloat64()
	nearNorth := north + noise*rng.NormFloat64()
	return fmt.Sprintf("%.3f,%.3f,%s", east, north, groundAt(nearEast, nearNorth))
}

// groundAt is the map: a straight coast, and two islands that are ellipses.
func groundAt(east, north float64) string {
	beyondCoast := east+0.7*north > 2.6
	onNorthIsland := math.Hypot((east+2.5)/1.3, (north-2)/1.9) < 1
	onSouthIsland := math.Hypot((east+0.8)/2.1, (north+2.7)/1.2) < 1
	switch {
	case beyondCoast:
		return "mainland"
	case onNorthIsland || onSouthIsland:
		return "island"
	}
	return "sea"
}

// patients is a made-up trial. Each patient has a level of their own, and an age that has no effect. A model that took
// the rows as independent would use the age to recognise the patient, and would seem better than it is on new ones.
func patients() string {
	const (
		count, visits    = 30, 8
		youngest, oldest = 25, 75
		largestDose      = 100
		patientSpread    = 3
		noise            = 1.5
	)
	rng := newStream()
	lines := []string{"patient,age,dose,response"}
	for patient := range count {
		age := youngest + (oldest-youngest)*rng.Float64()
		level := patientSpread * rng.NormFloat64()
		for range visits {
			dose := largestDose * rng.Float64()
			response := 20 + 25*sigmoid((dose-45)/7) + level + noise*rng.NormFloat64()
			lines = append(lines, fmt.Sprintf("P%02d,%.1f,%.1f,%.2f", patient+1, age, dose, response))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
