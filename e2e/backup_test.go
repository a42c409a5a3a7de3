package e2e

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"basislab/experiments/examples"
)

func wantPrivateFile(t *testing.T, name string) {
	t.Helper()
	info, err := os.Stat(name)
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the mode of "+name, info.Mode().Perm(), 0o600)
}

// wantBrokenBackupsRefused tries to restore a backup that is cut short, and one with a wrong byte.
func wantBrokenBackupsRefused(t *testing.T, backup string, db database) {
	t.Helper()
	content := []byte(readFile(t, backup))
	half := len(content) / 2
	short := writeFile(t, "short.zip", string(content[:half]))
	mustFail(t, "cut short", "restore", short, "--database-url", db.URL)

	content[half] ^= 0xff
	damaged := writeFile(t, "damaged.zip", string(content))
	mustFail(t, "nothing was restored", "restore", damaged, "--database-url", db.URL)
}

// wantEveryTableBackedUp leaves out only the tables of the queue and of the migrations.
func wantEveryTableBackedUp(t *testing.T, backup string, db database) {
	t.Helper()
	archive, err := zip.OpenReader(backup)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	tables := db.sql(`SELECT string_agg(tablename, ' ') FROM pg_tables
		WHERE schemaname = 'public' AND tablename !~ '^(river|goose)_'`)
	for table := range strings.FieldsSeq(tables) {
		if _, err := archive.Open(table + ".copy"); err != nil {
			t.Errorf("the backup lacks the table %s", table)
		}
	}
}

func TestABackupMovesEverythingToAnotherPostgreSQL(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.newClient()
	const rowThatCopyMustEscape = "\\.,\"a\t\\\nb\",40,18,190,,4000\n"
	run := c.fit(examples.Find("penguins").CSV()+rowThatCopyMustEscape, object{"target": "body mass"})
	dataset := "/api/v1/datasets/" + c.get(run).field("dataset_id")
	shared := sharedPath(c.share(run).json)

	// Without workers, this run and this study are still waiting when the backup is made.
	s.args = []string{"--workers", "0"}
	s.restart(syscall.SIGTERM)
	waiting := c.queue(ripples(50), object{"target": "y"})
	c.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	before := map[string]string{}
	for _, place := range []string{run, run + "/model", run + "/units", shared + "/fit", "/api/v1/datasets", dataset + "/file"} {
		before[place] = c.get(place).text
	}

	backup := filepath.Join(t.TempDir(), "lab.zip")
	mustExecute(t, "backup", backup, "--data-dir", s.dataDir)
	wantPrivateFile(t, backup) // It holds everyone's data.

	db := startDatabase(t)
	wantBrokenBackupsRefused(t, backup, db)
	mustExecute(t, "restore", backup, "--database-url", db.URL)
	mustFail(t, "already holds", "restore", backup, "--database-url", db.URL)
	mustFail(t, "holds no data", "backup", backup, "--data-dir", t.TempDir())
	wantEveryTableBackedUp(t, backup, db)

	c.server = db.startServer("--workers", "1")
	for place, want := range before {
		if c.get(place).text != want {
			t.Errorf("%s has changed", place)
		}
	}
	c.await(waiting, "done")
}

// newestSchema returns the number of the last migration.
func newestSchema() string {
	migrations, _ := filepath.Glob("../migrations/*.sql")
	number, _, _ := strings.Cut(filepath.Base(migrations[len(migrations)-1]), "_")
	return strings.TrimLeft(number, "0")
}

// wantRunWorks opens a listed run's views, exports and shares, and predicts its own table.
func wantRunWorks(c *client, listed object) {
	run := "/api/v1/runs/" + listed["id"].(string)
	for _, part := range []string{"/fit", "/units", "/regions", "/slice", "/audit", "/bundle", "/export?format=onnx"} {
		c.get(run + part)
	}
	for _, share := range c.list(run + "/shares") {
		c.server.stranger().get(share["url"].(string))
	}
	table := c.get("/api/v1/datasets/" + listed["dataset_id"].(string) + "/file").text
	c.want(200, "POST "+run+"/predictions", file{content: table})
}

// Each file in testdata was made by the program of its schema. None may ever be made again.
func TestWhatEarlierVersionsStoredStillOpens(t *testing.T) {
	t.Parallel()
	backups, _ := filepath.Glob("testdata/schema*.zip")
	if !slices.Contains(backups, "testdata/schema"+newestSchema()+".zip") {
		t.Errorf("there is no backup of schema %s among %v", newestSchema(), backups)
	}
	for _, backup := range backups {
		t.Run(filepath.Base(backup), func(t *testing.T) {
			c := restoreAndServe(t, backup)
			runs := c.list("/api/v1/runs")
			studies := c.list("/api/v1/studies")
			if len(runs) != 3 || len(studies) != 1 {
				t.Fatalf("it has %d runs and %d studies", len(runs), len(studies))
			}
			c.get("/api/v1/studies/" + studies[0]["id"].(string))
			for _, run := range runs {
				wantRunWorks(c, run)
			}
		})
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	mustExecute(t, "workspaces", "--database-url", db.URL)
	db.sql(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`)
	for _, args := range [][]string{
		{"serve", "--addr", "127.0.0.1:0"},
		{"worker"},
		{"backup", filepath.Join(t.TempDir(), "b.zip")},
		{"restore", "testdata/schema1.zip"},
	} {
		mustFail(t, "has schema 999", append(args, "--database-url", db.URL)...)
	}
}
