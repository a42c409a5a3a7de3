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

func peakMegabytes(s *server) int {
	kilobytes, _ := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(readFile(s.t, fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)))[1])
	return kilobytes >> 10
}

func TestAWorkspacesLimits(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "1", "--queue", "2", "--storage", "1", "--fit-time", "1s")
	c, other := s.newClient(), s.newClient()
	slow := c.queue(ripples(4000), endless())
	spec := endless()
	spec["dataset_id"] = c.want(200, "GET "+slow, nil).field("dataset_id")
	c.want(429, "POST /api/v1/datasets/"+spec["dataset_id"].(string)+"/comparisons", object{"target": "y", "models": []string{"mlp", "linear", "gp"}})
	if studies := c.want(200, "GET /api/v1/studies", nil).field("items"); studies != "[]" {
		t.Errorf("a refused comparison left %s", studies)
	}
	eventually(t, "the time limit", func() bool { return strings.Contains(c.want(200, "GET "+slow, nil).field("error"), "limit of 1s") })

	large := file{content: ripples(20_000)}
	stored := c.want(201, "POST /api/v1/datasets", large).field("id")
	c.want(413, "POST /api/v1/datasets", large)
	other.want(201, "POST /api/v1/datasets", large)
	c.want(204, "DELETE /api/v1/datasets/"+stored, nil)
	c.want(201, "POST /api/v1/datasets", large)
}

func TestTheServerKeepsWithinItsMemory(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--memory", "256", "--threads", "1")
	c := s.newClient()
	var packed bytes.Buffer
	bomb := gzip.NewWriter(&packed)
	_, _ = bomb.Write([]byte("a,b\n" + strings.Repeat("1,"+strings.Repeat("2", 100)+"\n", 1_900_000)))
	_ = bomb.Close()
	c.want(413, "POST /api/v1/datasets", file{content: packed.String()})
	wide := []string{"kind,y"}
	for r := range 30_000 {
		wide = append(wide, fmt.Sprintf("k%d,%d", r%900, r))
	}
	dataset := c.want(201, "POST /api/v1/datasets", file{content: strings.Join(wide, "\n")}).field("id")
	if got := c.want(422, "POST /api/v1/runs", object{"dataset_id": dataset, "target": "y"}); !strings.Contains(got.text, "--memory") {
		t.Errorf("the refusal is %s", got.text)
	}
	if got := atOnce(c, 12, "POST /api/v1/datasets", file{content: ripples(300_000)}); got[201] == 0 || got[201]+got[429] != 12 {
		t.Errorf("large uploads at once ended with %v", got)
	}
	if got := atOnce(s.stranger(), 60, "GET /api/v1/playground?formula=sin(5*x)", nil); got[200] == 0 || got[429] == 0 || got[200]+got[429] != 60 {
		t.Errorf("a flood without a key ended with %v", got)
	}
	c.await(c.queue(ripples(50), object{"target": "y"}), "done")
	if runtime.GOOS == "linux" && peakMegabytes(s) > 256 {
		t.Errorf("it took %d MB", peakMegabytes(s))
	}
}

func TestDeletingAWorkspaceLeavesNothingAndLogsHoldNoSecret(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := db.startServer("--log-format", "json", "--log-level", "debug")
	c := s.newClient()
	run := c.queue(ripples(50), object{"target": "y"})
	c.await(run, "done")
	link, ticket := c.want(201, "POST "+run+"/shares", nil).field("url"), c.want(201, "POST /api/v1/workspace/links", nil).field("url")
	c.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	for _, address := range []string{link, ticket} {
		s.stranger().want(200, "GET "+address, nil)
		s.stranger().want(404, "GET "+address+"/nowhere", nil)
	}
	c.want(204, "DELETE /api/v1/workspace", nil)
	c.want(401, "GET "+run, nil)
	s.stranger().want(404, "GET "+link, nil)
	for _, table := range []string{"workspaces", "workspace_keys", "tickets", "datasets", "studies", "runs", "shares"} {
		if left := db.sql("SELECT count(*) FROM " + table); left != "0" {
			t.Errorf("%s rows are left in %s", left, table)
		}
	}
	metrics := s.stranger().want(200, "GET /metrics", nil).text
	s.stop(syscall.SIGTERM)
	for line := range strings.Lines(s.log.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has the line %s", line)
		}
	}
	for _, secret := range []string{c.key, path.Base(link), path.Base(ticket)} {
		if strings.Contains(s.log.String()+metrics, secret) || !strings.Contains(s.log.String(), `"route":"/s/{id}"`) {
			t.Errorf("the log or the metrics hold a secret, or no request: %s", &s.log)
		}
	}
}
