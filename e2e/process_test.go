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
	table := ripples(800)
	model := undisturbedModel(t, table)
	s := startServer(t)
	c := s.newClient()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		run := c.queue(table, object{"target": "y"})
		c.await(run, "running")
		s.restart(signal)
		c.await(run, "done")
		if c.get(run+"/model").text != model {
			t.Errorf("after %v the model differs from an undisturbed fit's", signal)
		}
	}
}

func TestASeparateWorkerOnANamedDatabase(t *testing.T) {
	t.Parallel()
	db := startDatabase(t)
	s := &server{t: t, dataDir: t.TempDir(), args: []string{"--workers", "0"}, prepare: withVariable("DATABASE_URL", db.URL)}
	s.start()
	c := s.newClient()
	run := c.queue(ripples(50), object{"target": "y"})
	worker := db.startWorker()
	c.await(run, "done")
	if err := worker.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := worker.Wait(); err != nil {
		t.Errorf("the worker did not stop cleanly: %v", err)
	}
	if made, err := os.ReadDir(s.dataDir); err != nil || len(made) > 0 {
		t.Errorf("with DATABASE_URL it made %v: %v", made, err)
	}

	c.get("/healthz")
	db.Stop()
	c.want(503, "GET /healthz", nil)
	c.want(503, "GET "+run, nil)
	s.stop(syscall.SIGKILL)
}

func TestAnOrdinaryUserGetsADataFolderOfTheirOwn(t *testing.T) {
	t.Parallel()
	user, home := ordinaryUser(t)
	s := &server{t: t}
	s.prepare = func(c *exec.Cmd) {
		c.Args = []string{c.Args[0], "--addr", "127.0.0.1:0"} // There is no --data-dir.
		c.Env = append(c.Env, "HOME="+home, "XDG_DATA_HOME=")
		c.Dir = home
		c.SysProcAttr = &syscall.SysProcAttr{Credential: user}
	}
	s.start()
	s.stranger().get("/healthz")
	found, _ := filepath.Glob(home + "/*/*/basislab/basislab-postgres")
	wantEqual(t, "the number of data folders", len(found), 1)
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
		t.Run(want, func(t *testing.T) {
			stdout, stderr, err := execute(args...)
			if err == nil {
				t.Error("the command succeeded")
			}
			wantEqual(t, "the output", stdout, "")
			wantContains(t, "the message", stderr, want)
			wantLacks(t, "the message", stderr, "secret")
			wantEqual(t, "the lines of the message", strings.Count(stderr, "\n"), 1)
		})
	}
	wantEqual(t, "the table afterwards", readFile(t, table), content)
}

func TestPredictionsKeepTextAsText(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	mustExecute(t, "fit", writeFile(t, "t.csv", "x,c\n1,=no\n2,=no\n8,@yes\n9,@yes\n"), "--target", "c", "--out", model)
	rows := writeFile(t, "new.csv", "note,x,z\n=1+1,1,-3\n\"a, b\",9,+\n")
	lines := strings.Split(mustExecute(t, "predict", model, rows), "\n")
	wantEqual(t, "the header", lines[0], "input_note,x,z,prediction,p_=no,p_@yes,note")
	wantPrefix(t, "the first row", lines[1], "'=1+1,1,-3,'=no,0.")
	wantPrefix(t, "the second row", lines[2], `"a, b",9,+,'@yes,0.`)
}
