package e2e

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"path"
	"strings"
	"testing"
	"time"

	"basislab/models/export"
)

// labelMark begins the label of every patient in [visits].
const labelMark = "Zebulon"

// visits has six monthly rows for each of some patients, who differ in a way that no input explains.
func visits(patients int) string {
	rng := rand.New(rand.NewPCG(3, 3))
	lines := []string{"patient,day,dose,y"}
	for patient := range patients {
		own := rng.NormFloat64()
		for visit := range 6 {
			day := time.Date(2020, time.Month(1+visit), 1+rng.IntN(28), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			dose := rng.Float64()
			y := 2*math.Sin(5*dose) + own + 0.2*rng.NormFloat64()
			lines = append(lines, fmt.Sprintf("%s%d,%s,%.4f,%.4f", labelMark, patient, day, dose, y))
		}
	}
	return strings.Join(lines, "\n")
}

func byPatient() object {
	return object{"target": "y", "group": "patient", "time": "day", "split_by": "groups"}
}

// unzipped returns the text of all the files in a zip.
func unzipped(t *testing.T, packed string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(content)
	}
	return text.String()
}

// everythingAt returns, by address, all that a result's page and its API give.
func everythingAt(c *client, page, api string) map[string]string {
	addresses := under(api, apiViews)
	addresses = append(addresses, under(page, strings.ReplaceAll(pageViews, "export/{format}", ""))...)
	for _, tab := range strings.Fields("fit units regions equivalence predict export") {
		addresses = append(addresses, page+"?tab="+tab)
	}
	for _, format := range export.Formats {
		addresses = append(addresses, page+"/export/"+format.Name, api+"/export?format="+format.Name)
	}
	texts := map[string]string{}
	for _, address := range addresses {
		texts[address] = c.get(address).text
	}
	return texts
}

// withCookie lets a client open its workspace's pages too.
func withCookie(c *client) *client {
	c.header = map[string][]string{"Cookie": {c.server.cookieName("POST /examples/curve") + "=" + c.key}}
	return c
}

func TestAShareWithoutDataHasNoGroupsLabelOrOffset(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := withCookie(s.newClient())
	reader := withCookie(s.newClient())
	run := owner.fit(visits(15), byPatient())
	groups := objectAt(owner.get(run+"/model").json, "groups")
	offset := fmt.Sprintf("%.12f", math.Abs(groups["offsets"].([]any)[0].([]any)[0].(float64)))[:9]
	secrets := []string{labelMark, offset, `"by_group"`, `"by_time"`, `"held_out"`}

	// With the data they are all there, so the search would find them.
	ownPage := "/runs/" + path.Base(run)
	whole := owner.want(201, "POST "+run+"/shares", object{"include_data": true})
	wantContains(t, "the model with the data", reader.get(sharedPath(whole.json)+"/model").text, labelMark, offset)
	report := reader.get("/s/" + whole.token() + "/report").text
	wantContains(t, "the file with the data", report, labelMark, `"by_group"`, `"by_time"`)
	wantContains(t, "the owner's export tab", owner.get(ownPage+"?tab=export").text, "Holds each value of patient")
	wantContains(t, "the share dialog", owner.get(ownPage+"/shares").text, "none of its 15 values")

	link := owner.share(run)
	copyID := reader.want(201, "POST "+sharedPath(link.json)+"/copies", nil).field("id")
	copied := "/api/v1/runs/" + copyID
	const rows = "patient,day,dose\n" + labelMark + "0,2020-03-01,0.5\nsomeone new,2020-03-01,0.5\n"
	for what, texts := range map[string]map[string]string{
		"the share":   everythingAt(reader, "/s/"+link.token(), sharedPath(link.json)),
		"the preview": everythingAt(owner, ownPage+"/preview", sharedPath(link.json)),
		"the copy":    everythingAt(reader, "/runs/"+copyID, copied),
		"the copy's":  {"run": reader.get(copied).text, "zip": unzipped(t, reader.get(copied+"/bundle").text)},
	} {
		for address, text := range texts {
			wantLacks(t, what+" "+address, text, secrets...)
		}
	}
	for _, address := range []string{"/s/" + link.token(), "/runs/" + copyID, sharedPath(link.json) + "/fit"} {
		wantContains(t, address, reader.get(address).text, "predicts as for a new value of")
	}

	own := column(t, owner.want(200, "POST "+run+"/predictions", file{content: rows}).text, "prediction")
	seen := column(t, reader.want(200, "POST "+copied+"/predictions", file{content: rows}).text, "prediction")
	if own[0] == own[1] || seen[0] != own[1] || seen[1] != own[1] {
		t.Errorf("for a known and a new patient the owner gets %v, and the reader %v", own, seen)
	}
}

func TestASharedComparisonNamesWhatWasHeldOutAndNoGroup(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	owner := s.newClient()
	plan := object{"target": "y", "group": "patient", "models": []string{"linear", "additive", "knn"}}
	study := "/api/v1/studies/" + owner.compare(owner.upload(visits(15)), plan)
	eventually(t, "the comparison", func() bool { return owner.get(study).field("pending") == "0" })
	token := owner.want(200, "PUT "+study+"/link", nil).token()
	for _, address := range []string{"/c/" + token, "/api/v1/shared-comparisons/" + token} {
		text := s.stranger().get(address).text
		wantContains(t, address, text, "on new patients", "over 15 groups", "picked from 3 recipes")
		wantLacks(t, address, text, labelMark, "failed")
	}
}

func TestResidualsAreDrawnAgainstTimeAndByGroup(t *testing.T) {
	t.Parallel()
	owner := startServer(t).newClient()
	p := openBrowser(t)
	const byGroup, byTime = `[data-plot="residualsByGroup"]`, `[data-plot="residualsByTime"]`
	for patients, axis := range map[int]string{5: labelMark + "4", 200: "patient: 200 groups"} {
		spec := byPatient()
		spec["model"] = "additive"
		run := owner.fit(visits(patients), spec)
		p.visit(owner.want(201, "POST "+run+"/shares", object{"include_data": true}).field("url"))
		p.wantText(byGroup+" svg", axis)
		p.wantText(byTime+" svg", "2020-04-01")
		p.wantText(".scores", "90% CI")

		const keys = 2 // The legend has a circle for each.
		rows := 6 * patients
		p.wantCount(byGroup+" svg circle", rows+patients+keys)
		p.wantCount(byTime+" svg circle", rows+keys)
		p.setWidth(360)
		p.wantFitsItsWindow("the fit tab")
	}
}

func TestWithNothingFoundThePagesRankNoInput(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(4, 4))
	table := "a,b,c,y\n"
	for range 60 {
		table += normalRow(rng, 4) + "\n"
	}
	owner := startServer(t).newClient()
	run := owner.fit(table, object{"target": "y"})
	wantContains(t, "the view", owner.get(run+"/fit").text, `"finding":"none"`, `"relevance":[]`)

	p := openBrowser(t)
	p.visit(owner.share(run).field("url"))
	p.wantText("#finding", "does not beat the mean")
	p.wantText("#no-relevance", "No input can be said to matter")
	p.wantCount(`[data-plot="relevance"]`, 0)
	p.openTab("units")
	p.wantText(".noise", "describe noise")
	p.wantCount(`[data-plot="usage"]`, 0)
}
