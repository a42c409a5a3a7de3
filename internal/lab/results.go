package lab

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/store"
	"basislab/models"
	"basislab/models/table"
)

// Result is a finished run, as one reader may see it.
type Result struct {
	Name string
	*views.Source
	// File is the model file, as the command line writes it.
	File []byte

	provenance experiments.Provenance
}

// Result opens a run for its owner.
func (l *Lab) Result(ctx context.Context, w Workspace, id string) (*Result, error) {
	return l.result(ctx, w, id, true)
}

// Preview opens a run as the reader of a share would see it.
func (l *Lab) Preview(ctx context.Context, w Workspace, id string, includeData bool) (*Result, error) {
	result, err := l.result(ctx, w, id, includeData)
	if err == nil && result.Model.HoldsRows && !includeData {
		return nil, table.Errorf("this model's weights are rows of the data, so it can be shared only with the data included")
	}
	return result, err
}

func (l *Lab) result(ctx context.Context, w Workspace, id string, withData bool) (*Result, error) {
	outcome, err := l.store.Outcome(ctx, w, id)
	if err != nil {
		return nil, err
	}
	if outcome.Model == nil {
		return nil, ErrNotDone
	}
	if outcome.Detail == nil {
		return nil, table.Errorf("of a reproduction's repeats, only the first keeps what its pages draw")
	}
	model, err := models.Decode(outcome.Model)
	if err != nil {
		return nil, err
	}
	return &Result{outcome.Name, views.NewSource(model, *outcome.Summary, outcome.Detail, withData), outcome.Model, *outcome.Provenance}, nil
}

// AddShare makes a link to a run. view is the query string that it opens with.
func (l *Lab) AddShare(ctx context.Context, w Workspace, runID string, includeData bool, view string) (Share, error) {
	query, err := url.ParseQuery(view)
	if err != nil || len(view) > 4000 {
		return Share{}, table.Errorf("the view must be a short query string, such as tab=units")
	}
	if _, err := l.Preview(ctx, w, runID, includeData); err != nil {
		return Share{}, err
	}
	share := Share{ID: store.NewID(), WorkspaceID: w, RunID: runID, Token: rand.Text(), IncludeData: includeData, View: query.Encode()}
	if err := l.store.AddShare(ctx, share); err != nil {
		return Share{}, err
	}
	share, err = l.store.ShareOfToken(ctx, share.Token)
	return withURL(ctx, share), err
}

func withURL(ctx context.Context, s Share) Share {
	s.URL = strings.TrimSuffix(Origin(ctx)+"/s/"+s.Token+"?"+s.View, "?")
	return s
}

// Shares lists a run's links.
func (l *Lab) Shares(ctx context.Context, w Workspace, runID string) ([]Share, error) {
	if _, err := l.store.Run(ctx, w, runID); err != nil {
		return nil, err
	}
	shares, err := l.store.Shares(ctx, w, runID)
	for i, s := range shares {
		shares[i] = withURL(ctx, s)
	}
	return shares, err
}

// RevokeShare ends a link, and returns the ID of its run.
func (l *Lab) RevokeShare(ctx context.Context, w Workspace, id string) (string, error) {
	return l.store.DeleteShare(ctx, w, id)
}

// Shared opens a run for whoever holds a link's token.
func (l *Lab) Shared(ctx context.Context, token string) (*Result, error) {
	share, err := l.store.ShareOfToken(ctx, token)
	if err != nil {
		return nil, err
	}
	return l.Preview(ctx, share.WorkspaceID, share.RunID, share.IncludeData)
}

// CopyShare gives a workspace its own run of what a link shows. The table itself is never copied.
func (l *Lab) CopyShare(ctx context.Context, w Workspace, token string) (Run, error) {
	shared, err := l.Shared(ctx, token)
	if err != nil {
		return Run{}, err
	}
	detail := shared.Portable()
	result := &experiments.Result{Summary: shared.Summary, Detail: detail, Provenance: shared.provenance}
	run := Run{ID: store.NewID(), WorkspaceID: w, Name: shared.Name, Source: shared.File, Spec: experiments.Spec{Target: shared.Model.Target.Name, Model: shared.Model.Recipe}}
	err = l.store.Transact(ctx, func(q store.Queries, _ pgx.Tx) error { // it needs no job
		if _, err := l.admit(ctx, q, w, len(shared.File), 0); err != nil {
			return err
		}
		if _, err := q.AddRun(ctx, run); err != nil {
			return err
		}
		return q.FinishRun(ctx, store.Claim{RunID: run.ID}, result, shared.File)
	})
	if err != nil {
		return Run{}, err
	}
	return l.store.Run(ctx, w, run.ID)
}
