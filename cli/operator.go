package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"text/tabwriter"
	"time"

	"basislab/internal/lab"
)

// operator is a command that works on the database, beside a running server or without one.
type operator struct {
	PublicURL string `placeholder:"URL" default:"http://127.0.0.1:8080" env:"BASISLAB_PUBLIC_URL" help:"The server's address, for the links that are printed."`
	database
}

func (o operator) run(c console, work func(context.Context, *lab.Lab) error) error {
	ctx := lab.WithOrigin(c.ctx, strings.TrimSuffix(o.PublicURL, "/"))
	config := lab.Config{Log: slog.New(slog.NewTextHandler(c.log, nil))}
	return o.beside(c, o.inLab(c, config, func(l *lab.Lab) error { return work(ctx, l) }))
}

type workspacesCommand struct{ operator }

func (w *workspacesCommand) Run(c console) error {
	return w.run(c, func(ctx context.Context, l *lab.Lab) error {
		workspaces, err := l.Workspaces(ctx)
		if err != nil {
			return err
		}
		out := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(out, "ID\tSTARTED\tDATASETS\tRUNS\tLATEST DATASET") // Flush reports a failure
		for _, w := range workspaces {
			_, _ = fmt.Fprintf(out, "%s\t%s\t%d\t%d\t%s\n", w.ID, w.CreatedAt.Format(time.DateTime), w.Datasets, w.Runs, w.Latest)
		}
		return out.Flush()
	})
}

type keyCommand struct {
	Workspace string `arg:"" help:"The workspace's ID, as the workspaces command lists it."`
	Revoke    bool   `help:"Make its earlier keys useless."`
	operator
}

func (k *keyCommand) Run(c console) error {
	return k.run(c, func(ctx context.Context, l *lab.Lab) error {
		key, err := l.RecoverKey(ctx, lab.Workspace(k.Workspace), k.Revoke)
		if errors.Is(err, lab.ErrNotFound) {
			return fmt.Errorf("there is no workspace %q; basislab workspaces lists them", k.Workspace)
		} else if err != nil {
			return err
		}
		link, err := l.Transfer(ctx, lab.Workspace(k.Workspace), key.Secret)
		if err == nil {
			_, err = fmt.Fprintf(c.out, "key:  %s\nlink: %s\n", key.Secret, link.URL)
		}
		return err
	})
}

type inviteCommand struct{ operator }

func (i *inviteCommand) Run(c console) error {
	return i.run(c, func(ctx context.Context, l *lab.Lab) error {
		invitation, err := l.Invite(ctx)
		if err == nil {
			_, err = fmt.Fprintln(c.out, invitation.URL)
		}
		return err
	})
}
