package e2e

import (
	"archive/zip"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"basislab/experiments/examples"
)

func mustFail(t *testing.T, want string, args ...string) {
	t.Helper()
	if _, stderr, err := execute(args...); err == nil || !strings.Contains(stderr, want) {
		t.Errorf("%v: %v, printed %q; want %q", args, err, stderr, want)
	}
}

func TestABackupMovesEverythingToAnotherPostgreSQL(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.newClient()
	run := c.queue(examples.Find("penguins").CSV()+"\\.,\"a\t\\\nb\",40,18,190,,4000\n", object{"target": "body mass"})
	dataset := c.await(run, "done").field("dataset_id")
	share := "/api/v1/shared/" + path.Base(c.want(201, "POST "+run+"/shares", nil).field("url"))
	s.args = []string{"--workers", "0"}
	s.restart(syscall.SIGTERM)
	waiting := c.queue(ripples(50), object{"target": "y"})
	c.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	before := map[string]string{}
	for _, place := range []string{run, run + "/model", run + "/units", share + "/fit", "/api/v1/datasets", "/api/v1/datasets/" + dataset + "/file"} {
		before[place] = c.want(200, "GET "+place, nil).text
	}
	backup, db := filepath.Join(t.TempDir(), "lab.zip"), startDatabase(t)
	mustExecute(t, "backup", backup, "--data-dir", s.dataDir)
	if info, err := os.Stat(backup); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup holds everyone's data, and has mode %v: %v", info.Mode(), err)
	}

	whole := []byte(readFile(t, backup))
	mustFail(t, "cut short", "restore", writeFile(t, "short.zip", string(whole[:len(whole)/2])), "--database-url", db.URL)
	whole[len(whole)/2] ^= 0xff
	mustFail(t, "nothing was restored", "restore", writeFile(t, "damaged.zip", string(whole)), "--database-url", db.URL)
	mustExecute(t, "restore", backup, "--database-url", db.URL)
	mustFail(t, "already holds", "restore", backup, "--database-url", db.URL)
	mustFail(t, "holds no data", "backup", backup, "--data-dir", t.TempDir())

	archive, err := zip.OpenReader(backup)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	for table := range strings.FieldsSeq(db.sql(`SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(river|goose)_'`)) {
		if _, err := archive.Open(table + ".copy"); err != nil {
			t.Errorf("the backup lacks the table %s", table)
		}
	}
	c.server = db.startServer("--workers", "1")
	for place, want := range before {
		if c.want(200, "GET "+place, nil).text != want {
			t.Errorf("%s has changed", place)
		}
	}
	c.await(waiting, "done")
}

// Each file in testdata was made by the program of its schema. None may ever be made again.
func TestWhatEarlierVersionsStoredStillOpens(t *testing.T) {
	t.Parallel()
	backups, _ := filepath.Glob("testdata/schema*.zip")
	migrations, _ := filepath.Glob("../migrations/*.sql")
	if newest := path.Base(migrations[len(migrations)-1])[4:5]; len(backups) == 0 || !strings.HasSuffix(backups[len(backups)-1], newest+".zip") {
		t.Errorf("there is no backup of schema %s among %v", newest, backups)
	}
	for _, backup := range backups {
		s := &server{t: t, dataDir: t.TempDir()}
		mustExecute(t, "restore", backup, "--data-dir", s.dataDir)
		s.start()
		workspace := strings.Fields(strings.Split(mustExecute(t, "workspaces", "--data-dir", s.dataDir), "\n")[1])[0]
		c := &client{t: t, server: s, key: strings.Fields(mustExecute(t, "key", workspace, "--data-dir", s.dataDir))[1]}
		runs, studies := c.want(200, "GET /api/v1/runs", nil).json["items"].([]any), c.want(200, "GET /api/v1/studies", nil).json["items"].([]any)
		if len(runs) != 3 || len(studies) != 1 {
			t.Fatalf("%s has %d runs and %d studies", backup, len(runs), len(studies))
		}
		c.want(200, "GET /api/v1/studies/"+studies[0].(object)["id"].(string), nil)
		for _, listed := range runs {
			run := "/api/v1/runs/" + listed.(object)["id"].(string)
			for _, part := range []string{"/fit", "/units", "/regions", "/slice", "/audit", "/bundle", "/export?format=onnx"} {
				c.want(200, "GET "+run+part, nil)
			}
			for _, share := range c.want(200, "GET "+run+"/shares", nil).json["items"].([]any) {
				s.stranger().want(200, "GET "+share.(object)["url"].(string), nil)
			}
			table := c.want(200, "GET /api/v1/datasets/"+listed.(object)["dataset_id"].(string)+"/file", nil).text
			c.want(200, "POST "+run+"/predictions", file{content: table})
		}
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	mustExecute(t, "workspaces", "--database-url", db.URL)
	db.sql(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`)
	for _, args := range [][]string{{"serve", "--addr", "127.0.0.1:0"}, {"worker"}, {"backup", filepath.Join(t.TempDir(), "b.zip")}, {"restore", "testdata/schema1.zip"}} {
		mustFail(t, "has schema 999", append(args, "--database-url", db.URL)...)
	}
}
