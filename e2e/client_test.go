package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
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

// object is a JSON object.
type object = map[string]any

// objectAt follows keys down through nested objects.
func objectAt(parent object, keys ...string) object {
	for _, key := range keys {
		parent = parent[key].(object)
	}
	return parent
}

// objectsAt returns the list of objects under a key.
func objectsAt(parent object, key string) []object {
	var objects []object
	for _, item := range parent[key].([]any) {
		objects = append(objects, item.(object))
	}
	return objects
}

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

// token returns the secret at the end of the link that a response gives.
func (r response) token() string { return path.Base(r.field("url")) }

// stranger returns a client without a key.
func (s *server) stranger() *client { return s.clientWith("") }

func (s *server) clientWith(key string) *client { return &client{t: s.t, server: s, key: key} }

// newClient returns the owner of a new workspace.
func (s *server) newClient() *client {
	workspace := s.stranger().want(201, "POST /api/v1/workspaces", nil)
	return s.clientWith(workspace.field("key"))
}

// cookieName makes a request that opens a workspace, and returns the name of the cookie that holds its key.
func (s *server) cookieName(request string) string {
	answer := s.stranger().want(303, request, nil)
	name, _, _ := strings.Cut(answer.header.Get("Set-Cookie"), "=")
	return name
}

// encode returns a body and its content type.
func (f file) encode() (io.Reader, string) {
	var encoded bytes.Buffer
	form := multipart.NewWriter(&encoded)
	for name, value := range f.fields {
		_ = form.WriteField(name, value)
	}
	part, _ := form.CreateFormFile(cmp.Or(f.field, "file"), "table.csv")
	_, _ = part.Write([]byte(f.content))
	if f.data != "" {
		part, _ = form.CreateFormFile("data", "rows.csv")
		_, _ = part.Write([]byte(f.data))
	}
	_ = form.Close()
	return &encoded, form.FormDataContentType()
}

// encode returns a body and its content type. Anything but a form is sent as JSON.
func encode(body any) (io.Reader, string) {
	switch body := body.(type) {
	case nil:
		return nil, ""
	case url.Values:
		return strings.NewReader(body.Encode()), "application/x-www-form-urlencoded"
	case file:
		return body.encode()
	}
	var encoded bytes.Buffer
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

func (c *client) newRequest(request string, body any) (*http.Request, error) {
	method, address, _ := strings.Cut(request, " ")
	address = c.server.url + strings.TrimPrefix(address, c.server.url)
	reader, contentType := encode(body)
	r, err := http.NewRequestWithContext(c.t.Context(), method, address, reader)
	if err != nil {
		return nil, err
	}
	r.Close = true // No connection may outlive a restart.
	if c.header != nil {
		r.Header = c.header.Clone()
		r.Host = c.header.Get("Host")
	}
	if contentType != "" {
		r.Header.Set("Content-Type", contentType)
	}
	if c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	return r, nil
}

// try is for a server that may be gone.
func (c *client) try(request string, body any) (response, error) {
	r, err := c.newRequest(request, body)
	if err != nil {
		return response{}, err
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
	_ = json.Unmarshal(text, &got.json) // Not every answer is an object.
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

// get makes a GET request that must succeed.
func (c *client) get(address string) response {
	c.t.Helper()
	return c.want(200, "GET "+address, nil)
}

// list returns the items of a list's first page.
func (c *client) list(address string) []object {
	c.t.Helper()
	return objectsAt(c.get(address).json, "items")
}

func (c *client) wantEmpty(list string) {
	c.t.Helper()
	wantEqual(c.t, list, c.get(list).field("items"), "[]")
}

// upload stores a table, and returns the dataset's ID.
func (c *client) upload(table string) string {
	c.t.Helper()
	return c.want(201, "POST /api/v1/datasets", file{content: table}).field("id")
}

// submit posts to an address that queues a run, and returns the run's path.
func (c *client) submit(address string, body any) string {
	c.t.Helper()
	return "/api/v1/runs/" + c.want(202, "POST "+address, body).field("id")
}

// queue uploads a table, submits a run, and returns the run's path.
func (c *client) queue(table string, spec object) string {
	c.t.Helper()
	spec["dataset_id"] = c.upload(table)
	return c.submit("/api/v1/runs", spec)
}

// fit queues a run, waits until it is done, and returns its path.
func (c *client) fit(table string, spec object) string {
	c.t.Helper()
	run := c.queue(table, spec)
	c.await(run, "done")
	return run
}

// compare queues a comparison on a dataset, and returns the study's ID.
func (c *client) compare(dataset string, plan object) string {
	c.t.Helper()
	return c.want(202, "POST /api/v1/datasets/"+dataset+"/comparisons", plan).field("id")
}

// share makes a link to a run, without its data.
func (c *client) share(run string) response {
	c.t.Helper()
	return c.want(201, "POST "+run+"/shares", nil)
}

// oneTimeLink makes a link that opens the client's workspace in a browser.
func (c *client) oneTimeLink() response {
	c.t.Helper()
	return c.want(201, "POST /api/v1/workspace/links", nil)
}

func (c *client) status(run string) string {
	c.t.Helper()
	return c.get(run).field("status")
}

// awaitProgress waits until a run reports a round of its fit.
func (c *client) awaitProgress(run string) {
	c.t.Helper()
	eventually(c.t, "progress", func() bool { return strings.Contains(c.get(run).text, `"round"`) })
}

// await waits until a run has a status, and returns the run.
func (c *client) await(run, status string) (got response) {
	c.t.Helper()
	eventually(c.t, "a run to be "+status, func() bool {
		got = c.get(run)
		if got.field("status") == "failed" {
			c.t.Fatal(got.text)
		}
		return got.field("status") == status
	})
	return got
}

// summary waits until a run is done, and returns its summary.
func (c *client) summary(run string) object {
	c.t.Helper()
	return objectAt(c.await(run, "done").json, "summary")
}
