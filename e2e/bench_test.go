package e2e

// These measure the service. Run each once: go test ./e2e -run NONE -bench NAME -benchtime 1x -v

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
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

func quantileMilliseconds(waits []time.Duration, share float64) float64 {
	sorted := slices.Sorted(slices.Values(waits))
	quantile := sorted[int(share*float64(len(sorted)-1))]
	return float64(quantile.Microseconds()) / 1000
}

// medianMilliseconds times several requests for one address.
func (c *client) medianMilliseconds(address string) float64 {
	const repeats = 9
	waits := make([]time.Duration, repeats)
	for i := range waits {
		started := time.Now()
		c.get(address)
		waits[i] = time.Since(started)
	}
	return quantileMilliseconds(waits, 0.5)
}

// inBrowser gives a client's key to the pages too.
func (c *client) inBrowser() *client {
	cookie := c.server.cookieName("POST /reproductions/memo-table1/studies")
	c.header = http.Header{"Cookie": {cookie + "=" + c.key}}
	return c
}

var tabs = []string{"fit", "units", "regions", "equivalence", "export"}

// loadTally adds up what the simulated users of BenchmarkLoad meet.
type loadTally struct {
	mutex    sync.Mutex
	statuses map[int]int
	fits     int
	// waits leaves out the streams of events, each of which lasts as long as its fit.
	waits []time.Duration
}

func (l *loadTally) record(request string, status int, wait time.Duration) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.statuses[status]++
	if strings.HasSuffix(request, "/events") {
		l.fits++
	} else {
		l.waits = append(l.waits, wait)
	}
}

// simulatedUser pauses at random before each request.
type simulatedUser struct {
	client *client
	rng    *rand.Rand
	tally  *loadTally
}

func (u simulatedUser) send(request string, body any) response {
	const longestPauseMilliseconds = 1000
	time.Sleep(time.Duration(u.rng.IntN(longestPauseMilliseconds)) * time.Millisecond)
	started := time.Now()
	got, _ := u.client.try(request, body)
	u.tally.record(request, got.status, time.Since(started))
	return got
}

// fitAndBrowse fits an example, shares it, opens its pages, and predicts.
func (u simulatedUser) fitAndBrowse() {
	example := examples.All[u.rng.IntN(len(examples.All))]
	dataset := u.send("POST /api/v1/datasets", file{content: example.CSV()}).field("id")
	spec := object{"dataset_id": dataset, "target": example.Target, "seed": u.rng.IntN(1000)}
	run := "/runs/" + u.send("POST /api/v1/runs", spec).field("id")
	u.send("GET /api/v1"+run+"/events", nil)
	link := u.send("POST /api/v1"+run+"/shares", nil).field("url")
	for _, page := range []string{"/", "/workspace", "/datasets/" + dataset, "/api/v1/explorer/cut", link} {
		u.send("GET "+page, nil)
	}
	for _, tab := range tabs {
		u.send("GET "+run+"?tab="+tab, nil)
	}
	u.send("POST /api/v1"+run+"/predictions", file{content: example.CSV()})
}

func BenchmarkLoad(b *testing.B) {
	const users, reports = 50, 5
	s := startServer(b)
	end := time.Now().Add(*loadTime)
	tally := &loadTally{statuses: map[int]int{}}
	var using sync.WaitGroup
	for seed := range uint64(users) {
		user := simulatedUser{client: s.newClient().inBrowser(), rng: rand.New(rand.NewPCG(seed, 1)), tally: tally}
		using.Go(func() {
			for time.Now().Before(end) {
				user.fitAndBrowse()
			}
		})
	}
	gauges := regexp.MustCompile(`(?m)^(go_goroutines|process_resident_memory_bytes) .*`)
	for range reports {
		time.Sleep(*loadTime / reports)
		b.Log(gauges.FindAllString(s.stranger().get("/metrics").text, -1))
	}
	using.Wait()
	b.Logf("%d fits; statuses %v; waits of %v ms, and %v at the 99th percentile",
		tally.fits, tally.statuses, quantileMilliseconds(tally.waits, 0.5), quantileMilliseconds(tally.waits, 0.99))
	if !slices.Equal(slices.Sorted(maps.Keys(tally.statuses)), []int{200, 201, 202}) {
		b.Error("some requests failed")
	}
}

// sweep returns the seconds that a comparison takes.
func sweep(db database, c *client, table string, plan object) float64 {
	const pause = 250 * time.Millisecond // The queries should add little to what is measured.
	study := c.compare(c.upload(table), plan)
	started := time.Now()
	for db.count(`runs WHERE status <> 'done' AND study_id = '`+study+`'`) > 0 {
		time.Sleep(pause)
	}
	return time.Since(started).Seconds()
}

