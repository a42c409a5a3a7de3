package papers

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
)

// Float is a number that JSON can always hold.
type Float = experiments.Float

// absent stands for a figure that was not printed, or not measured.
var absent = Float(math.NaN())

// Report sets what we measured beside what was published.
type Report struct {
	Name    string   `json:"name"`
	Rows    []Row    `json:"rows"`
	Columns []string `json:"columns"`
	// RowHeading and Headings are for readers. Columns are the keys of the cells.
	RowHeading string   `json:"row_heading"`
	Headings   []string `json:"headings" doc:"One for each column."`
	// Repeats is how many fits each figure rests on.
	Repeats Repeats `json:"repeats"`
	Cells   []Cell  `json:"cells"`
	// Targets are what we hold ourselves to, and Claims are the authors'.
	Targets []Finding `json:"targets"`
	Claims  []Finding `json:"claims"`
	Notes   []string  `json:"notes"`
	Figures []Figure  `json:"figures,omitempty"`
}

// Repeats is the fewest and the most finished fits behind one figure. Both are 0 if there are none.
type Repeats struct {
	Fewest int `json:"fewest"`
	Most   int `json:"most"`
}

func countRepeats(outcomes []Outcome) Repeats {
	type place struct{ row, column string }
	finished := map[place]int{}
	for _, o := range outcomes {
		if o.Summary != nil {
			finished[place{row: o.Row, column: o.Column}]++
		}
	}
	counts := slices.Collect(maps.Values(finished))
	if len(counts) == 0 {
		return Repeats{}
	}
	return Repeats{Fewest: slices.Min(counts), Most: slices.Max(counts)}
}

// DescribeRepeats says how many fits the figures rest on, which for a quick or cancelled run is not the protocol's number.
func (r *Report) DescribeRepeats() string {
	switch {
	case r.Repeats.Most == 0:
		return ""
	case r.Repeats.Fewest == r.Repeats.Most:
		return fmt.Sprintf("Each of our figures rests on %s.", message.Count(r.Repeats.Most, "fit"))
	}
	return fmt.Sprintf("Each of our figures rests on %d to %d fits.", r.Repeats.Fewest, r.Repeats.Most)
}

// Row is a row of the table.
type Row struct {
	Name   string `json:"name"`
	Recipe string `json:"recipe,omitempty" doc:"Ours, where its name differs."`
	Quoted bool   `json:"quoted,omitempty" doc:"We have no such method."`
}

// Cell is one figure.
type Cell struct {
	Row             string  `json:"row"`
	Column          string  `json:"column"`
	Published       Float   `json:"published"`
	PublishedSpread Float   `json:"published_spread"`
	Measured        Float   `json:"measured"`
	Spread          Float   `json:"spread" doc:"Over the repeats: the standard deviation or error of a mean, or half the distance between a median's quartiles."`
	Quartiles       []Float `json:"quartiles,omitempty"`
	Repeats         int     `json:"repeats"`
	Ratio           Float   `json:"ratio" doc:"Measured over published; for hybrid, over the published PRBFN2."`
	Lost            bool    `json:"lost" doc:"Ours is worse, at the printed precision."`
	RunID           string  `json:"run_id,omitempty" doc:"The first repeat."`
	Explorer        string  `json:"explorer,omitempty" doc:"For a figure that needs no fit, the explorer's query and section."`
	Failure         string  `json:"failure,omitempty"`
}

// Finding is a statement, and whether the runs bear it out.
type Finding struct {
	Statement string `json:"statement"`
	Answer    string `json:"answer" enum:"yes,no,unclear"`
	Evidence  string `json:"evidence"`
}

// finding answers a statement with yes or no. evidence is a format for the args.
func finding(statement string, holds bool, evidence string, args ...any) Finding {
	f := Finding{Statement: statement, Answer: "no", Evidence: fmt.Sprintf(evidence, args...)}
	if holds {
		f.Answer = "yes"
	}
	return f
}

// Figure is a plot's numbers.
type Figure struct {
	Title   string       `json:"title"`
	Caption string       `json:"caption"`
	RunID   string       `json:"run_id,omitempty"`
	Lines   *plot.Lines  `json:"lines,omitempty"`
	Slice   *views.Slice `json:"slice,omitempty"`
}

// Report sums up the trials that have ended. With none, it holds the published figures alone.
func (r *Reproduction) Report(outcomes []Outcome, notes []string) (*Report, error) {
	report := &Report{
		Name:    r.Name,
		Repeats: countRepeats(outcomes),
		Targets: []Finding{},
		Claims:  []Finding{},
		Notes:   append([]string{}, notes...),
	}
	err := r.report(report, published()[r.key], outcomes)
	return report, err
}

// Cell returns a cell, or one without figures.
func (r *Report) Cell(row, column string) Cell {
	for _, c := range r.Cells {
		if c.Row == row && c.Column == column {
			return c
		}
	}
	return newCell(row, column, math.NaN())
}

// newCell returns a cell with its printed figure, and nothing measured yet.
func newCell(row, column string, printed float64) Cell {
	return Cell{
		Row:             row,
		Column:          column,
		Published:       Float(printed),
		PublishedSpread: absent,
		Measured:        absent,
		Spread:          absent,
		Ratio:           absent,
	}
}

// Missing reports whether a figure is absent.
func Missing(f Float) bool { return math.IsNaN(float64(f)) }

// gather returns the measure of each finished trial of a row and a column.
// It gives the cell their number, the run of the first repeat, and the first failure.
func (c *Cell) gather(outcomes []Outcome, row, column string, measure func(Outcome) float64) []float64 {
	var values []float64
	for _, o := range outcomes {
		if o.Row != row || o.Column != column {
			continue
		}
		c.Failure = cmp.Or(c.Failure, o.Failure)
		if o.Summary == nil {
			continue
		}
		values = append(values, measure(o))
		if o.Shown() {
			c.RunID = o.RunID
		}
	}
	c.Repeats = len(values)
	return values
}

func (c *Cell) setMedian(values []float64) {
	if len(values) == 0 {
		return
	}
	lower := Float(quantile(values, 0.25))
	upper := Float(quantile(values, 0.75))
	c.Measured = Float(median(values))
	c.Quartiles = []Float{lower, upper}
	c.Spread = (upper - lower) / 2
}

func (c *Cell) setMean(values []float64) {
	if len(values) == 0 {
		return
	}
	c.Measured = Float(stat.Mean(values, nil))
	c.Spread = Float(stat.StdDev(values, nil))
}

// compareError sets our error against a rival's. slack is half the rival's last printed digit.
func (c *Cell) compareError(rival Float, slack float64) {
	c.Ratio = c.Measured / rival
	c.Lost = c.Measured > rival+Float(slack)
}

// compareAccuracy is [Cell.compareError] for a figure that is better when it is higher.
func (c *Cell) compareAccuracy(rival Float, slack float64) {
	c.Ratio = c.Measured / rival
	c.Lost = c.Measured < rival-Float(slack)
}

func median(values []float64) float64 { return quantile(values, 0.5) }

// quantile interpolates linearly between the sorted values, as R and NumPy do by default.
func quantile(values []float64, p float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	place := p * float64(len(values)-1)
	below, share := math.Modf(place)
	return sorted[int(below)]*(1-share) + sorted[int(math.Ceil(place))]*share
}
