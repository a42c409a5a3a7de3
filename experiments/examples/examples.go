// Package examples holds the tables that can be fitted in one click.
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

func generate(header string, rows int, row func(*rand.Rand) string) func() string {
	return func() string {
		rng, lines := rand.New(rand.NewPCG(1, 1)), []string{header} //nolint:gosec // repeatable by design
		for range rows {
			lines = append(lines, row(rng))
		}
		return strings.Join(lines, "\n") + "\n"
	}
}

func sigmoid(z float64) float64          { return 1 / (1 + math.Exp(-z)) }
func bump(dx, dy, width float64) float64 { return math.Exp(-(dx*dx + dy*dy) / (2 * width * width)) }

func curve(rng *rand.Rand) string {
	t := 10 * rng.Float64()
	return fmt.Sprintf("%.3f,%.3f", t, 2*sigmoid(3*(t-5))+1.5*bump(t-2, 0, 0.5)-1.2*bump(t-8, 0, 0.4)+0.12*rng.NormFloat64())
}

func surface(rng *rand.Rand) string {
	x, y := 20*rng.Float64()-10, 20*rng.Float64()-10
	height := 2*sigmoid(0.6*(x+y)) + 0.06*rng.NormFloat64()
	for _, c := range [][4]float64{{-6, -5, 1.6, 1.5}, {-6, 5, 1.3, 1.2}, {5, 6, 1.8, -1.2}, {6, -5, 1.5, 1.4}, {0, -1, 1.1, 1.3}} {
		height += c[3] * bump(x-c[0], y-c[1], c[2])
	}
	return fmt.Sprintf("%.3f,%.3f,%.3f", x, y, height)
}

func classes(rng *rand.Rand) string {
	x, y := 10*rng.Float64()-5, 10*rng.Float64()-5
	seenX, seenY, ground := x+0.2*rng.NormFloat64(), y+0.2*rng.NormFloat64(), "sea"
	switch {
	case seenX+0.7*seenY > 2.6:
		ground = "mainland"
	case math.Hypot((seenX+2.5)/1.3, (seenY-2)/1.9) < 1 || math.Hypot((seenX+0.8)/2.1, (seenY+2.7)/1.2) < 1:
		ground = "island"
	}
	return fmt.Sprintf("%.3f,%.3f,%s", x, y, ground)
}
