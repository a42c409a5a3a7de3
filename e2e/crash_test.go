package e2e

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var kills = flag.Int("kills", 4, "how often TestKillsLoseNothing kills a process")

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	table, model := ripples(120), filepath.Join(t.TempDir(), "model.json")
	table = strings.ReplaceAll(table, "\n", strings.Repeat(" ", 20_000)+"\n") // so that an upload lasts long enough to be hit
	mustExecute(t, "fit", writeFile(t, "t.csv", table), "--target", "y", "--out", model)
	db := startDatabase(t)
	s := db.startServer("--workers", "1")
	db.sql(`CREATE TABLE endings (run text);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO endings VALUES (new.id); RETURN new; END';
		CREATE TRIGGER note AFTER UPDATE ON runs FOR EACH ROW WHEN (new.status NOT IN ('queued', 'running')) EXECUTE FUNCTION note()`)
	c, worker, rng := s.newClient(), db.startWorker("--workers", "1"), rand.New(rand.NewPCG(1, 1))
	user := &client{t: t, server: &server{url: s.url}, key: c.key}
	var datasets, runs []string
	var longest time.Duration
	for killed := 0; killed < *kills; {
		var resting atomic.Bool
		var using sync.WaitGroup
		using.Go(func() {
			for ; !resting.Load() || runs == nil; time.Sleep(150 * time.Millisecond) {
				if stored, _ := user.try("POST /api/v1/datasets", file{content: table}); stored.status == 201 {
					datasets = append(datasets, stored.field("id"))
					if queued, _ := user.try("POST /api/v1/runs", object{"dataset_id": stored.field("id"), "target": "y"}); queued.status == 202 {
						runs = append(runs, queued.field("id"))
					}
				}
			}
		})
		// Ten at a time: a run that meets four deaths is given up, and rightly.
		for last := min(killed+10, *kills); killed < last; killed++ {
			if time.Sleep(time.Duration(200+rng.IntN(600)) * time.Millisecond); rng.IntN(2) == 0 {
				s.restart(syscall.SIGKILL)
			} else {
				kill(worker)
				worker = db.startWorker("--workers", "1")
			}
		}
		lastKill := time.Now()
		resting.Store(true)
		using.Wait()
		db.awaitIdle()
		longest = max(longest, time.Since(lastKill))
	}
	for _, id := range datasets {
		c.want(200, "GET /api/v1/datasets/"+id, nil)
	}
	for _, id := range runs {
		if c.want(200, "GET /api/v1/runs/"+id+"/model", nil).text != readFile(t, model) {
			t.Errorf("run %s has another model than an undisturbed fit", id)
		}
	}
	if broken := db.sql(fmt.Sprintf(`SELECT count(*) FROM datasets WHERE sha256(file) <> '\x%x'`, sha256.Sum256([]byte(table)))); broken != "0" {
		t.Errorf("%s datasets are not whole", broken)
	}
	if wrong := db.sql(`SELECT count(*) FROM runs WHERE status <> 'done' OR (SELECT count(*) FROM endings WHERE run = id) <> 1`); wrong != "0" {
		t.Errorf("%s runs failed, or did not end exactly once", wrong)
	}
	t.Logf("%d kills, %d datasets, %d runs, %s restarts; all had ended at most %v after a kill", *kills, len(datasets), len(runs), db.sql(`SELECT sum(restarts) FROM runs`), longest.Round(time.Second))
}

var endless = func() object { return object{"target": "y", "settings": object{"networks": 64}} }

func TestARunThatKeepsKillingItsWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	c := db.startServer("--workers", "0").newClient()
	killer, bystander := c.queue(ripples(4000), endless()), c.queue(ripples(4000), endless())
	running := func() string { return db.sql(`SELECT count(*) FROM runs WHERE status = 'running'`) }
	for death := range 4 {
		worker := db.startWorker("--workers", "2", "--threads", "1")
		eventually(t, "the fits to start", func() bool {
			return running() == []string{"2", "1"}[death/2] && db.sql(`SELECT count(*) FROM river_job WHERE state = 'available'`) == "0"
		})
		if c.want(200, "GET "+killer, nil).field("status") != "running" { // the other took its turn first, so it stands for the killer
			killer, bystander = bystander, killer
		}
		kill(worker)
		db.sql(`UPDATE river_job SET attempted_at = '2000-01-01'; UPDATE runs SET heartbeat_at = '2000-01-01'`) // as if ten seconds had passed
		if death == 2 {
			eventually(t, "the rescue", func() bool { return running() == "0" })
			c.want(200, "POST "+bystander+"/cancel", nil)
		}
		eventually(t, "the rescue", func() bool { return running() == "0" })
	}
	if got := c.want(200, "GET "+killer, nil); got.field("status") != "failed" || !strings.Contains(got.field("error"), "died 4 times") {
		t.Errorf("the run is %s", got.text)
	}
	if restarts := db.sql(`SELECT restarts FROM runs WHERE id = '` + path.Base(bystander) + `'`); restarts != "2" {
		t.Errorf("the run that only waited was blamed for %s deaths", restarts)
	}
}

func TestTheServiceOutlivesItsPostgreSQL(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.newClient()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		run := c.queue(ripples(600), object{"target": "y"})
		c.await(run, "running")
		postmaster, _ := strconv.Atoi(strings.Fields(readFile(t, s.dataDir+"/basislab-postgres/cluster/data/postmaster.pid"))[0])
		if err := syscall.Kill(postmaster, signal); err != nil {
			t.Fatal(err)
		}
		for _, status := range []int{503, 200} {
			eventually(t, fmt.Sprint("status ", status), func() bool {
				got := c.send("GET "+run, nil)
				if got.status != 200 && got.status != 503 {
					t.Fatalf("status %d: %s", got.status, got.text)
				}
				return got.status == status && c.send("GET /healthz", nil).status == status
			})
		}
		eventually(t, "the fit", func() bool { return c.send("GET "+run, nil).field("status") == "done" })
	}
	s.stop(syscall.SIGKILL) // the queue has logged errors meanwhile
}
