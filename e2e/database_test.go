package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"basislab/internal/privatepg"
)

// database is a PostgreSQL that the test runs itself, for servers and workers to share.
type database struct {
	*privatepg.Server
	t testing.TB
}

func startDatabase(t testing.TB) database {
	t.Helper()
	return startDatabaseIn(t, t.TempDir())
}

func startDatabaseIn(t testing.TB, dataDir string) database {
	t.Helper()
	config := privatepg.Config{DataDir: dataDir, Binaries: os.Getenv("BASISLAB_POSTGRES_BIN")}
	running, err := privatepg.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(running.Stop)
	return database{Server: running, t: t}
}

// startServersAtOnce starts several servers together, so that they race to create the schema.
func (db database) startServersAtOnce(count int, args ...string) []*server {
	servers := make([]*server, count)
	var starting sync.WaitGroup
	for i := range servers {
		starting.Go(func() { servers[i] = db.startServer(args...) })
	}
	starting.Wait()
	if db.t.Failed() {
		db.t.FailNow()
	}
	return servers
}

func (db database) startServer(args ...string) *server {
	return startServer(db.t, slices.Concat(args, []string{"--database-url", db.URL})...)
}

func (db database) startWorker(args ...string) *exec.Cmd {
	db.t.Helper()
	worker := command(append([]string{"worker", "--database-url", db.URL}, args...)...)
	if err := worker.Start(); err != nil {
		db.t.Fatal(err)
	}
	db.t.Cleanup(func() { kill(worker) })
	return worker
}

func kill(process *exec.Cmd) {
	_ = process.Process.Kill()
	_ = process.Wait()
}

// sql runs statements, and returns the first cell of the last one's answer.
func (db database) sql(statements string) (cell string) {
	db.t.Helper()
	conn, err := pgx.Connect(db.t.Context(), db.URL)
	if err != nil {
		db.t.Fatal(err)
	}
	defer func() { _ = conn.Close(db.t.Context()) }()
	results, err := conn.PgConn().Exec(db.t.Context(), statements).ReadAll()
	if err != nil {
		db.t.Fatal(err)
	}
	rows := results[len(results)-1].Rows
	if len(rows) == 0 {
		return ""
	}
	return string(rows[0][0])
}

// count counts the rows of a table, which a WHERE clause may follow.
func (db database) count(rows string) int {
	db.t.Helper()
	count, err := strconv.Atoi(db.sql("SELECT count(*) FROM " + rows))
	if err != nil {
		db.t.Fatal(err)
	}
	return count
}

func (db database) awaitIdle() {
	db.t.Helper()
	eventually(db.t, "every run to end", func() bool { return db.count(`runs WHERE status IN ('queued', 'running')`) == 0 })
}
