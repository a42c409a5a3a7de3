package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/ranking"
	"basislab/models/fit"
	"basislab/models/table"
)

type compareCommand struct {
	Fits   specFlags `embed:""`
	Models []string  `required:"" placeholder:"NAME" help:"The recipes, such as hybrid,prbfn2,gp."`
	Sizes  []int     `placeholder:"N" help:"Numbers of units, for the recipes that take one."`
	Seeds  int       `placeholder:"N" help:"How many seeds, counting from --seed (default 1)."`
}

func (f *compareCommand) Run(c console) error {
	t, err := c.readTable(f.Fits.File, table.Reader{Options: f.Fits.Reading})
	if err != nil {
		return err
	}
	plan := experiments.Comparison{Spec: f.Fits.spec(), Models: f.Models, Sizes: f.Sizes, Seeds: f.Seeds}
	specs, err := plan.Specs(t)
	if err != nil {
		return err
	}
	members, err := fitAll(c.ctx, t, specs, f.Fits.threads(), c.progress())
	if err != nil {
		return err
	}
	comparison, err := ranking.NewComparison(members, "", true)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(comparison.Entries, func(e ranking.Entry) bool { return e.Finished > 0 }) {
		return errors.New("every fit failed: " + comparison.Entries[0].Failure)
	}
	for _, entry := range comparison.Entries {
		if entry.Failure != "" {
			c.tell("note: %s failed: %s", entry.Name, entry.Failure)
		}
	}
	comparison.Overlay = nil // It is only for a plot.
	return c.result(f.Fits.JSON, comparison, leaderboard(comparison))
}

// fitAll fits each spec on one thread, and so many at once. A fit's failure is kept in its member; only an interrupt is an error.
func fitAll(
	ctx context.Context, t *table.Table, specs []experiments.Spec, threads int, report func(fit.Progress),
) ([]ranking.Member, error) {
	members := make([]ranking.Member, len(specs))
	countFit := newFitCounter(len(specs), report)
	var group errgroup.Group
	group.SetLimit(threads)
	for i, spec := range specs {
		group.Go(func() error {
			members[i] = fitMember(ctx, t, spec)
			countFit()
			return ctx.Err()
		})
	}
	return members, group.Wait()
}

// newFitCounter returns the function that any goroutine calls when one of so many fits has ended.
func newFitCounter(fits int, report func(fit.Progress)) func() {
	var mutex sync.Mutex
	ended := 0
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		ended++
		report(fit.Progress{Stage: "comparing", Fraction: float64(ended) / float64(fits)})
	}
}

func fitMember(ctx context.Context, t *table.Table, spec experiments.Spec) ranking.Member {
	member := ranking.Member{Group: spec.Label(), Spec: spec}
	result, err := experiments.Run(ctx, t, spec, experiments.Options{Detail: true})
	if err != nil {
		member.Failure = err.Error()
		return member
	}
	result.Detail.Replay = nil // It is most of a result's memory.
	member.Summary = &result.Summary
	member.Seconds = result.Provenance.Seconds
	member.Open = func() (*experiments.Result, error) { return result, nil }
	return member
}

// leaderboard writes a comparison as a table, followed by its split and its verdict.
func leaderboard(comparison *ranking.Comparison) string {
	const digits, roughDigits = 3, 2
	rows := [][]string{{"recipe", comparison.Measure, "spread", "parameters", "seconds"}}
	for _, entry := range comparison.Entries {
		rows = append(rows, []string{
			entry.Name,
			display.Number(entry.Error, digits),
			display.Number(entry.Spread, roughDigits),
			display.Number(entry.Parameters, digits),
			display.Number(entry.Seconds, roughDigits),
		})
	}
	return strings.TrimSpace(alignColumns(rows) + "\n" + comparison.Split + "\n" + comparison.Verdict)
}
