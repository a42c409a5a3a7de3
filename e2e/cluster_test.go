package e2e

import (
	"strings"
	"sync"
	"testing"
)

func TestServersAndWorkersShareOneDatabase(t *testing.T) {
	t.Parallel()
	db, servers := startDatabase(t), make([]*server, 3)
	db.startWorker("--workers", "1", "--threads", "1")
	var starting sync.WaitGroup
	for i := range servers { // all at once, on a database that has no schema yet
		starting.Go(func() { servers[i] = db.startServer("--workers", "0") })
	}
	if starting.Wait(); t.Failed() {
		return
	}
	first := servers[0].newClient()
	second, third := &client{t: t, server: servers[1], key: first.key}, &client{t: t, server: servers[2], key: first.key}
	long, short := first.queue(ripples(4000), endless()), first.queue(ripples(50), object{"target": "y"})
	eventually(t, "progress on another server", func() bool { return strings.Contains(second.want(200, "GET "+long, nil).text, `"round"`) })
	third.want(200, "POST "+long+"/cancel", nil)
	second.await(short, "done")
	first.await(long, "cancelled")
}

func TestABacklogDoesNotStarveAnotherWorkspace(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "1", "--threads", "1")
	greedy, modest := s.newClient(), s.newClient()
	dataset := greedy.want(201, "POST /api/v1/datasets", file{content: ripples(4000)}).field("id")
	sweep := greedy.want(202, "POST /api/v1/datasets/"+dataset+"/comparisons", object{"target": "y", "models": []string{"hybrid", "linear"}, "seeds": 50, "settings": object{"networks": 64}})
	modest.await(modest.queue(ripples(50), object{"target": "y"}), "done")
	if pending := greedy.want(200, "GET /api/v1/studies/"+sweep.field("id"), nil).field("pending"); pending != "100" {
		t.Errorf("the quick fit waited for the sweep, of which %s fits are left", pending)
	}
	greedy.want(204, "DELETE /api/v1/studies/"+sweep.field("id"), nil)

	var backlog []string
	for range 10 {
		spec := endless()
		spec["dataset_id"] = dataset
		backlog = append(backlog, "/api/v1/runs/"+greedy.want(202, "POST /api/v1/runs", spec).field("id"))
	}
	quick := modest.queue(ripples(50), object{"target": "y"})
	for _, run := range backlog[:2] {
		greedy.want(200, "POST "+run+"/cancel", nil)
	}
	modest.await(quick, "done")
	if status := greedy.want(200, "GET "+backlog[3], nil).field("status"); status != "queued" {
		t.Errorf("the quick fit waited for the backlog, whose fourth run is %s", status)
	}
}
