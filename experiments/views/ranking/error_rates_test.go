package ranking_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/ranking"
	"basislab/models/table"
)

var drawnTables = flag.Int("tables", 40, "how many tables of each family measure a comparison's error rates")

// rivalry is a family of tables with one input for each rival. A rival is a line that sees only its own input, so rivals
// whose inputs have the same effect are equally good, by symmetry.
type rivalry struct {
	rivals int
	// The rows of a group share most of their inputs and of their noise.
	groups, groupSize int
	// effect is that of every input, and lead is added to the first's. The noise has a deviation of about 1.
	effect, lead float64
}

func (r rivalry) draw(t *testing.T, rng *rand.Rand) *table.Table {
	t.Helper()
	var text strings.Builder
	for j := range r.rivals {
		fmt.Fprintf(&text, "x%d,", j)
	}
	text.WriteString("subject,y\n")
	for group := range r.groups {
		shared := make([]float64, r.rivals+1)
		for j := range shared {
			shared[j] = rng.NormFloat64()
		}
		for range r.groupSize {
			y := shared[r.rivals] + 0.3*rng.NormFloat64()
			for j := range r.rivals {
				x := shared[j] + 0.3*rng.NormFloat64()
				y += r.effect * x
				if j == 0 {
					y += r.lead * x
				}
				fmt.Fprintf(&text, "%.4f,", x)
			}
			fmt.Fprintf(&text, "s%d,%.4f\n", group, y)
		}
	}
	rows, err := table.Read(strings.NewReader(text.String()), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func (r rivalry) spec(rival int) experiments.Spec {
	spec := experiments.Spec{Target: "y", Model: "linear", SplitBy: validate.ByRows}.AsPublished()
	spec.Columns = map[string]table.Type{"subject": experiments.Ignore}
	if r.groupSize > 1 {
		spec.Group = "subject"
		spec.SplitBy = validate.ByGroups
		clear(spec.Columns)
	}
	for j := range r.rivals {
		if j != rival {
			spec.Columns[fmt.Sprint("x", j)] = experiments.Ignore
		}
	}
	return spec
}

// rates returns the shares of the tables on which the best rival is said to lead, and to beat the mean.
func (r rivalry) rates(t *testing.T) (leads, beatsMean float64) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	for range *drawnTables {
		rows := r.draw(t, rng)
		var members []ranking.Member
		for rival := range r.rivals {
			result, err := experiments.Run(t.Context(), rows, r.spec(rival), experiments.Options{Detail: true, Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			m := ranking.Member{Group: fmt.Sprint("x", rival), Spec: r.spec(rival), Summary: &result.Summary}
			m.Open = func() (*experiments.Result, error) { return result, nil }
			members = append(members, m)
		}
		verdict := compare(t, members, "").Verdict
		if strings.Contains(verdict, "beyond noise") {
			leads++
		}
		if !strings.Contains(verdict, "No recipe beats the mean") {
			beatsMean++
		}
	}
	leads /= float64(*drawnTables)
	beatsMean /= float64(*drawnTables)
	t.Logf("%+v: a lead on %.1f%% of the tables, and the mean is beaten on %.1f%%", r, 100*leads, 100*beatsMean)
	return leads, beatsMean
}

func TestEquallyGoodRecipesAreSeldomCalledDifferent(t *testing.T) {
	t.Parallel()
	// A true rate of 5% exceeds this in one run of 40 tables out of 70.
	const most = 0.125
	for _, r := range []rivalry{
		{rivals: 2, groups: 100, groupSize: 1, effect: 0.7},
		{rivals: 5, groups: 100, groupSize: 1},
		{rivals: 2, groups: 20, groupSize: 6, effect: 0.7},
		{rivals: 2, groups: 20, groupSize: 6},
	} {
		leads, beatsMean := r.rates(t)
		if leads > most || r.effect == 0 && beatsMean > most {
			t.Errorf("%+v has too many false findings", r)
		}
	}
}

func TestARealLeadIsFound(t *testing.T) {
	t.Parallel()
	const least = 0.8
	for _, r := range []rivalry{
		{rivals: 2, groups: 100, groupSize: 1, lead: 1},
		{rivals: 2, groups: 40, groupSize: 3, lead: 2},
	} {
		leads, beatsMean := r.rates(t)
		if leads < least || beatsMean < least {
			t.Errorf("%+v has too few findings", r)
		}
	}
}
