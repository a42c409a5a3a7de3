package e2e

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"basislab/internal/disk"
)

const megabyte = 1 << 20

// smallDisk returns a folder on a file system of its own, which no other mount namespace sees.
func smallDisk(t *testing.T, megabytes int) string {
	t.Helper()
	// The file system lasts until the script's input is closed.
	const mountAndWait = `mount -t tmpfs -o size="$0"m tmpfs "$1" && echo mounted && read -r _`
	folder := t.TempDir()
	args := []string{"--mount", "sh", "-c", mountAndWait, strconv.Itoa(megabytes), folder}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	// It must outlive the servers, which stop after the test's context has ended.
	holder := exec.CommandContext(context.WithoutCancel(t.Context()), "unshare", args...)
	input, _ := holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Skipf("cannot run unshare: %v", err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = holder.Wait()
	})
	line, _ := bufio.NewReader(output).ReadString('\n')
	if line != "mounted\n" {
		t.Skip("this user may not mount a tmpfs")
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, folder)
}

// serverOn keeps its database and its temporary files in one folder.
func serverOn(t *testing.T, folder string) *server {
	s := &server{t: t, dataDir: folder, prepare: withVariable("TMPDIR", folder)}
	s.start()
	return s
}

// bulkyTable is large on disk and quick to read.
func bulkyTable(megabytes int) file {
	const rows = 512
	return file{content: padLines(ripples(rows), megabytes*megabyte/rows)}
}

// fillDisk writes a file that leaves so many bytes free on a [smallDisk], and returns its path.
func fillDisk(t *testing.T, folder string, leave int64) string {
	t.Helper()
	filler, err := os.CreateTemp(folder, "filler")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = filler.Close() }()
	block := make([]byte, megabyte)
	for err == nil {
		_, err = filler.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	info, _ := filler.Stat()
	if err := filler.Truncate(info.Size() - leave); err != nil {
		t.Fatal(err)
	}
	return filler.Name()
}

func wantDiskFull(t *testing.T, got response) {
	t.Helper()
	if got.status != 507 || !strings.Contains(got.text, "disk is too full") {
		t.Fatalf("status %d: %.300s", got.status, got.text)
	}
}

// uploadUntilFull returns the IDs of the datasets that were stored.
func uploadUntilFull(t *testing.T, c *client, table file) (ids []string) {
	t.Helper()
	for {
		got := c.send("POST /api/v1/datasets", table)
		if got.status != 201 {
			wantDiskFull(t, got)
			return ids
		}
		ids = append(ids, got.field("id"))
	}
}

func TestUploadsStopShortOfAFullDisk(t *testing.T) {
	t.Parallel()
	s := serverOn(t, smallDisk(t, 256))
	c := s.newClient()
	table := bulkyTable(8)
	stored := uploadUntilFull(t, c, table)
	if len(stored) < 6 {
		t.Fatalf("only %d tables of 8 MB were stored", len(stored))
	}
	wantDiskFull(t, browserOf(c).send("POST /datasets", table))
	mustExecute(t, "backup", filepath.Join(t.TempDir(), "lab.zip"), "--data-dir", s.dataDir)
	s.restart(syscall.SIGKILL)

	// Deleting the oldest leaves gaps in PostgreSQL's files, and makes them no shorter.
	for _, id := range stored[:3] {
		c.want(204, "DELETE /api/v1/datasets/"+id, nil)
	}
	again := uploadUntilFull(t, c, table)
	if len(again) < 3 {
		t.Errorf("deleting three tables made room for %d", len(again))
	}
	c.want(204, "DELETE /api/v1/workspace", nil)

	c = s.newClient()
	c.want(201, "POST /api/v1/datasets", bulkyTable(1))
	if space, err := disk.Measure(s.dataDir); err != nil || space.Free < 140*megabyte {
		t.Errorf("with all but 1 MB deleted, %d MB are free: %v", space.Free/megabyte, err)
	}
	const uploads = 30
	statuses := atOnce(c, uploads, "POST /api/v1/datasets", table)
	if statuses[201]+statuses[507]+statuses[429] != uploads || statuses[507] == 0 {
		t.Errorf("uploads at once ended with %v", statuses)
	}
	c.want(204, "DELETE /api/v1/workspace", nil)

	s.newClient().fit(table.content, object{"target": "y", "model": "linear"})
	wantLacks(t, "PostgreSQL's log", readFile(t, s.dataDir+"/basislab-postgres/postgres.log"), "No space left")
}

