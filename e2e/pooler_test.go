package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"basislab/internal/privatepg"
)

// behindPgBouncer returns the same database, reached through a pool of so many sessions in transaction mode.
func (db database) behindPgBouncer(sessions int) database {
	t := db.t
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must have PgBouncer")
	} else if err != nil {
		t.Skip("PgBouncer is not installed")
	}
	// It listens in the database's own private folder, and under its account, since it refuses to run as root.
	direct, _ := url.Parse(db.URL)
	query := direct.Query()
	folder := query.Get("host")
	settings := fmt.Sprintf("[databases]\npostgres = host=%[1]s user=basislab\n[pgbouncer]\nunix_socket_dir = %[1]s\nlisten_port = 6432\n"+
		"auth_type = any\npool_mode = transaction\nserver_round_robin = 1\ndefault_pool_size = %d\n", folder, sessions)
	if err := os.WriteFile(filepath.Join(folder, "pgbouncer.ini"), []byte(settings), 0o644); err != nil { //nolint:gosec // its folder is private
		t.Fatal(err)
	}
	pooler := exec.Command(program, filepath.Join(folder, "pgbouncer.ini")) //nolint:noctx // it must outlive the servers
	var owner syscall.Stat_t
	if os.Geteuid() == 0 && syscall.Stat(folder, &owner) == nil {
		pooler.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	if err := pooler.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kill(pooler) })
	eventually(t, "PgBouncer", func() bool {
		_, err := os.Stat(filepath.Join(folder, ".s.PGSQL.6432"))
		return err == nil
	})
	query.Set("port", "6432")
	direct.RawQuery = query.Encode()
	return database{&privatepg.Server{URL: direct.String()}, t}
}

func TestTheLabWorksBehindTransactionPooling(t *testing.T) {
	t.Parallel()
	direct := startDatabase(t)
	db := direct.behindPgBouncer(2)
	servers := make([]*server, 4)
	var starting sync.WaitGroup
	for i := range servers { // more than the pool has sessions, on a database that has no schema yet
		starting.Go(func() { servers[i] = db.startServer("--workers", "1") })
	}
	starting.Wait()
	if t.Failed() {
		return
	}
	if held := direct.sql(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'`); held != "0" {
		t.Errorf("%s locks were never freed", held)
	}
	if twice := direct.sql(`SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`); twice != "0" {
		t.Errorf("%s migrations ran twice", twice)
	}

	h := newHoldings(servers[0])
	slow := h.owner.queue(ripples(4000), endless())
	h.owner.await(slow, "running")
	h.owner.want(200, "POST "+slow+"/cancel", nil)
	browserOf(h.owner).want(200, "GET /workspace", nil)

	backup := filepath.Join(t.TempDir(), "lab.zip")
	mustExecute(t, "backup", backup, "--database-url", db.URL)
	other := startDatabase(t).behindPgBouncer(2)
	mustExecute(t, "restore", backup, "--database-url", other.URL)
	h.owner.server = other.startServer()
	h.owner.want(200, "GET /api/v1/runs/"+h.ids["runs"]+"/model", nil)
}

func TestAPoolOfOneSessionIsRefused(t *testing.T) {
	t.Parallel()
	mustFail(t, "a pool of at least 2", "workspaces", "--database-url", startDatabase(t).behindPgBouncer(1).URL)
}
