package e2e

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/input"
)

// refuse answers every request with a status and a plain text, as a proxy would, until restore.
func (r *relay) refuse(status int) {
	r.divert("", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not now", status) })
}

// gets counts the GET requests so far for a path.
func (r *relay) gets(path string) (count int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, request := range r.sent {
		if request == "GET "+path {
			count++
		}
	}
	return count
}

// stage is an owner's browser on a server without workers, where the test decides when each fit ends.
type stage struct {
	*page
	db     database
	server *server
	relay  *relay
	owner  *client
}

func newStage(t *testing.T) stage {
	db := startDatabase(t)
	s := db.startServer("--workers", "0")
	st := stage{db: db, server: s, relay: startRelay(t, s), owner: s.newClient(), page: openBrowser(t)}
	st.tolerated = "Failed to load resource"
	st.open("/open/" + st.owner.want(201, "POST /api/v1/workspace/links", nil).field("ticket"))
	st.click("#enter")
	st.until(`!location.pathname.startsWith("/open")`)
	return st
}

func (st stage) open(path string) { st.visit(st.relay.url + path) }

// fitAll runs every queued fit to its end.
func (st stage) fitAll() {
	worker := st.db.startWorker()
	st.db.awaitIdle()
	kill(worker)
}

// withhold fits a study, and then puts its results aside, as if no fit had begun.
func (st stage) withhold() {
	st.fitAll()
	st.db.sql(`CREATE TABLE withheld AS SELECT id, model, summary, row_number() OVER (ORDER BY created_at) AS place
			FROM runs WHERE study_id IS NOT NULL;
		UPDATE runs SET status = 'queued', model = NULL, summary = NULL, heartbeat_at = 'infinity' WHERE study_id IS NOT NULL`)
}

// release gives the first so many fits their results.
func (st stage) release(fits int) {
	st.db.sql(fmt.Sprintf(`UPDATE runs SET status = 'done', model = withheld.model, summary = withheld.summary
		FROM withheld WHERE runs.id = withheld.id AND place <= %d`, fits))
}

// awaitUpdate waits until the page has dealt with an answer that the server gave after this call.
func (st stage) awaitUpdate() {
	address := st.on("body", "location.pathname")
	before := st.relay.gets(address)
	eventually(st.t, "an update", func() bool { return st.relay.gets(address) >= before+2 })
}

func (st stage) wantLost() { st.wantText("#connection", "is lost") }
func (st stage) wantFound() {
	st.until(`!document.querySelector("#connection").textContent && !document.querySelector(".stale")`)
}

// compare queues two recipes on three folds, and returns the comparison's path.
func (st stage) compare() string {
	dataset := st.owner.want(201, "POST /api/v1/datasets", file{content: ripples(90)}).field("id")
	plan := object{"target": "y", "models": []string{"linear", "knn"}, "folds": 3}
	return "/studies/" + st.owner.want(202, "POST /api/v1/datasets/"+dataset+"/comparisons", plan).field("id")
}

// race queues four starts on three seeds, and returns the study's path.
func (st stage) race() string {
	run := st.owner.queue(ripples(60), object{"target": "y", "model": "linear"})
	st.fitAll()
	return "/studies/" + st.owner.want(202, "POST "+run+"/studies", object{"kind": "race", "seeds": 3, "units": 2}).field("id")
}

func TestEveryLivePageSaysThatTheServerIsLostAndResumes(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	race := st.race()
	comparison := st.compare()
	link := "/c/" + path.Base(st.owner.want(200, "PUT /api/v1"+comparison+"/link", nil).field("url"))
	st.owner.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	fit := strings.TrimPrefix(st.owner.queue(ripples(30), object{"target": "y", "model": "linear"}), "/api/v1")
	for _, c := range []struct {
		page string
		fail func()
	}{
		{fit, st.relay.cut},
		{comparison, func() { st.relay.refuse(http.StatusTooManyRequests) }},
		{link, func() { st.relay.refuse(http.StatusNotFound) }}, // as some proxies answer while the server is away
		{race, func() { st.relay.refuse(http.StatusServiceUnavailable) }},
		{"/reproductions/memo-table3", func() { st.relay.refuse(http.StatusInternalServerError) }},
	} {
		st.open(c.page)
		c.fail()
		st.wantLost()
		st.awaitUpdate()
		st.db.sql(`UPDATE runs SET status = 'failed', error = 'it broke' WHERE id IN (
			SELECT DISTINCT ON (study_id) id FROM runs WHERE status = 'queued' AND study_id IS NOT NULL ORDER BY study_id, created_at)`)
		st.db.sql(`UPDATE runs SET status = 'running', heartbeat_at = 'infinity' WHERE status = 'queued' AND study_id IS NULL`)
		before := st.text("#stage")
		st.relay.restore()
		st.wantFound()
		st.until(`document.querySelector("#stage").textContent !== %q`, before)
	}
}

func TestAFitIsFollowedAcrossARestartToItsResult(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	st.open(strings.TrimPrefix(st.owner.queue(ripples(30), object{"target": "y", "model": "linear"}), "/api/v1"))
	st.wantText("#stage", "Waiting for a worker")
	st.drawn("growth")
	st.server.stop(syscall.SIGKILL)
	st.wantLost()
	st.server.start()
	st.fitAll()
	st.wantText("#verdict", "The linear model")
}

func TestALivePageSaysThatItsWorkWasDeletedOrRevoked(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	fit := strings.TrimPrefix(st.owner.queue(ripples(30), object{"target": "y"}), "/api/v1")
	comparison := st.compare()
	link := "/c/" + path.Base(st.owner.want(200, "PUT /api/v1"+comparison+"/link", nil).field("url"))
	for _, c := range [][2]string{{fit, fit}, {link, comparison + "/link"}, {comparison, comparison}} {
		st.open(c[0])
		st.text("#stage")
		st.owner.want(204, "DELETE /api/v1"+c[1], nil)
		st.wantText("main", "was deleted or revoked")
	}
}

func TestAPressOnCancelOutlastsAnUpdate(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	race := st.race()
	st.withhold()
	st.open(race)
	x, y := st.locate("#cancel", 0.5)
	st.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	st.release(9)
	st.awaitUpdate()
	st.mouse(input.DispatchMouseEventTypeMouseReleased, x, y)
	st.wantText("#verdict", "It was cancelled with 9 of 12 fits finished. The ranking uses only the 2 of 3 splits")
	st.drawn("trials race")
	st.wantText("#starts", "corrected resampled t-test over 2 splits")
}

func TestAnUpdateDoesNotMoveALinkFromUnderAPress(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	race := st.race()
	st.withhold()
	st.release(1)
	st.open(race)
	st.drawn("trials race")
	want := st.on("#fits a", "e.pathname")
	x, y := st.locate("#fits a", 0.5)
	st.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	st.release(9) // which adds a table above the link
	st.awaitUpdate()
	st.mouse(input.DispatchMouseEventTypeMouseReleased, x, y)
	st.until("location.pathname === %q", want)
}

func TestAnUpdateKeepsTheMenuTheFocusAndAFormsError(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	comparison := st.compare()
	st.withhold()
	st.open(comparison)
	st.wantText("#verdict", "still running")
	st.release(2)
	st.drawn("frontier overlay")

	st.relay.cut()
	st.expected = append(st.expected, "htmx")
	st.click("#cancel")
	st.wantText("#cancel-form .error", "did not answer")
	st.set(`[name="along"]`, "c")
	st.relay.restore()
	st.wantText(`[data-plot="overlay"] h2`, "along c")

	st.click(`[name="along"]`)
	st.until(`document.querySelector("select:open")`)
	st.on(`[data-plot="frontier"] .canvas > svg`, "window.earlierPlot = e")
	st.release(4)
	st.wantText("#stage", "4 of 6 fits")
	st.until(`!earlierPlot.isConnected`)
	st.until(`document.querySelector("select:open:focus")?.value === "c" && location.search === "?along=c"`)
	st.wantText("#cancel-form .error", "did not answer")

	st.release(6)
	st.until(`!document.querySelector("#cancel") && document.querySelector("select:open")`)
	st.wantText("#split", "3-fold cross-validation")
	if links, buttons := st.count("#repeats a"), st.count(".downloads"); links != "6" || buttons != "2" {
		t.Errorf("%s fits are linked, and %s figures can be downloaded", links, buttons)
	}
}

func TestAnOverlayAlongACategoryDownloadsItsLevels(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	rows := "soil,water,y"
	for r := range 60 {
		rows += fmt.Sprintf("\n%s,%d,%d", []string{"clay", "peat", "sand"}[r%3], r*7%20, r%3*10+r*7%20)
	}
	dataset := st.owner.want(201, "POST /api/v1/datasets", file{content: rows}).field("id")
	plan := object{"target": "y", "models": []string{"linear", "knn"}}
	study := st.owner.want(202, "POST /api/v1/datasets/"+dataset+"/comparisons", plan).field("id")
	st.fitAll()
	st.open("/studies/" + study + "?along=soil")
	var levels []string
	for line := range strings.Lines(readFile(t, st.download(`[data-plot="overlay"] .downloads :last-child`, "csv"))) {
		level, _, _ := strings.Cut(line, ",")
		levels = append(levels, level)
	}
	if got := strings.Join(levels, " "); got != "soil clay peat sand" {
		t.Errorf("the first column is %s", got)
	}
}