func TestRunsAndCopiesStopShortOfAFullDisk(t *testing.T) {
	t.Parallel()
	s := serverOn(t, smallDisk(t, 200))
	c := s.newClient()
	run := c.fit(ripples(50), object{"target": "y", "model": "linear"})
	shared := sharedPath(c.share(run).json)
	s.args = []string{"--workers", "0"}
	s.restart(syscall.SIGTERM)
	waiting := c.submit(run+"/refits", object{})

	filler := fillDisk(t, s.dataDir, 30*megabyte)
	s.args = nil
	s.restart(syscall.SIGTERM)
	wantDiskFull(t, c.send("POST "+run+"/refits", object{}))
	wantDiskFull(t, c.send("POST "+shared+"/copies", nil))
	wantDiskFull(t, c.send("POST /api/v1/imports", file{content: readFile(t, networks+"reg.onnx")}))
	eventually(t, "the waiting run to end", func() bool {
		status := c.status(waiting)
		return status == "done" || status == "failed"
	})
	wantContains(t, "the error of the run that was waiting", c.get(waiting).field("error"), "disk is too full")

	removeFile(t, filler)
	c.want(201, "POST "+shared+"/copies", nil)
}

func TestTheLabNamesADiskThatSomethingElseFilledAndRecovers(t *testing.T) {
	t.Parallel()
	s := serverOn(t, smallDisk(t, 200))
	c := s.newClient()
	dataset := "/api/v1/datasets/" + c.upload(bulkyTable(1).content)
	filler := fillDisk(t, s.dataDir, 0)
	wantDiskFull(t, c.send("POST /api/v1/datasets", bulkyTable(1)))

	stopFilling := keepFull(t, filler) // It also takes what PostgreSQL frees as it goes down.
	s.signalPostgreSQL(syscall.SIGQUIT)
	for _, request := range []string{"GET /healthz", "GET " + dataset} {
		eventually(t, request+" to name the disk", func() bool {
			return strings.Contains(c.send(request, nil).text, "disk is full")
		})
	}
	mustFail(t, "is full", "invite", "--data-dir", filepath.Join(s.dataDir, "another"))

	stopFilling()
	removeFile(t, filler)
	eventually(t, "the database", func() bool { return c.send("GET "+dataset+"/file", nil).status == 200 })
	s.stop(syscall.SIGKILL) // The queue has logged errors meanwhile, which SIGTERM would report.
}

// keepFull appends to a file whenever there is room, until the function that it returns is called.
func keepFull(t *testing.T, path string) (stop func()) {
	t.Helper()
	const appendForever = `while :; do head -c 1000000 /dev/zero >>"$0" 2>/dev/null; sleep 0.02; done`
	filler := exec.CommandContext(t.Context(), "sh", "-c", appendForever, path)
	if err := filler.Start(); err != nil {
		t.Fatal(err)
	}
	return func() { kill(filler) }
}

func TestAnOutsideDatabasesFullDiskIsNamed(t *testing.T) {
	t.Parallel()
	folder := smallDisk(t, 200)
	db := startDatabaseIn(t, folder)
	c := db.startServer().newClient()
	filler := fillDisk(t, folder, megabyte)
	wantDiskFull(t, c.send("POST /api/v1/datasets", bulkyTable(4)))
	removeFile(t, filler)
	c.want(201, "POST /api/v1/datasets", bulkyTable(4))
}
