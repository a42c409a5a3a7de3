package e2e

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"testing"

	"basislab/models/table/limits"
)

func TestWhatIsTooLargeIsRefusedBeforeItIsSent(t *testing.T) {
	t.Parallel()
	huge := writeFile(t, "huge.csv", "")
	if err := os.Truncate(huge, limits.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	p, between := openHomeThroughRelay(t)
	p.drop(huge)
	p.wantText(".upload .error", "The file is larger than 250 MB.")
	p.on("#paste textarea", `{
		e.value = "1".repeat((32 << 20) + 1);
		e.form.requestSubmit();
	}`)
	p.wantText("#paste .error", "larger than 32 MB")
	p.visit(between.url + "/import")
	p.upload(`[name="file"]`, huge)
	p.click("#import")
	p.wantText("form .error", "The file is larger than 250 MB.")
	wantEqual(t, "the requests that were sent", between.posts(""), 0)
}

func TestEveryRefusalIsASentenceInsideTheForm(t *testing.T) {
	t.Parallel()
	p, between := openHomeThroughRelay(t)
	between.divert("/datasets", func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Sec-Fetch-Site", "cross-site")
		between.forward.ServeHTTP(w, r)
	})
	p.drop(writeFile(t, "ripples.csv", ripples(20)))
	p.until(`document.querySelector(".upload .error").textContent === "Requests from other sites are refused."`)

	between.divert("/datasets", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<html><h1>A proxy's own page</h1></html>", http.StatusTooManyRequests)
	})
	p.on(".upload", "e.requestSubmit()")
	p.until(`document.querySelector(".upload .error").textContent === "The server is busy. Try again in a moment."`)
	p.expectErrors("403", "429")

	between.restore()
	p.on(".upload", "e.requestSubmit()")
	p.wantText(".eyebrow", "Data check")
}

func TestTheGuardsAnswerABrowserWithAPageAndAProgramWithJSON(t *testing.T) {
	t.Parallel()
	caller := startServer(t).stranger()
	for _, c := range []struct{ request, accept, want string }{
		{"POST /examples/curve", "text/html", "text/html"},
		{"POST /examples/curve", "*/*", "application/problem+json"},
		{"POST /api/v1/workspaces", "text/html", "application/problem+json"},
	} {
		caller.header = http.Header{"Accept": {c.accept}, "Sec-Fetch-Site": {"cross-site"}}
		contentType := caller.want(403, c.request, nil).header.Get("Content-Type")
		wantPrefix(t, "the type of "+c.request+" that accepts "+c.accept, contentType, c.want)
	}
}

// paste sends a table of tab-separated text as a browser's form does, and returns the status.
func paste(t *testing.T, s *server, text string) int {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("pasted", strings.ReplaceAll(text, "\n", "\r\n"))
	_ = form.WriteField("delimiter", "tab")
	_ = form.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/datasets", &body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	answer, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = answer.Body.Close()
	return answer.StatusCode
}

func TestPastedTextIsReadUpToItsLimit(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	const line = "0.12345678901234\t0.1234567890123\n"
	for megabytes, want := range map[int]int{31: http.StatusSeeOther, 33: http.StatusUnprocessableEntity} {
		text := "x\ty\n" + strings.Repeat(line, megabytes*megabyte/len(line))
		wantEqual(t, fmt.Sprintf("the status for %d MB", megabytes), paste(t, s, text), want)
	}
}

func TestANumberThatIsTooLargeIsRefusedWithoutGosWords(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	got := c.want(422, "POST /api/v1/runs", object{"dataset_id": "any", "target": "y", "seed": 1e30})
	wantContains(t, "the refusal", got.text, "seed must be a whole number")
	wantLacks(t, "the refusal", got.text, "uint64")
}
