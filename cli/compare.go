package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/ranking"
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
	specs, err := experiments.Comparison{Spec: f.Fits.spec(), Models: f.Models, Sizes: f.Sizes, Seeds: f.Seeds}.Specs(t)
	if err != nil {
		return err
	}
	members := make([]ranking.Member, len(specs))
	var group errgroup.Group
	group.SetLimit(f.Fits.threads())
	for i, spec := range specs {
		group.Go(func() error {
			r, err := experiments.Run(c.ctx, t, spec, experiments.Options{Detail: true})
			if members[i] = (ranking.Member{Group: spec.Label(), Spec: spec}); err != nil {
				members[i].Failure = err.Error()
				return c.ctx.Err()
			}
			r.Detail.Replay = nil // it is most of a result's memory
			members[i].Summary, members[i].Seconds, members[i].Open = &r.Summary, r.Provenance.Seconds, func() (*experiments.Result, error) { return r, nil }
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	found, err := ranking.NewComparison(members, "", true)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(found.Entries, func(e ranking.Entry) bool { return e.Finished > 0 }) {
		return errors.New("every fit failed: " + found.Entries[0].Failure)
	}
	found.Overlay = nil
	return c.result(f.Fits.JSON, found, c.leaderboard(found))
}

func (c console) leaderboard(found *ranking.Comparison) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(columns, "recipe\t%s\tspread\tparameters\tseconds\n", found.Measure) // a Builder cannot fail
	for _, e := range found.Entries {
		if e.Failure != "" {
			c.tell("note: %s failed: %s", e.Name, e.Failure)
		}
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\n", e.Name, display.Number(e.Error, 3), display.Number(e.Spread, 2), display.Number(e.Parameters, 3), display.Number(e.Seconds, 2))
	}
	_ = columns.Flush()
	return strings.TrimSpace(text.String() + "\n" + found.Split + "\n" + found.Verdict)
}
