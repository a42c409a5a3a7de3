package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFitSurvivesItsServer(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	mustExecute(t, "fit", writeFile(t, "t.csv", ripples(800)), "--target", "y", "--out", model)
	s := startServer(t)
	c := s.newClient()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		run := c.queue(ripples(800), object{"target": "y"})
		c.await(run, "running")
		s.restart(signal)
		c.await(run, "done")
		if c.want(200, "GET "+run+"/model", nil).text != readFile(t, model) {
			t.Errorf("after %v the model differs from an undisturbed fit's", signal)
		}
	}
}

func TestASeparateWorkerOnANamedDatabase(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := &server{t: t, dataDir: t.TempDir(), args: []string{"--workers", "0"}, prepare: func(c *exec.Cmd) { c.Env = append(c.Env, "DATABASE_URL="+db.URL) }}
	s.start()
	c := s.newClient()
	run := c.queue(ripples(50), object{"target": "y"})
	worker := db.startWorker()
	c.await(run, "done")
	if err := worker.Process.Signal(syscall.SIGTERM); err != nil || worker.Wait() != nil {
		t.Errorf("the worker did not stop cleanly: %v", worker.ProcessState)
	}
	if made, _ := os.ReadDir(s.dataDir); len(made) > 0 {
		t.Errorf("with DATABASE_URL it made %v", made)
	}
	c.want(200, "GET /healthz", nil)
	db.Stop()
	c.want(503, "GET /healthz", nil)
	c.want(503, "GET "+run, nil)
	s.stop(syscall.SIGKILL)
}

func TestAnOrdinaryUserGetsADataFolderOfTheirOwn(t *testing.T) {
	t.Parallel()
	home, err := os.MkdirTemp("", "basislab-home") //nolint:usetesting // t.TempDir is closed to other users
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	const nobody = 65534
	s := &server{t: t, prepare: func(c *exec.Cmd) {
		c.Args = append(c.Args[:1], c.Args[3:]...) // without --data-dir
		if c.Env, c.Dir = append(c.Env, "HOME="+home, "XDG_DATA_HOME="), home; os.Geteuid() == 0 {
			c.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			err = os.Chown(home, nobody, nobody)
		}
	}}
	s.start()
	s.stranger().want(200, "GET /healthz", nil)
	if found, _ := filepath.Glob(home + "/*/*/basislab/basislab-postgres"); err != nil || len(found) != 1 {
		t.Errorf("found %v: %v", found, err)
	}
}

func TestAFailingCommandSaysWhyInOneLine(t *testing.T) {
	t.Parallel()
	const content = "x,y\n1,2\n2,3\n3,5\n"
	table := writeFile(t, "t.csv", content)
	for want, args := range map[string][]string{
		"--target":             {"fit", table},
		"no such file":         {"fit", table + ".gone", "--target", "y"},
		`no column "z"`:        {"fit", table, "--target", "z"},
		"it is the input file": {"fit", table, "--target", "y", "--out", table},
		"does not exist":       {"fit", table, "--target", "y", "--out", table + ".gone/model.json"},
		`no setting "units"`:   {"fit", table, "--target", "y", "--model", "linear", "--units", "2"},
		"not a Basis Lab":      {"predict", table, table},
		"--public-url takes":   {"--public-url", "lab.example"},
		"URL is not valid":     {"worker", "--database-url", "postgres://me:secret@:x/"},
	} {
		stdout, stderr, err := execute(args...)
		if err == nil || stdout != "" || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 || strings.Contains(stderr, "secret") {
			t.Errorf("%v: %v, printed %q and %q; want %q", args, err, stdout, stderr, want)
		}
	}
	if readFile(t, table) != content {
		t.Error("the table was overwritten")
	}
}

func TestPredictionsKeepTextAsText(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	mustExecute(t, "fit", writeFile(t, "t.csv", "x,c\n1,=no\n2,=no\n8,@yes\n9,@yes\n"), "--target", "c", "--out", model)
	lines := strings.Split(mustExecute(t, "predict", model, writeFile(t, "new.csv", "note,x,z\n=1+1,1,-3\n\"a, b\",9,+\n")), "\n")
	if lines[0] != "input_note,x,z,prediction,p_=no,p_@yes,note" || !strings.HasPrefix(lines[1], "'=1+1,1,-3,'=no,0.") || !strings.HasPrefix(lines[2], `"a, b",9,+,'@yes,0.`) {
		t.Errorf("got %q", lines)
	}
}
