package e2e

import (
	"bufio"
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

// smallDisk returns a folder on a file system of its own, which no other mount namespace sees.
func smallDisk(t *testing.T, megabytes int) string {
	t.Helper()
	folder := t.TempDir()
	args := []string{"--mount", "sh", "-c", `mount -t tmpfs -o size="$0"m tmpfs "$1" && echo mounted && read -r _`, strconv.Itoa(megabytes), folder}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	holder := exec.Command("unshare", args...) //nolint:noctx // it must outlive the servers, which stop after the test's context
	input, _ := holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Skipf("cannot run unshare: %v", err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = holder.Wait()
	})
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "mounted\n" {
		t.Skip("this user may not mount a tmpfs")
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, folder)
}

// serverOn keeps its database and its temporary files in one folder.
func serverOn(t *testing.T, folder string, args ...string) *server {
	s := &server{t: t, dataDir: folder, args: args, prepare: func(c *exec.Cmd) { c.Env = append(c.Env, "TMPDIR="+folder) }}
	s.start()
	return s
}

// bulkyTable is large on disk and quick to read.
func bulkyTable(megabytes int) file {
	const rows = 512
	return file{content: strings.ReplaceAll(ripples(rows), "\n", strings.Repeat(" ", megabytes<<20/rows)+"\n")}
}

// fillDisk writes a file that leaves so many bytes free on a [smallDisk], and returns its path.
func fillDisk(t *testing.T, folder string, leave int64) string {
	t.Helper()
	filler, err := os.CreateTemp(folder, "filler")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = filler.Close() }()
	block := make([]byte, 1<<20)
	for err == nil {
		_, err = filler.Write(block)
	}
	info, _ := filler.Stat()
	if !errors.Is(err, syscall.ENOSPC) || filler.Truncate(info.Size()-leave) != nil {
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

	for _, id := range stored[:3] { // the oldest leave gaps, and the files no shorter
		c.want(204, "DELETE /api/v1/datasets/"+id, nil)
	}
	if again := uploadUntilFull(t, c, table); len(again) < 3 {
		t.Errorf("deleting three tables made room for %d", len(again))
	}
	c.want(204, "DELETE /api/v1/workspace", nil)

	c = s.newClient()
	c.want(201, "POST /api/v1/datasets", bulkyTable(1))
	if space, err := disk.Measure(s.dataDir); err != nil || space.Free < 140<<20 {
		t.Errorf("with all but 1 MB deleted, %d MB are free: %v", space.Free>>20, err)
	}
	if got := atOnce(c, 30, "POST /api/v1/datasets", table); got[201]+got[507]+got[429] != 30 || got[507] == 0 {
		t.Errorf("uploads at once ended with %v", got)
	}
	c.want(204, "DELETE /api/v1/workspace", nil)
	c = s.newClient()
	c.await(c.queue(table.content, object{"target": "y", "model": "linear"}), "done")
	if log := readFile(t, s.dataDir+"/basislab-postgres/postgres.log"); strings.Contains(log, "No space left") {
		t.Errorf("PostgreSQL met a full disk: %s", log)
	}
}

func TestRunsAndCopiesStopShortOfAFullDisk(t *testing.T) {
	t.Parallel()
	s := serverOn(t, smallDisk(t, 200))
	c := s.newClient()
	run := c.queue(ripples(50), object{"target": "y", "model": "linear"})
	c.await(run, "done")
	token := filepath.Base(c.want(201, "POST "+run+"/shares", nil).field("url"))
	s.args = []string{"--workers", "0"}
	s.restart(syscall.SIGTERM)
	waiting := "/api/v1/runs/" + c.want(202, "POST "+run+"/refits", object{}).field("id")

	filler := fillDisk(t, s.dataDir, 30<<20)
	s.args = nil
	s.restart(syscall.SIGTERM)
	wantDiskFull(t, c.send("POST "+run+"/refits", object{}))
	wantDiskFull(t, c.send("POST /api/v1/shared/"+token+"/copies", nil))
	wantDiskFull(t, c.send("POST /api/v1/imports", file{content: readFile(t, "../models/importer/testdata/reg.onnx")}))
	var ended response
	eventually(t, "the waiting run to end", func() bool {
		ended = c.want(200, "GET "+waiting, nil)
		return ended.field("status") == "done" || ended.field("status") == "failed"
	})
	if !strings.Contains(ended.field("error"), "disk is too full") {
		t.Errorf("the run that was waiting is %s", ended.text)
	}
	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	c.want(201, "POST /api/v1/shared/"+token+"/copies", nil)
}

func TestTheLabNamesADiskThatSomethingElseFilledAndRecovers(t *testing.T) {
	t.Parallel()
	s := serverOn(t, smallDisk(t, 200))
	c := s.newClient()
	dataset := "/api/v1/datasets/" + c.want(201, "POST /api/v1/datasets", bulkyTable(1)).field("id")
	filler := fillDisk(t, s.dataDir, 0)
	wantDiskFull(t, c.send("POST /api/v1/datasets", bulkyTable(1)))

	stopFilling := keepFull(t, filler) // it also takes what PostgreSQL frees as it goes down
	postmaster, _ := strconv.Atoi(strings.Fields(readFile(t, s.dataDir+"/basislab-postgres/cluster/data/postmaster.pid"))[0])
	if err := syscall.Kill(postmaster, syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	for _, request := range []string{"GET /healthz", "GET " + dataset} {
		eventually(t, request+" to name the disk", func() bool { return strings.Contains(c.send(request, nil).text, "disk is full") })
	}
	mustFail(t, "is full", "invite", "--data-dir", filepath.Join(s.dataDir, "another"))
	stopFilling()
	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the database", func() bool { return c.send("GET "+dataset+"/file", nil).status == 200 })
	s.stop(syscall.SIGKILL) // the queue has logged errors meanwhile
}

// keepFull appends to a file whenever there is room, until the function that it returns is called.
func keepFull(t *testing.T, path string) (stop func()) {
	t.Helper()
	filler := exec.CommandContext(t.Context(), "sh", "-c", `while :; do head -c 1000000 /dev/zero >>"$0" 2>/dev/null; sleep 0.02; done`, path)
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
	filler := fillDisk(t, folder, 1<<20)
	wantDiskFull(t, c.send("POST /api/v1/datasets", bulkyTable(4)))
	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	c.want(201, "POST /api/v1/datasets", bulkyTable(4))
}
