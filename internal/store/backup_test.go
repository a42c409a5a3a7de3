package store_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"basislab/internal/store"
	"basislab/internal/testdb"
)

// backup returns the files of a backup, which a test may change.
func (f fixture) backup() fstest.MapFS {
	f.t.Helper()
	var packed bytes.Buffer
	f.check(store.Backup(f.ctx, f.url, &packed))
	archive := must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len())))
	files := fstest.MapFS{}
	for _, file := range archive.File {
		files[file.Name] = &fstest.MapFile{Data: must(fs.ReadFile(archive, file.Name))}
	}
	return files
}

// restored returns a new database that was filled from a backup of f.
func (f fixture) restored() fixture {
	f.t.Helper()
	url := testdb.URL(f.t)
	f.check(store.Restore(f.ctx, url, f.backup()))
	return openFixture(f.t, url)
}

func TestARestoreGivesEveryRowOfEveryTableBack(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	f.finish(store.Claim{RunID: h.studyRun, JobID: firstJob})
	var tables []string
	f.check(f.Pool.QueryRow(f.ctx, `SELECT array(SELECT tablename::text FROM pg_tables
		WHERE schemaname = 'public' AND tablename !~ '^(river|goose)_')`).Scan(&tables))
	if !slices.Contains(tables, "runs") {
		t.Fatalf("the tables are %v", tables)
	}
	for _, name := range tables {
		if f.count(name) == 0 {
			t.Errorf("the test puts no row in %s", name)
		}
	}
	got := f.restored().dump(tables...)
	if got != f.dump(tables...) {
		t.Errorf("the restored database holds\n%s\nwant\n%s", got, f.dump(tables...))
	}
}

func TestARunThatWasFittingIsRescuedAfterARestore(t *testing.T) {
	f := newFixture(t)
	h := f.addHoldings()
	must(f.StartRun(f.ctx, store.Claim{RunID: h.studyRun, JobID: firstJob}))
	abandoned := must(f.restored().LockAbandonedRuns(f.ctx, time.Hour))
	if len(abandoned) != 1 || abandoned[0].Status != store.Queued || abandoned[0].JobID != 0 {
		t.Errorf("the abandoned runs are %+v, want one that is queued with no job", abandoned)
	}
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	source := newFixture(t)
	source.addHoldings()
	with := func(name, content string) fstest.MapFS {
		files := source.backup()
		files[name].Data = []byte(content)
		return files
	}
	unused := newFixture(t)
	cases := []struct {
		target fixture
		backup fstest.MapFS
		want   string
	}{
		{source, source.backup(), "already holds workspaces"},
		{unused, fstest.MapFS{}, "not a Basis Lab backup"},
		{unused, with("manifest.json", `{"schema": 999}`), "upgrade Basis Lab"},
		{unused, with("shares.copy", "a damaged last table\n"), "nothing was restored"},
	}
	tables := append([]string{"installation"}, userTables...)
	for _, c := range cases {
		before := c.target.dump(tables...)
		if err := store.Restore(t.Context(), c.target.url, c.backup); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the restore gave %v, want %q", err, c.want)
		}
		if c.target.dump(tables...) != before {
			t.Errorf("the database changed, although the restore said %q", c.want)
		}
	}
}

func TestADatabaseWithNoLabHasNoBackup(t *testing.T) {
	var packed bytes.Buffer
	err := store.Backup(t.Context(), testdb.URL(t), &packed)
	if err == nil || !strings.Contains(err.Error(), "holds no Basis Lab") || packed.Len() > 0 {
		t.Errorf("the backup wrote %d bytes, and gave %v", packed.Len(), err)
	}
}
