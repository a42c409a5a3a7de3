package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// atOnce makes a request many times together, and counts the statuses.
func atOnce(c *client, times int, request string, body any) map[int]int {
	var mutex sync.Mutex
	var sending sync.WaitGroup
	statuses := map[int]int{}
	for range times {
		sending.Go(func() {
			got, _ := c.try(request, body)
			mutex.Lock()
			defer mutex.Unlock()
			statuses[got.status]++
		})
	}
	sending.Wait()
	return statuses
}

// wantPeakWithin checks the most memory that the server has held. Only Linux reports that.
func (s *server) wantPeakWithin(megabytes int) {
	s.t.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	status := readFile(s.t, fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	kilobytes, _ := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(status)[1])
	peak := kilobytes / 1024
	s.t.Log("peak MB:", peak)
	if peak > megabytes {
		s.t.Errorf("it took %d MB, and its limit is %d", peak, megabytes)
	}
}

func TestAWorkspacesLimits(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "1", "--queue", "2", "--storage", "1", "--fit-time", "1s")
	c := s.newClient()
	other := s.newClient()
	slow := c.queue(ripples(4000), endless())
	dataset := "/api/v1/datasets/" + c.get(slow).field("dataset_id")
	c.want(429, "POST "+dataset+"/comparisons", object{"target": "y", "models": []string{"mlp", "linear", "gp"}})
	c.wantEmpty("/api/v1/studies")
	eventually(t, "the time limit", func() bool { return strings.Contains(c.get(slow).field("error"), "limit of 1s") })

	large := ripples(20_000)
	stored := c.upload(large)
	c.want(413, "POST /api/v1/datasets", file{content: large})
	other.upload(large)
	c.want(204, "DELETE /api/v1/datasets/"+stored, nil)
	c.upload(large)
}

// gzipBomb is a small file that unpacks to about 200 MB.
func gzipBomb() string {
	row := "1," + strings.Repeat("2", 100) + "\n"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte("a,b\n" + strings.Repeat(row, 1_900_000)))
	_ = packer.Close()
	return packed.String()
}

// manyLevels is a small table with a category of 900 levels, whose features take much memory.
func manyLevels() string {
	lines := []string{"kind,y"}
	for r := range 30_000 {
		lines = append(lines, fmt.Sprintf("k%d,%d", r%900, r))
	}
	return strings.Join(lines, "\n")
}

func TestTheServerKeepsWithinItsMemory(t *testing.T) {
	t.Parallel()
	const megabytes, uploads, flood = 256, 12, 60
	s := startServer(t, "--memory", strconv.Itoa(megabytes), "--threads", "1")
	c := s.newClient()
	c.want(413, "POST /api/v1/datasets", file{content: gzipBomb()})
	c.wantProblem("POST /api/v1/runs", object{"dataset_id": c.upload(manyLevels()), "target": "y"}, "--memory")

	statuses := atOnce(c, uploads, "POST /api/v1/datasets", file{content: ripples(300_000)})
	if statuses[201] == 0 || statuses[201]+statuses[429] != uploads {
		t.Errorf("large uploads at once ended with %v", statuses)
	}
	statuses = atOnce(s.stranger(), flood, "GET /api/v1/playground?formula=sin(5*x)", nil)
	if statuses[200] == 0 || statuses[429] == 0 || statuses[200]+statuses[429] != flood {
		t.Errorf("a flood without a key ended with %v", statuses)
	}

	c.fit(ripples(50), object{"target": "y"})
	s.wantPeakWithin(megabytes)
}

func TestDeletingAWorkspaceLeavesNothingAndLogsHoldNoSecret(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := db.startServer("--log-format", "json", "--log-level", "debug")
	c := s.newClient()
	run := c.fit(ripples(50), object{"target": "y"})
	link := c.share(run).field("url")
	ticket := c.oneTimeLink().field("url")
	c.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	for _, address := range []string{link, ticket} {
		s.stranger().get(address)
		s.stranger().want(404, "GET "+address+"/nowhere", nil)
	}

	c.want(204, "DELETE /api/v1/workspace", nil)
	c.want(401, "GET "+run, nil)
	s.stranger().want(404, "GET "+link, nil)
	for _, table := range []string{"workspaces", "workspace_keys", "tickets", "datasets", "studies", "runs", "shares"} {
		wantEqual(t, "the rows left in "+table, db.count(table), 0)
	}

	metrics := s.stranger().get("/metrics").text
	s.stop(syscall.SIGTERM)
	log := s.log.String()
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has the line %s", line)
		}
	}
	secrets := []string{c.key, path.Base(link), path.Base(ticket)}
	wantContains(t, "the log", log, `"route":"/s/{id}"`)
	wantLacks(t, "the log", log, secrets...)
	wantLacks(t, "the metrics", metrics, secrets...)
}
