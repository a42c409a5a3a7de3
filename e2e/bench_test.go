package e2e

// These measure the service. Run each once: go test ./e2e -run NONE -bench NAME -benchtime 1x -v

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"basislab/experiments/examples"
	"basislab/models/fit/recipes"
)

var loadTime = flag.Duration("load", 5*time.Minute, "how long BenchmarkLoad lasts")

func milliseconds(waits []time.Duration, share float64) float64 {
	return float64(slices.Sorted(slices.Values(waits))[int(share*float64(len(waits)-1))].Microseconds()) / 1000
}

func (c *client) median(request string) float64 {
	waits := make([]time.Duration, 9)
	for i := range waits {
		started := time.Now()
		c.want(200, request, nil)
		waits[i] = time.Since(started)
	}
	return milliseconds(waits, 0.5)
}

// inBrowser gives a client's key to the pages too.
func (c *client) inBrowser() *client {
	cookie, _, _ := strings.Cut(c.server.stranger().want(303, "POST /reproductions/memo-table1/studies", nil).header.Get("Set-Cookie"), "=")
	c.header = map[string][]string{"Cookie": {cookie + "=" + c.key}}
	return c
}

var tabs = []string{"fit", "units", "regions", "equivalence", "export"}

func BenchmarkLoad(b *testing.B) {
	s, ends := startServer(b), time.Now().Add(*loadTime)
	var mutex sync.Mutex
	var users sync.WaitGroup
	var waits []time.Duration
	statuses, fits := map[int]int{}, 0
	for user := range uint64(50) {
		c, rng := s.newClient().inBrowser(), rand.New(rand.NewPCG(user, 1))
		send := func(request string, body any) response {
			time.Sleep(time.Duration(rng.IntN(1000)) * time.Millisecond)
			started := time.Now()
			got, _ := c.try(request, body)
			mutex.Lock()
			defer mutex.Unlock()
			if statuses[got.status]++; strings.HasSuffix(request, "/events") {
				fits++
			} else {
				waits = append(waits, time.Since(started))
			}
			return got
		}
		users.Go(func() {
			for time.Now().Before(ends) {
				example := examples.All[rng.IntN(len(examples.All))]
				dataset := send("POST /api/v1/datasets", file{content: example.CSV()}).field("id")
				run := "/runs/" + send("POST /api/v1/runs", object{"dataset_id": dataset, "target": example.Target, "seed": rng.IntN(1000)}).field("id")
				send("GET /api/v1"+run+"/events", nil)
				for _, page := range []string{"/", "/workspace", "/datasets/" + dataset, "/api/v1/explorer/cut", send("POST /api/v1"+run+"/shares", nil).field("url")} {
					send("GET "+page, nil)
				}
				for _, tab := range tabs {
					send("GET "+run+"?tab="+tab, nil)
				}
				send("POST /api/v1"+run+"/predictions", file{content: example.CSV()})
			}
		})
	}
	for range 5 {
		time.Sleep(*loadTime / 5)
		b.Log(regexp.MustCompile(`(?m)^(go_goroutines|process_resident_memory_bytes) .*`).FindAllString(s.stranger().want(200, "GET /metrics", nil).text, -1))
	}
	users.Wait()
	b.Logf("%d fits; statuses %v; waits of %v ms, and %v at the 99th percentile", fits, statuses, milliseconds(waits, 0.5), milliseconds(waits, 0.99))
	if len(statuses) != 3 { // 200, 201 and 202
		b.Error("some requests failed")
	}
}

// sweep returns the seconds that a comparison takes.
func sweep(db database, c *client, table string, plan object) float64 {
	dataset := c.want(201, "POST /api/v1/datasets", file{content: table}).field("id")
	study := c.want(202, "POST /api/v1/datasets/"+dataset+"/comparisons", plan).field("id")
	started := time.Now()
	for db.sql(`SELECT count(*) FROM runs WHERE status <> 'done' AND study_id = '`+study+`'`) != "0" {
		time.Sleep(250 * time.Millisecond)
	}
	return time.Since(started).Seconds()
}

func BenchmarkWorkers(b *testing.B) {
	db := startDatabase(b)
	c := db.startServer("--workers", "0").newClient()
	b.Setenv("GOMAXPROCS", "1")
	for workers := 1; workers <= 2; workers++ {
		db.startWorker()
		seconds := sweep(db, c, examples.Find("surface").CSV(), object{"target": "height", "models": []string{"hybrid", "prbfn2"}, "seeds": 100})
		b.Logf("%d workers: 200 fits in %.1f s", workers, seconds)
	}
}

