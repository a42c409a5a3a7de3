package e2e

import (
	"net"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
)

// No Docker engine is needed: the program runs with the image's variables, as its user, and with no home folder.
func TestTheImagesSettingsServeWithoutCompose(t *testing.T) {
	t.Parallel()
	dockerfile := readFile(t, "../Dockerfile")
	variables := map[string]string{}
	for _, match := range regexp.MustCompile(`(BASISLAB_\w+)=(\S+)`).FindAllStringSubmatch(dockerfile, -1) {
		variables[match[1]] = match[2]
	}
	host, port, _ := net.SplitHostPort(variables["BASISLAB_ADDR"])
	if !net.ParseIP(host).IsUnspecified() {
		t.Errorf("the image listens on %q, which a published port does not reach", host)
	}
	data := variables["BASISLAB_DATA_DIR"]
	for _, line := range []string{"EXPOSE " + port, "VOLUME " + data, "chown nobody:nobody " + data, "USER nobody"} {
		wantContains(t, "the Dockerfile", dockerfile, line+"\n")
	}

	user, volume := ordinaryUser(t)
	s := &server{t: t}
	s.prepare = func(c *exec.Cmd) {
		c.Args = []string{c.Args[0], "--open"}
		c.Env = append(c.Env, "HOME=/", "BASISLAB_DATA_DIR="+volume, "BASISLAB_ADDR=127.0.0.1:0")
		c.Dir = "/"
		c.SysProcAttr = &syscall.SysProcAttr{Credential: user}
	}
	s.start()
	s.newClient().upload(ripples(10))
}
