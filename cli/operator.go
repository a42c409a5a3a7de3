package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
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
	return o.withShared(c, func(url string) error {
		return o.openLab(c, url, config, func(l *lab.Lab) error { return work(ctx, l) })
	})
}

type workspacesCommand struct{ operator }

func (w *workspacesCommand) Run(c console) error {
	return w.run(c, func(ctx context.Context, l *lab.Lab) error {
		workspaces, err := l.Workspaces(ctx)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "STARTED", "DATASETS", "RUNS", "LATEST DATASET"}}
		for _, workspace := range workspaces {
			rows = append(rows, []string{
				string(workspace.ID),
				workspace.CreatedAt.Format(time.DateTime),
				strconv.Itoa(workspace.Datasets),
				strconv.Itoa(workspace.Runs),
				workspace.Latest,
			})
		}
		_, err = fmt.Fprint(c.out, alignColumns(rows))
		return err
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
		}
		if err != nil {
			return err
		}
		link, err := l.Transfer(ctx, lab.Workspace(k.Workspace), key.Secret)
		if err != nil {
			return err
		}
		return c.print("key:  " + key.Secret + "\nlink: " + link.URL)
	})
}

type inviteCommand struct{ operator }

func (i *inviteCommand) Run(c console) error {
	return i.run(c, func(ctx context.Context, l *lab.Lab) error {
		invitation, err := l.Invite(ctx)
		if err != nil {
			return err
		}
		return c.print(invitation.URL)
	})
}