// BenchmarkQueue times fits that take next to no time, and adds up PostgreSQL's share.
func BenchmarkQueue(b *testing.B) {
	db := startDatabase(b)
	c := db.startServer("--workers", "1").newClient()
	busy := func() (seconds float64) {
		for pid := range strings.FieldsSeq(db.sql(`SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE pid <> pg_backend_pid()`)) {
			var nanoseconds float64
			_, _ = fmt.Sscan(readFile(b, "/proc/"+pid+"/schedstat"), &nanoseconds)
			seconds += nanoseconds / 1e9
		}
		return seconds
	}
	before := busy()
	seconds := sweep(db, c, ripples(20), object{"target": "y", "models": []string{"linear", "knn"}, "seeds": 250})
	b.Logf("for each job: %.1f ms, and %.1f ms of PostgreSQL's CPU", 1000*seconds/500, 1000*(busy()-before)/500)
}

func BenchmarkLists(b *testing.B) {
	db := startDatabase(b)
	c := db.startServer().newClient().inBrowser()
	dataset := c.await(c.queue(ripples(20), object{"target": "y"}), "done").field("dataset_id")
	db.sql(`INSERT INTO runs (id, workspace_id, dataset_id, name, spec, reading, status, summary, provenance, model, job_id)
		SELECT 'r' || n, workspace_id, dataset_id, name, spec, reading, status, summary, provenance, model, 0 FROM runs, generate_series(1, 100000) n`)
	db.sql(`VACUUM ANALYZE`)
	for _, list := range []string{"/workspace", "/api/v1/runs", "/api/v1/runs?after=r500", "/api/v1/datasets"} {
		b.Logf("%s: %v ms", list, c.median("GET "+list))
	}
	started := time.Now()
	c.want(202, "POST /api/v1/runs", object{"dataset_id": dataset, "target": "y"})
	b.Logf("one more run: %v", time.Since(started).Round(time.Millisecond))
}

// BenchmarkPages opens a small and a large run's tabs, at rest and then while every worker is fitting.
func BenchmarkPages(b *testing.B) {
	c := startServer(b).newClient().inBrowser()
	var runs []string
	for _, rows := range []int{1000, 1_000_000} {
		table, started := ripples(rows), time.Now()
		run := c.queue(table, object{"target": "y"})
		queued := time.Since(started)
		c.await(run, "done")
		b.Logf("%d rows: queued after %v, done after %v", rows, queued.Round(time.Millisecond), time.Since(started).Round(time.Millisecond))
		runs = append(runs, path.Base(run))
	}
	for _, state := range []string{"at rest", "busy"} {
		for _, run := range runs {
			var times []float64
			for _, tab := range tabs {
				times = append(times, c.median("GET /runs/"+run+"?tab="+tab))
			}
			b.Logf("%s, %v: %.0f ms", state, tabs, times)
		}
		for range 2 {
			c.queue(ripples(4000), endless())
		}
	}
}

// BenchmarkRecipes fits every recipe through the API, and reports the wait and the slowest tab or export.
func BenchmarkRecipes(b *testing.B) {
	c := startServer(b).newClient().inBrowser()
	for _, recipe := range recipes.All {
		report := recipe.Name
		for _, rows := range []int{300, 20_000} {
			started := time.Now()
			run := c.queue(ripples(rows), object{"target": "y", "model": recipe.Name})
			if !strings.Contains(c.want(200, "GET "+run+"/events", nil).text, `"status":"done"`) {
				continue // beyond its limit
			}
			report += fmt.Sprintf("; %d rows: %.2f s", rows, time.Since(started).Seconds())
			slowest, longest := "", time.Duration(0)
			for view := range strings.FieldsSeq("?tab=fit ?tab=units ?tab=regions ?tab=equivalence ?tab=export /replay /export/onnx /export/python /bundle") {
				started = time.Now()
				if c.send("GET /runs/"+path.Base(run)+view, nil); time.Since(started) > longest {
					slowest, longest = view, time.Since(started)
				}
			}
			report += fmt.Sprintf(", %s %d ms", slowest, longest.Milliseconds())
		}
		fmt.Println(report)
	}
}
