package e2e

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"testing"

	"basislab/models/table/limits"
)

func TestWhatIsTooLargeIsRefusedBeforeItIsSent(t *testing.T) {
	t.Parallel()
	between, p := startRelay(t, startServer(t)), openBrowser(t)
	huge := writeFile(t, "huge.csv", "")
	if err := os.Truncate(huge, limits.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	p.visit(between.url)
	p.drop(huge)
	p.wantText(".upload .error", "The file is larger than 250 MB.")
	p.on("#paste textarea", `(e.value = "1".repeat((32 << 20) + 1), e.form.requestSubmit())`)
	p.wantText("#paste .error", "larger than 32 MB")
	p.visit(between.url + "/import")
	p.upload(`[name="file"]`, huge)
	p.click("#import")
	p.wantText("form .error", "The file is larger than 250 MB.")
	if sent := between.posts(""); sent != 0 {
		t.Errorf("%d requests were sent", sent)
	}
}

func TestEveryRefusalIsASentenceInsideTheForm(t *testing.T) {
	t.Parallel()
	between, p := startRelay(t, startServer(t)), openBrowser(t)
	small := writeFile(t, "ripples.csv", ripples(20))
	p.visit(between.url)

	between.divert("/datasets", func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Sec-Fetch-Site", "cross-site")
		between.forward.ServeHTTP(w, r)
	})
	p.drop(small)
	p.until(`document.querySelector(".upload .error").textContent === "Requests from other sites are refused."`)

	between.divert("/datasets", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<html><h1>A proxy's own page</h1></html>", http.StatusTooManyRequests)
	})
	p.on(".upload", "e.requestSubmit()")
	p.until(`document.querySelector(".upload .error").textContent === "The server is busy. Try again in a moment."`)
	p.expected = append(p.expected, "403", "429")

	between.restore()
	p.on(".upload", "e.requestSubmit()")
	p.wantText(".eyebrow", "Data check")
}

func TestTheGuardsAnswerABrowserWithAPageAndAProgramWithJSON(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	for _, c := range []struct{ request, accept, want string }{
		{"POST /examples/curve", "text/html", "text/html"},
		{"POST /examples/curve", "*/*", "application/problem+json"},
		{"POST /api/v1/workspaces", "text/html", "application/problem+json"},
	} {
		caller := &client{t: t, server: s, header: http.Header{"Accept": {c.accept}, "Sec-Fetch-Site": {"cross-site"}}}
		if got := caller.want(403, c.request, nil).header.Get("Content-Type"); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestPastedTextIsReadUpToItsLimit(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	const line = "0.12345678901234\t0.1234567890123\n"
	for megabytes, want := range map[int]int{31: http.StatusSeeOther, 33: http.StatusUnprocessableEntity} {
		text := "x\ty\n" + strings.Repeat(line, megabytes<<20/len(line))
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		_ = form.WriteField("pasted", strings.ReplaceAll(text, "\n", "\r\n")) // as a browser sends it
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
		if answer.StatusCode != want {
			t.Errorf("%d MB gave the status %d, want %d", megabytes, answer.StatusCode, want)
		}
	}
}

func TestANumberThatIsTooLargeIsRefusedWithoutGosWords(t *testing.T) {
	t.Parallel()
	c := startServer(t).newClient()
	got := c.want(422, "POST /api/v1/runs", object{"dataset_id": "any", "target": "y", "seed": 1e30})
	if !strings.Contains(got.text, "seed must be a whole number") || strings.Contains(got.text, "uint64") {
		t.Error(got.text)
	}
}
