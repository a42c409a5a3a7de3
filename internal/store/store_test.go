package store_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"basislab/experiments"
	"basislab/internal/store"
	"basislab/internal/testdb"
	"basislab/models/table"
)

func TestMain(m *testing.M) { os.Exit(testdb.Main(m)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// errorOf drops the value that comes with an error.
func errorOf[T any](_ T, err error) error { return err }

// fixture is a database of one test's own, with helpers that fail the test at an error.
type fixture struct {
	*store.Store
	t   *testing.T
	ctx context.Context
	url string
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	return openFixture(t, testdb.URL(t))
}

func openFixture(t *testing.T, url string) fixture {
	t.Helper()
	return fixture{Store: testdb.Open(t, url), t: t, ctx: t.Context(), url: url}
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) wantNotFound(what string, err error) {
	f.t.Helper()
	if !errors.Is(err, store.ErrNotFound) {
		f.t.Errorf("%s gave %v, want it not found", what, err)
	}
}

func (f fixture) exec(sql string, args ...any) {
	f.t.Helper()
	f.check(errorOf(f.Pool.Exec(f.ctx, sql, args...)))
}

// userTables are those that hold a workspace's rows.
var userTables = []string{"workspaces", "workspace_keys", "tickets", "datasets", "studies", "runs", "shares"}

// dump returns every row of some tables, as text.
func (f fixture) dump(tables ...string) string {
	f.t.Helper()
	var text strings.Builder
	for _, name := range tables {
		var rows string
		query := `SELECT coalesce(string_agg(t::text || E'\n', '' ORDER BY t::text), '') FROM ` + name + ` t`
		f.check(f.Pool.QueryRow(f.ctx, query).Scan(&rows))
		text.WriteString(name + ":\n" + rows)
	}
	return text.String()
}

func (f fixture) count(table string) (rows int) {
	f.t.Helper()
	f.check(f.Pool.QueryRow(f.ctx, `SELECT count(*) FROM `+table).Scan(&rows))
	return rows
}

// tableFile has the bytes that COPY's text format and a text column treat specially.
const tableFile = "x,y\n1,2\n2,3\n3,5\n\\N\t\x00\xff"

func (f fixture) addDataset(w store.WorkspaceID) string {
	d := store.Dataset{Types: map[string]table.Type{}}
	d.Name = "table"
	return must(f.AddDataset(f.ctx, w, d, []byte(tableFile)))
}

const firstJob = 7

// addRun stores a queued run of the job firstJob. study may be empty.
func (f fixture) addRun(w store.WorkspaceID, dataset, study string) store.Claim {
	run := store.Run{ID: store.NewID(), WorkspaceID: w, DatasetID: dataset, StudyID: study, Name: "run", JobID: firstJob}
	return store.Claim{RunID: must(f.AddRun(f.ctx, run)).ID, JobID: firstJob}
}

const modelFile = "a model file"

// result returns that of a real fit, with no detail.
func (f fixture) result() *experiments.Result {
	t := must(table.Read(strings.NewReader("x,y\n1,2\n2,3\n3,5\n"), table.Options{}))
	return must(experiments.Run(f.ctx, t, experiments.Spec{Target: "y", Model: "linear"}, experiments.Options{}))
}

func (f fixture) finish(claim store.Claim) {
	f.t.Helper()
	f.check(f.FinishRun(f.ctx, claim, f.result(), []byte(modelFile)))
}

func (f fixture) addShare(w store.WorkspaceID, run string) store.Share {
	f.t.Helper()
	share := store.Share{ID: store.NewID(), WorkspaceID: w, RunID: run, Token: store.NewID(), View: "tab=units"}
	f.check(f.AddShare(f.ctx, share))
	return share
}

// secret stands for a key or a one-time link.
type secret struct {
	id   string
	hash []byte
}

func (f fixture) addKey(w store.WorkspaceID) secret {
	f.t.Helper()
	key := secret{id: store.NewID(), hash: []byte(store.NewID())}
	f.check(f.AddKey(f.ctx, w, key.hash, store.Key{ID: key.id, Kind: store.APIKey}))
	return key
}

// addTicket returns the hash of a new one-time link.
func (f fixture) addTicket(w store.WorkspaceID, madeBy secret, life time.Duration) []byte {
	f.t.Helper()
	hash := []byte(store.NewID())
	f.check(f.AddTicket(f.ctx, w, madeBy.hash, hash, life))
	return hash
}

// holdings is a workspace with one of everything.
type holdings struct {
	w       store.WorkspaceID
	key     secret
	dataset string
	// run has finished, and has the link share. study has a link, compares run, and owns the queued studyRun.
	run, study, studyRun string
	share                store.Share
}

func (f fixture) addHoldings() holdings {
	f.t.Helper()
	h := holdings{w: must(f.AddWorkspace(f.ctx)), study: store.NewID()}
	h.key = f.addKey(h.w)
	f.addTicket(h.w, h.key, time.Hour)
	h.dataset = f.addDataset(h.w)
	claim := f.addRun(h.w, h.dataset, "")
	f.finish(claim)
	h.run = claim.RunID
	h.share = f.addShare(h.w, h.run)
	f.check(f.AddStudy(f.ctx, h.w, store.Study{ID: h.study, DatasetID: h.dataset, Members: []string{h.run}}))
	f.check(f.SetStudyToken(f.ctx, h.w, h.study, store.NewID()))
	h.studyRun = f.addRun(h.w, h.dataset, h.study).RunID
	return h
}

// queriesOnObjects runs, as a workspace, each query that names one of the holdings. The deletions come last.
func (f fixture) queriesOnObjects(w store.WorkspaceID, h holdings) map[string]error {
	ctx := f.ctx
	newShare := store.Share{ID: store.NewID(), WorkspaceID: w, RunID: h.run, Token: store.NewID()}
	return map[string]error{
		"Dataset":          errorOf(f.Dataset(ctx, w, h.dataset)),
		"DatasetFile":      errorOf(f.DatasetFile(ctx, w, h.dataset)),
		"DatasetFileStart": errorOf(f.DatasetFileStart(ctx, w, h.dataset, 3)),
		"DatasetSize":      errorOf(f.DatasetSize(ctx, w, h.dataset)),
		"Run":              errorOf(f.Run(ctx, w, h.run)),
		"RunSource":        errorOf(f.RunSource(ctx, w, h.run)),
		"Outcome":          errorOf(f.Outcome(ctx, w, h.run)),
		"OutcomeSize":      errorOf(f.OutcomeSize(ctx, w, h.run)),
		"RenameRun":        errorOf(f.RenameRun(ctx, w, h.run, "renamed")),
		"CancelRun":        errorOf(f.CancelRun(ctx, w, h.studyRun)),
		"AddShare":         f.AddShare(ctx, newShare),
		"Study":            errorOf(f.Study(ctx, w, h.study)),
		"RenameStudy":      errorOf(f.RenameStudy(ctx, w, h.study, "renamed")),
		"SetStudyToken":    f.SetStudyToken(ctx, w, h.study, ""),
		"DeleteShare":      errorOf(f.DeleteShare(ctx, w, h.share.ID)),
		"DeleteRun":        f.DeleteRun(ctx, w, h.run),
		"DeleteStudy":      f.DeleteStudy(ctx, w, h.study),
		"DeleteDataset":    f.DeleteDataset(ctx, w, h.dataset),
	}
}

func TestAnotherWorkspacesObjectIsNotFoundAndStaysAsItIs(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	stranger := must(f.AddWorkspace(f.ctx))
	dataset := must(f.Dataset(f.ctx, h.w, h.dataset))
	dataset.Name = "renamed"
	before := f.dump(userTables...)

	for name, err := range f.queriesOnObjects(stranger, h) {
		f.wantNotFound("a stranger's "+name, err)
	}
	if err := f.UpdateDataset(f.ctx, stranger, dataset); !errors.Is(err, store.ErrOutdated) {
		t.Errorf("a stranger's UpdateDataset gave %v", err)
	}
	f.check(f.CancelStudyRuns(f.ctx, stranger, h.study))
	f.check(f.RevokeKey(f.ctx, stranger, h.key.id))
	f.check(f.RevokeKeys(f.ctx, stranger))
	after := f.dump(userTables...)
	if after != before {
		t.Errorf("a stranger changed\n%s\ninto\n%s", before, after)
	}

	for name, err := range f.queriesOnObjects(h.w, h) {
		if err != nil {
			t.Errorf("the owner's %s gave %v", name, err)
		}
	}
}

func TestListsHoldAWorkspacesOwnObjectsAlone(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	stranger := must(f.AddWorkspace(f.ctx))
	page := store.Page{Limit: 10}
	lengths := func(w store.WorkspaceID) []int {
		return []int{
			len(must(f.Datasets(f.ctx, w, page))),
			len(must(f.Runs(f.ctx, w, page))),
			len(must(f.Studies(f.ctx, w, page))),
			len(must(f.Shares(f.ctx, w, h.run))),
			len(must(f.StudyRuns(f.ctx, w, h.study))),
			len(must(f.Keys(f.ctx, w, h.key.hash))),
			len(must(f.Losses(f.ctx, w, []string{h.dataset}))),
		}
	}
	if !slices.Equal(lengths(h.w), []int{1, 1, 1, 1, 2, 2, 2}) {
		t.Errorf("the owner's lists have the lengths %v", lengths(h.w))
	}
	if slices.Max(lengths(stranger)) != 0 {
		t.Errorf("a stranger's lists have the lengths %v", lengths(stranger))
	}
}

func TestAnIDThatIsNotTextAndAParentThatIsGoneAreNotFound(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	f.wantNotFound("an ID with a NUL", errorOf(f.Run(f.ctx, w, "a\x00")))
	f.wantNotFound("an ID that is not UTF-8", errorOf(f.Run(f.ctx, w, "\xff")))
	orphan := store.Run{ID: store.NewID(), WorkspaceID: w, DatasetID: "deleted"}
	f.wantNotFound("a run of a deleted table", errorOf(f.AddRun(f.ctx, orphan)))
}

func TestPagesGiveEachItemOnceNewestFirst(t *testing.T) {
	f := newFixture(t)
	w := must(f.AddWorkspace(f.ctx))
	var added []string
	for range 5 {
		added = append(added, f.addDataset(w))
	}
	readPages := func() []string {
		var ids []string
		page := store.Page{Limit: 2}
		for range 4 {
			for _, entry := range must(f.Datasets(f.ctx, w, page)) {
				ids = append(ids, entry.ID)
				page.After = entry.ID
			}
		}
		slices.Reverse(ids)
		return ids
	}
	if !slices.Equal(readPages(), added) {
		t.Errorf("from the last to the first, the pages hold %v, want %v", readPages(), added)
	}
	f.exec(`UPDATE datasets SET created_at = '2020-01-01'`)
	slices.Sort(added)
	if !slices.Equal(readPages(), added) {
		t.Errorf("for items of one moment, the pages hold %v, want %v", readPages(), added)
	}
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	f := newFixture(t)
	failure := errors.New("the second step failed")
	err := f.Transact(f.ctx, func(tx store.Tx) error {
		must(tx.AddWorkspace(f.ctx))
		return failure
	})
	if !errors.Is(err, failure) || f.count("workspaces") != 0 {
		t.Errorf("it gave %v, and left %d workspaces", err, f.count("workspaces"))
	}
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	url := testdb.URL(t)
	var group errgroup.Group
	for range 3 {
		group.Go(func() error {
			db, err := store.Open(t.Context(), url)
			if err == nil {
				db.Pool.Close()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	f := openFixture(t, url)
	if f.count("installation") != 1 {
		t.Errorf("the database has %d installations", f.count("installation"))
	}
}

func TestADatabaseOfANewerVersionIsRefused(t *testing.T) {
	f := newFixture(t)
	f.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`)
	if _, err := store.Open(f.ctx, f.url); err == nil || !strings.Contains(err.Error(), "upgrade Basis Lab") {
		t.Errorf("opening it gave %v", err)
	}
}
