package e2e

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var kills = flag.Int("kills", 4, "how often TestKillsLoseNothing kills a process")

// persistentUser uploads and fits one table over and over, and remembers what the server acknowledged.
type persistentUser struct {
	client         *client
	table          string
	datasets, runs []string
}

// tryAFit takes a failure in silence, since the server may have been killed.
func (u *persistentUser) tryAFit() {
	stored, _ := u.client.try("POST /api/v1/datasets", file{content: u.table})
	if stored.status != 201 {
		return
	}
	u.datasets = append(u.datasets, stored.field("id"))
	queued, _ := u.client.try("POST /api/v1/runs", object{"dataset_id": stored.field("id"), "target": "y"})
	if queued.status == 202 {
		u.runs = append(u.runs, queued.field("id"))
	}
}

// start sets the user going. The function that it returns stops the user, once there is at least one run.
func (u *persistentUser) start() (stop func()) {
	const pause = 150 * time.Millisecond
	var stopping atomic.Bool
	var using sync.WaitGroup
	using.Go(func() {
		for !stopping.Load() || u.runs == nil {
			u.tryAFit()
			time.Sleep(pause)
		}
	})
	return func() {
		stopping.Store(true)
		using.Wait()
	}
}

// randomKiller kills a server or a worker at a random moment, and starts it again.
type randomKiller struct {
	db     database
	server *server
	worker *exec.Cmd
	rng    *rand.Rand
}

func (k *randomKiller) killOne() {
	const shortestPause, pauseRange = 200, 600 // in milliseconds
	time.Sleep(time.Duration(shortestPause+k.rng.IntN(pauseRange)) * time.Millisecond)
	if k.rng.IntN(2) == 0 {
		k.server.restart(syscall.SIGKILL)
		return
	}
	kill(k.worker)
	k.worker = k.db.startWorker("--workers", "1")
}

// noteEndings adds a row to the table endings whenever a run is stored as ended.
const noteEndings = `CREATE TABLE endings (run text);
	CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO endings VALUES (new.id); RETURN new; END';
	CREATE TRIGGER note AFTER UPDATE ON runs FOR EACH ROW WHEN (new.status NOT IN ('queued', 'running')) EXECUTE FUNCTION note()`

// undisturbedModel returns the model file of the default fit of y, from the command line.
func undisturbedModel(t *testing.T, table string) string {
	model := filepath.Join(t.TempDir(), "model.json")
	mustExecute(t, "fit", writeFile(t, "t.csv", table), "--target", "y", "--out", model)
	return readFile(t, model)
}

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	// Runs may end between batches, because one that meets four deaths is given up, and rightly.
	const killsInABatch = 10
	table := padLines(ripples(120), 20_000) // An upload must last long enough to be hit.
	model := undisturbedModel(t, table)
	db := startDatabase(t)
	s := db.startServer("--workers", "1")
	db.sql(noteEndings)
	c := s.newClient()
	killer := &randomKiller{db: db, server: s, worker: db.startWorker("--workers", "1"), rng: rand.New(rand.NewPCG(1, 1))}
	// The user has a copy of the address, because a restart writes to s.
	user := &persistentUser{client: &client{t: t, server: &server{url: s.url}, key: c.key}, table: table}

	var longest time.Duration
	for left := *kills; left > 0; left -= killsInABatch {
		stopUser := user.start()
		for range min(left, killsInABatch) {
			killer.killOne()
		}
		lastKill := time.Now()
		stopUser()
		db.awaitIdle()
		longest = max(longest, time.Since(lastKill))
	}

	for _, id := range user.datasets {
		c.get("/api/v1/datasets/" + id)
	}
	for _, id := range user.runs {
		if c.get("/api/v1/runs/"+id+"/model").text != model {
			t.Errorf("run %s has another model than an undisturbed fit", id)
		}
	}
	damaged := fmt.Sprintf(`datasets WHERE sha256(file) <> '\x%x'`, sha256.Sum256([]byte(table)))
	wantEqual(t, "datasets that are not whole", db.count(damaged), 0)
	wantEqual(t, "runs that are not done", db.count(`runs WHERE status <> 'done'`), 0)
	const notOnce = `runs WHERE (SELECT count(*) FROM endings WHERE run = id) <> 1`
	wantEqual(t, "runs that did not end exactly once", db.count(notOnce), 0)
	t.Logf("%d kills, %d datasets, %d runs, %s restarts; all had ended at most %v after a kill",
		*kills, len(user.datasets), len(user.runs), db.sql(`SELECT sum(restarts) FROM runs`), longest.Round(time.Second))
}

func TestARunThatKeepsKillingItsWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	c := db.startServer("--workers", "0").newClient()
	killer := c.queue(ripples(4000), endless())
	bystander := c.queue(ripples(4000), endless())
	running := func() int { return db.count(`runs WHERE status = 'running'`) }
	killWorkerDuring := func(fits int) {
		worker := db.startWorker("--workers", "2", "--threads", "1")
		eventually(t, "the fits to start", func() bool {
			return running() == fits && db.count(`river_job WHERE state = 'available'`) == 0
		})
		if c.status(killer) != "running" { // The other took its turn first, so it stands for the killer.
			killer, bystander = bystander, killer
		}
		kill(worker)
		// This spares the test the ten seconds after which a worker is taken for dead.
		db.sql(`UPDATE river_job SET attempted_at = '2000-01-01'; UPDATE runs SET heartbeat_at = '2000-01-01'`)
		eventually(t, "the rescue", func() bool { return running() == 0 })
	}

	// After two deaths together, each run is fitted alone.
	killWorkerDuring(2)
	killWorkerDuring(2)
	killWorkerDuring(1)
	c.want(200, "POST "+bystander+"/cancel", nil)
	killWorkerDuring(1)

	got := c.get(killer)
	wantEqual(t, "the killer's status", got.field("status"), "failed")
	wantContains(t, "the killer's error", got.field("error"), "died 4 times")
	restarts := db.sql(`SELECT restarts FROM runs WHERE id = '` + path.Base(bystander) + `'`)
	wantEqual(t, "the deaths blamed on the run that only waited", restarts, "2")
}

// awaitHealth waits until a run and the health check both answer with a status. Only 200 and 503 may come meanwhile.
func (c *client) awaitHealth(run string, status int) {
	c.t.Helper()
	eventually(c.t, fmt.Sprint("status ", status), func() bool {
		got := c.send("GET "+run, nil)
		if got.status != 200 && got.status != 503 {
			c.t.Fatalf("status %d: %s", got.status, got.text)
		}
		return got.status == status && c.send("GET /healthz", nil).status == status
	})
}

func TestTheServiceOutlivesItsPostgreSQL(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.newClient()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		run := c.queue(ripples(600), object{"target": "y"})
		c.await(run, "running")
		s.signalPostgreSQL(signal)
		c.awaitHealth(run, 503)
		c.awaitHealth(run, 200)
		eventually(t, "the fit", func() bool { return c.send("GET "+run, nil).field("status") == "done" })
	}
	s.stop(syscall.SIGKILL) // The queue has logged errors meanwhile, which SIGTERM would report.
}
