package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
)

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
	st.tolerated = failedRequest
	st.open("/open/" + st.owner.oneTimeLink().field("ticket"))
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

// advanceEveryPage makes the first waiting fit of each study fail, and marks each waiting single fit as running.
func (st stage) advanceEveryPage() {
	st.db.sql(`UPDATE runs SET status = 'failed', error = 'it broke' WHERE id IN (
		SELECT DISTINCT ON (study_id) id FROM runs
		WHERE status = 'queued' AND study_id IS NOT NULL ORDER BY study_id, created_at)`)
	st.db.sql(`UPDATE runs SET status = 'running', heartbeat_at = 'infinity' WHERE status = 'queued' AND study_id IS NULL`)
}

// queueFit queues a fit of a small table, and returns the path of its page.
func (st stage) queueFit(spec object) string {
	return strings.TrimPrefix(st.owner.queue(ripples(30), spec), "/api/v1")
}

// linkTo shares a comparison, and returns the path of the shared page.
func (st stage) linkTo(comparison string) string {
	return "/c/" + st.owner.want(200, "PUT /api/v1"+comparison+"/link", nil).token()
}

// compare queues two recipes on three folds, and returns the comparison's path.
func (st stage) compare() string {
	plan := object{"target": "y", "models": []string{"linear", "knn"}, "folds": 3}
	return "/studies/" + st.owner.compare(st.owner.upload(ripples(90)), plan)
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
	link := st.linkTo(comparison)
	st.owner.want(202, "POST /api/v1/reproductions/memo-table3/studies?quick=true", nil)
	fit := st.queueFit(object{"target": "y", "model": "linear"})
	refusal := func(status int) func() {
		return func() { st.relay.refuse(status) }
	}
	for _, c := range []struct {
		page string
		fail func()
	}{
		{fit, st.relay.cut},
		{comparison, refusal(http.StatusTooManyRequests)},
		{link, refusal(http.StatusNotFound)}, // Some proxies answer so while the server is away.
		{race, refusal(http.StatusServiceUnavailable)},
		{"/reproductions/memo-table3", refusal(http.StatusInternalServerError)},
	} {
		st.open(c.page)
		c.fail()
		st.wantServerLost()
		st.awaitUpdate()
		st.advanceEveryPage()
		before := st.text("#stage")
		st.relay.restore()
		st.wantServerFound()
		st.redrawn()
		st.until(`document.querySelector("#stage").textContent !== %q`, before)
	}
}

func TestAFitIsFollowedAcrossARestartToItsResult(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	st.open(st.queueFit(object{"target": "y", "model": "linear"}))
	st.wantText("#stage", "Waiting for a worker")
	st.drawn("growth")
	st.server.stop(syscall.SIGKILL)
	st.wantServerLost()
	st.server.start()
	st.fitAll()
	st.wantText("#verdict", "The linear model")
}

func TestALivePageSaysThatItsWorkWasDeletedOrRevoked(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	fit := st.queueFit(object{"target": "y"})
	comparison := st.compare()
	for _, c := range []struct{ page, deleted string }{
		{fit, fit},
		{st.linkTo(comparison), comparison + "/link"},
		{comparison, comparison},
	} {
		st.open(c.page)
		st.await("#stage")
		st.owner.want(204, "DELETE /api/v1"+c.deleted, nil)
		st.wantText("main", "was deleted or revoked")
	}
}

func TestAPressOnCancelOutlastsAnUpdate(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	race := st.race()
	st.withhold()
	st.open(race)
	letGo := st.press("#cancel")
	st.release(9)
	st.awaitUpdate()
	letGo()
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
	letGo := st.press("#fits a")
	st.release(9) // This adds a table above the link.
	st.awaitUpdate()
	letGo()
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
	st.expectErrors("htmx")
	st.click("#cancel")
	st.wantText("#cancel-form .error", "did not answer")
	st.set(`[name="along"]`, "c")
	st.relay.restore()
	st.wantText(`[data-plot="overlay"] h2`, "along c")

	st.click(`[name="along"]`)
	st.await("select:open")
	st.on(`[data-plot="frontier"] .canvas > svg`, "window.earlierPlot = e")
	st.release(4)
	st.wantText("#stage", "4 of 6 fits")
	st.until(`!earlierPlot.isConnected`)
	st.until(`document.querySelector("select:open:focus")?.value === "c" && location.search === "?along=c"`)
	st.wantText("#cancel-form .error", "did not answer")

	st.release(6)
	st.until(`!document.querySelector("#cancel") && document.querySelector("select:open")`)
	st.wantText("#split", "3-fold cross-validation")
	st.wantCount("#repeats a", 6)
	st.wantCount(".downloads", 2)
}

func TestAnOverlayAlongACategoryDownloadsItsLevels(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	soils := []string{"clay", "peat", "sand"}
	rows := "soil,water,y"
	for r := range 60 {
		soil := r % len(soils)
		water := r * 7 % 20
		rows += fmt.Sprintf("\n%s,%d,%d", soils[soil], water, 10*soil+water)
	}
	study := st.owner.compare(st.owner.upload(rows), object{"target": "y", "models": []string{"linear", "knn"}})
	st.fitAll()
	st.open("/studies/" + study + "?along=soil")
	downloaded := readFile(t, st.download(`[data-plot="overlay"] .downloads :last-child`, "csv"))
	var levels []string
	for line := range strings.Lines(downloaded) {
		level, _, _ := strings.Cut(line, ",")
		levels = append(levels, level)
	}
	wantEqual(t, "the first column", strings.Join(levels, " "), "soil clay peat sand")
}
