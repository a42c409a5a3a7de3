package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// client is one user of the API.
type client struct {
	t      testing.TB
	server *server
	key    string
	header http.Header
}

type object = map[string]any

// file is a request body that is sent as a multipart form.
type file struct {
	content string
	fields  map[string]string
	field   string // "file" by default
	// data is a second file, if it is not empty.
	data string
}

type response struct {
	status int
	header http.Header
	text   string
	json   object
}

func (r response) field(name string) string { return fmt.Sprint(r.json[name]) }

func (s *server) stranger() *client { return &client{t: s.t, server: s} }

func (s *server) newClient() *client {
	c := s.stranger()
	c.key = c.want(201, "POST /api/v1/workspaces", nil).field("key")
	return c
}

func encode(body any) (io.Reader, string) {
	var encoded bytes.Buffer
	switch body := body.(type) {
	case nil:
		return nil, ""
	case url.Values:
		return strings.NewReader(body.Encode()), "application/x-www-form-urlencoded"
	case file:
		form := multipart.NewWriter(&encoded)
		for name, value := range body.fields {
			_ = form.WriteField(name, value)
		}
		part, _ := form.CreateFormFile(cmp.Or(body.field, "file"), "table.csv")
		_, _ = part.Write([]byte(body.content))
		if body.data != "" {
			part, _ = form.CreateFormFile("data", "rows.csv")
			_, _ = part.Write([]byte(body.data))
		}
		_ = form.Close()
		return &encoded, form.FormDataContentType()
	}
	_ = json.NewEncoder(&encoded).Encode(body)
	return &encoded, "application/json"
}

// send takes a request such as "GET /healthz".
func (c *client) send(request string, body any) response {
	c.t.Helper()
	got, err := c.try(request, body)
	if err != nil {
		c.t.Fatal(err)
	}
	return got
}

// try is for a server that may be gone.
func (c *client) try(request string, body any) (response, error) {
	method, path, _ := strings.Cut(request, " ")
	reader, contentType := encode(body)
	r, err := http.NewRequestWithContext(c.t.Context(), method, c.server.url+strings.TrimPrefix(path, c.server.url), reader)
	if err != nil {
		return response{}, err
	}
	if c.header != nil {
		r.Header, r.Host = c.header.Clone(), c.header.Get("Host")
	}
	if r.Close = true; contentType != "" { // no connection outlives a restart
		r.Header.Set("Content-Type", contentType)
	}
	if c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	answer, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = answer.Body.Close() }()
	text, err := io.ReadAll(answer.Body)
	if err != nil {
		return response{}, err
	}
	got := response{status: answer.StatusCode, header: answer.Header, text: string(text)}
	_ = json.Unmarshal(text, &got.json) // not every answer is an object
	return got, nil
}

func (c *client) want(status int, request string, body any) response {
	c.t.Helper()
	got := c.send(request, body)
	if got.status != status {
		c.t.Fatalf("%s: status %d, want %d: %.300s", request, got.status, status, got.text)
	}
	return got
}

// queue uploads a table, submits a run, and returns the run's path.
func (c *client) queue(table string, spec object) string {
	c.t.Helper()
	spec["dataset_id"] = c.want(201, "POST /api/v1/datasets", file{content: table}).field("id")
	return "/api/v1/runs/" + c.want(202, "POST /api/v1/runs", spec).field("id")
}

func (c *client) await(run, status string) (got response) {
	c.t.Helper()
	eventually(c.t, "a run to be "+status, func() bool {
		if got = c.want(200, "GET "+run, nil); got.field("status") == "failed" {
			c.t.Fatal(got.text)
		}
		return got.field("status") == status
	})
	return got
}

// ripples is a table on which a fit grows large, and so takes a while.
func ripples(rows int) string {
	rng, lines := rand.New(rand.NewPCG(1, 1)), []string{"a,b,c,y"}
	for range rows {
		a, b, c := rng.Float64(), rng.Float64(), rng.Float64()
		lines = append(lines, fmt.Sprintf("%.4f,%.4f,%.4f,%.5f", a, b, c, math.Sin(9*a*b+7*c)*math.Cos(8*b*c)))
	}
	return strings.Join(lines, "\n")
}
