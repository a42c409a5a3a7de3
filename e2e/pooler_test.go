package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"basislab/internal/privatepg"
)

const poolerPort = "6432"

// poolerSettings takes the folder of the sockets, the port, and the number of sessions.
const poolerSettings = `[databases]
postgres = host=%[1]s user=basislab
[pgbouncer]
unix_socket_dir = %[1]s
listen_port = %[2]s
auth_type = any
pool_mode = transaction
server_round_robin = 1
default_pool_size = %[3]d
`

// startPgBouncer listens in a database's own private folder, and under its account, since it refuses to run as root.
func startPgBouncer(t testing.TB, folder string, sessions int) {
	t.Helper()
	pgbouncer := findProgram(t, "PgBouncer", "pgbouncer", "/usr/sbin/pgbouncer")
	settingsFile := filepath.Join(folder, "pgbouncer.ini")
	settings := fmt.Sprintf(poolerSettings, folder, poolerPort, sessions)
	if err := os.WriteFile(settingsFile, []byte(settings), 0o644); err != nil { //nolint:gosec // its folder is private
		t.Fatal(err)
	}
	// It must outlive the servers, which stop after the test's context has ended.
	pooler := exec.CommandContext(context.WithoutCancel(t.Context()), pgbouncer, settingsFile)
	if os.Geteuid() == 0 {
		var owner syscall.Stat_t
		if err := syscall.Stat(folder, &owner); err != nil {
			t.Fatal(err)
		}
		pooler.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	if err := pooler.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kill(pooler) })
	eventually(t, "PgBouncer", func() bool {
		_, err := os.Stat(filepath.Join(folder, ".s.PGSQL."+poolerPort))
		return err == nil
	})
}

// behindPgBouncer returns the same database, reached through a pool of so many sessions in transaction mode.
func (db database) behindPgBouncer(sessions int) database {
	db.t.Helper()
	address, _ := url.Parse(db.URL)
	query := address.Query()
	startPgBouncer(db.t, query.Get("host"), sessions)
	query.Set("port", poolerPort)
	address.RawQuery = query.Encode()
	return database{Server: &privatepg.Server{URL: address.String()}, t: db.t}
}

func TestTheLabWorksBehindTransactionPooling(t *testing.T) {
	t.Parallel()
	direct := startDatabase(t)
	db := direct.behindPgBouncer(2)
	servers := db.startServersAtOnce(4, "--workers", "1") // These are more than the pool has sessions.
	wantEqual(t, "locks that were never freed", direct.count(`pg_locks WHERE locktype = 'advisory'`), 0)
	repeated := direct.sql(`SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`)
	wantEqual(t, "migrations that ran twice", repeated, "0")

	h := newHoldings(servers[0])
	slow := h.owner.queue(ripples(4000), endless())
	h.owner.await(slow, "running")
	h.owner.want(200, "POST "+slow+"/cancel", nil)
	browserOf(h.owner).get("/workspace")

	backup := filepath.Join(t.TempDir(), "lab.zip")
	mustExecute(t, "backup", backup, "--database-url", db.URL)
	other := startDatabase(t).behindPgBouncer(2)
	mustExecute(t, "restore", backup, "--database-url", other.URL)
	h.owner.server = other.startServer()
	h.owner.get("/api/v1/runs/" + h.ids["runs"] + "/model")
}

func TestAPoolOfOneSessionIsRefused(t *testing.T) {
	t.Parallel()
	mustFail(t, "a pool of at least 2", "workspaces", "--database-url", startDatabase(t).behindPgBouncer(1).URL)
}
