package lab

import (
	"context"
	"crypto/rand"
	"net/url"

	"basislab/experiments"
	"basislab/experiments/views/equivalence"
	"basislab/experiments/views/redact"
	"basislab/internal/message"
	"basislab/internal/store"
)

// maxViewBytes keeps a link short enough for any browser and proxy.
const maxViewBytes = 4000

// AddShare makes a link to a run. view is the query string that it opens with.
func (l *Lab) AddShare(ctx context.Context, w Workspace, runID string, includeData bool, view string) (Share, error) {
	query, err := url.ParseQuery(view)
	if err != nil || len(view) > maxViewBytes {
		return Share{}, message.Errorf("the view must be a short query string, such as tab=units")
	}
	if _, err := l.Preview(ctx, w, runID, includeData); err != nil {
		return Share{}, err
	}
	if !includeData {
		DropDataFromView(query)
	}
	share := Share{
		ID:          store.NewID(),
		WorkspaceID: w,
		RunID:       runID,
		Token:       rand.Text(),
		IncludeData: includeData,
		View:        query.Encode(),
	}
	if err := l.store.AddShare(ctx, share); err != nil {
		return Share{}, err
	}
	share, err = l.store.ShareOfToken(ctx, share.Token)
	return withURL(ctx, share), err
}

// DropDataFromView takes out of a page's query a search among the rows' labels, which would give one away.
func DropDataFromView(query url.Values) {
	if len(query["search"]) > 1 || equivalence.UnitNumbers(query.Get("search")) == nil {
		query.Del("search")
	}
}

func withURL(ctx context.Context, s Share) Share {
	s.URL = Origin(ctx) + "/s/" + s.Token
	if s.View != "" {
		s.URL += "?" + s.View
	}
	return s
}

// Shares lists a run's links, and says of each that shows nothing why it does not.
func (l *Lab) Shares(ctx context.Context, w Workspace, runID string) ([]Share, error) {
	shares, err := l.store.Shares(ctx, w, runID)
	if err != nil {
		return nil, err
	}
	if len(shares) == 0 { // The list is empty for a run that is not the workspace's too.
		_, err := l.store.Run(ctx, w, runID)
		return shares, err
	}
	noWorkingMemory := func(experiments.Summary, int) int { return 0 }
	stored, err := l.open(ctx, w, runID, noWorkingMemory)
	if err != nil {
		return nil, err
	}
	for i, s := range shares {
		shares[i] = withURL(ctx, s)
		if stored.HoldsRows() && !s.IncludeData {
			shares[i].Stopped = redact.ErrHoldsRows.Error()
		}
	}
	return shares, nil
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
	result := &experiments.Result{
		Model:      shared.Model,
		Summary:    shared.Summary,
		Detail:     shared.Portable(),
		Provenance: shared.provenance,
	}
	spec := experiments.Spec{Target: shared.Target().Name, Model: shared.Recipe()}
	run := Run{ID: store.NewID(), WorkspaceID: w, Name: shared.Name, Source: shared.File, Spec: spec}
	// The copy is stored as finished, so it needs no job.
	err = l.store.Transact(ctx, func(tx store.Tx) error {
		if _, err := l.admit(ctx, tx.Queries, w, len(shared.File), 0); err != nil {
			return err
		}
		if _, err := tx.AddRun(ctx, run); err != nil {
			return err
		}
		return l.finishRun(ctx, tx.Queries, store.Claim{RunID: run.ID}, result, shared.File)
	})
	if err != nil {
		return Run{}, err
	}
	return l.store.Run(ctx, w, run.ID)
}