func BenchmarkWorkers(b *testing.B) {
	db := startDatabase(b)
	c := db.startServer("--workers", "0").newClient()
	b.Setenv("GOMAXPROCS", "1")
	plan := object{"target": "height", "models": []string{"hybrid", "prbfn2"}, "seeds": 100}
	for workers := 1; workers <= 2; workers++ {
		db.startWorker()
		seconds := sweep(db, c, examples.Find("surface").CSV(), plan)
		b.Logf("%d workers: 200 fits in %.1f s", workers, seconds)
	}
}

// cpuSeconds adds up the CPU time of PostgreSQL's processes so far.
func (db database) cpuSeconds() (seconds float64) {
	pids := db.sql(`SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE pid <> pg_backend_pid()`)
	for pid := range strings.FieldsSeq(pids) {
		var nanoseconds float64
		_, _ = fmt.Sscan(readFile(db.t, "/proc/"+pid+"/schedstat"), &nanoseconds)
		seconds += nanoseconds / 1e9
	}
	return seconds
}

// BenchmarkQueue times fits that take next to no time, and adds up PostgreSQL's share.
func BenchmarkQueue(b *testing.B) {
	const seeds = 250
	models := []string{"linear", "knn"}
	db := startDatabase(b)
	c := db.startServer("--workers", "1").newClient()
	before := db.cpuSeconds()
	seconds := sweep(db, c, ripples(20), object{"target": "y", "models": models, "seeds": seeds})
	cpuSeconds := db.cpuSeconds() - before
	jobs := float64(seeds * len(models))
	b.Logf("for each job: %.1f ms, and %.1f ms of PostgreSQL's CPU", 1000*seconds/jobs, 1000*cpuSeconds/jobs)
}

func BenchmarkLists(b *testing.B) {
	db := startDatabase(b)
	c := db.startServer().newClient().inBrowser()
	run := c.fit(ripples(20), object{"target": "y"})
	dataset := c.get(run).field("dataset_id")
	db.sql(`INSERT INTO runs (id, workspace_id, dataset_id, name, spec, reading, status, summary, provenance, model, job_id)
		SELECT 'r' || n, workspace_id, dataset_id, name, spec, reading, status, summary, provenance, model, 0
		FROM runs, generate_series(1, 100000) n`)
	db.sql(`VACUUM ANALYZE`)
	for _, list := range []string{"/workspace", "/api/v1/runs", "/api/v1/runs?after=r500", "/api/v1/datasets"} {
		b.Logf("%s: %v ms", list, c.medianMilliseconds(list))
	}
	started := time.Now()
	c.submit("/api/v1/runs", object{"dataset_id": dataset, "target": "y"})
	b.Logf("one more run: %v", time.Since(started).Round(time.Millisecond))
}

// BenchmarkPages opens a small and a large run's tabs, at rest and then while every worker is fitting.
func BenchmarkPages(b *testing.B) {
	c := startServer(b).newClient().inBrowser()
	var runs []string
	for _, rows := range []int{1000, 1_000_000} {
		table := ripples(rows)
		started := time.Now()
		run := c.queue(table, object{"target": "y"})
		queued := time.Since(started).Round(time.Millisecond)
		c.await(run, "done")
		done := time.Since(started).Round(time.Millisecond)
		b.Logf("%d rows: queued after %v, done after %v", rows, queued, done)
		runs = append(runs, path.Base(run))
	}
	timeTabs := func(state string) {
		for _, run := range runs {
			var times []float64
			for _, tab := range tabs {
				times = append(times, c.medianMilliseconds("/runs/"+run+"?tab="+tab))
			}
			b.Logf("%s, %v: %.0f ms", state, tabs, times)
		}
	}
	timeTabs("at rest")
	for range 2 {
		c.queue(ripples(4000), endless())
	}
	timeTabs("busy")
}

// slowestView times a run's tabs and exports.
func slowestView(c *client, run string) (slowest string, longest time.Duration) {
	for _, view := range []string{
		"?tab=fit", "?tab=units", "?tab=regions", "?tab=equivalence", "?tab=export",
		"/replay", "/export/onnx", "/export/python", "/bundle",
	} {
		started := time.Now()
		c.send("GET /runs/"+path.Base(run)+view, nil)
		wait := time.Since(started)
		if wait > longest {
			slowest, longest = view, wait
		}
	}
	return slowest, longest
}

// BenchmarkRecipes fits every recipe through the API, and reports the wait and the slowest tab or export.
func BenchmarkRecipes(b *testing.B) {
	c := startServer(b).newClient().inBrowser()
	for _, recipe := range recipes.All {
		report := recipe.Name
		for _, rows := range []int{300, 20_000} {
			started := time.Now()
			run := c.queue(ripples(rows), object{"target": "y", "model": recipe.Name})
			if !strings.Contains(c.get(run+"/events").text, `"status":"done"`) {
				continue // The table is beyond this recipe's limit.
			}
			report += fmt.Sprintf("; %d rows: %.2f s", rows, time.Since(started).Seconds())
			slowest, longest := slowestView(c, run)
			report += fmt.Sprintf(", %s %d ms", slowest, longest.Milliseconds())
		}
		fmt.Println(report)
	}
}
