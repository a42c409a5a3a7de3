package e2e

import (
	"os"
	"os/exec"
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
	running, err := privatepg.Start(t.Context(), privatepg.Config{DataDir: dataDir, Binaries: os.Getenv("BASISLAB_POSTGRES_BIN")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(running.Stop)
	return database{running, t}
}

func (db database) startServer(args ...string) *server {
	return startServer(db.t, append(args, "--database-url", db.URL)...)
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
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}

func (db database) awaitIdle() {
	db.t.Helper()
	eventually(db.t, "every run to end", func() bool { return db.sql(`SELECT count(*) FROM runs WHERE status IN ('queued', 'running')`) == "0" })
}
