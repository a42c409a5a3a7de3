package e2e

import (
	"testing"
)

func TestServersAndWorkersShareOneDatabase(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	db.startWorker("--workers", "1", "--threads", "1")
	servers := db.startServersAtOnce(3, "--workers", "0")
	first := servers[0].newClient()
	second := servers[1].clientWith(first.key)
	third := servers[2].clientWith(first.key)

	long := first.queue(ripples(4000), endless())
	short := first.queue(ripples(50), object{"target": "y"})
	second.awaitProgress(long)
	third.want(200, "POST "+long+"/cancel", nil)
	second.await(short, "done")
	first.await(long, "cancelled")
}

func TestABacklogDoesNotStarveAnotherWorkspace(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "1", "--threads", "1")
	greedy := s.newClient()
	modest := s.newClient()
	dataset := greedy.upload(ripples(4000))
	plan := endless()
	plan["models"] = []string{"hybrid", "linear"}
	plan["seeds"] = 50
	study := "/api/v1/studies/" + greedy.compare(dataset, plan)
	modest.fit(ripples(50), object{"target": "y"})
	wantEqual(t, "the study's fits that are left after the quick one", greedy.get(study).field("pending"), "100")
	greedy.want(204, "DELETE "+study, nil)

	spec := endless()
	spec["dataset_id"] = dataset
	var backlog []string
	for range 10 {
		backlog = append(backlog, greedy.submit("/api/v1/runs", spec))
	}
	quick := modest.queue(ripples(50), object{"target": "y"})
	for _, run := range backlog[:2] {
		greedy.want(200, "POST "+run+"/cancel", nil)
	}
	modest.await(quick, "done")
	wantEqual(t, "the backlog's fourth run after the quick one", greedy.status(backlog[3]), "queued")
}
