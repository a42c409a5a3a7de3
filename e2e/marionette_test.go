package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// firefox is a client of Marionette, Firefox's own protocol: WebDriver's commands, as JSON with its length in front.
type firefox struct {
	t          *testing.T
	connection net.Conn
	answers    *bufio.Reader
	commands   int
}

// firefoxHost is a name that is not loopback to Firefox, so that its pages are not a secure context.
const firefoxHost = "lab.test"

// firefoxPreferences map firefoxHost to this computer, and keep Firefox from calling anywhere else.
var firefoxPreferences = map[string]any{
	"marionette.port":                            0, // any free port, which it writes into the profile
	"network.dns.localDomains":                   firefoxHost,
	"network.dns.disabled":                       true,
	"network.trr.mode":                           5,
	"network.proxy.type":                         0,
	"network.captive-portal-service.enabled":     false,
	"network.connectivity-service.enabled":       false,
	"dom.security.https_first":                   false,
	"dom.push.connection.enabled":                false,
	"app.update.disabledForTesting":              true,
	"app.normandy.enabled":                       false,
	"extensions.update.enabled":                  false,
	"media.gmp-manager.updateEnabled":            false,
	"browser.safebrowsing.update.enabled":        false,
	"browser.newtabpage.enabled":                 false,
	"browser.region.network.url":                 "",
	"datareporting.policy.dataSubmissionEnabled": false,
	"datareporting.healthreport.uploadEnabled":   false,
	"toolkit.telemetry.enabled":                  false,
}

func findFirefox(t *testing.T) string {
	t.Helper()
	return findProgram(t, "Firefox", os.Getenv("BASISLAB_FIREFOX"), "firefox-esr", "firefox")
}

// launchFirefox starts Firefox with a new profile, and returns the port on which it takes commands.
func launchFirefox(t *testing.T) (port string) {
	t.Helper()
	var preferences strings.Builder
	for name, value := range firefoxPreferences {
		fmt.Fprintf(&preferences, "user_pref(%q, %#v);\n", name, value)
	}
	profile := filepath.Dir(writeFile(t, "user.js", preferences.String()))
	args := []string{"--headless", "--marionette", "--no-remote", "--profile", profile}
	process := exec.CommandContext(t.Context(), findFirefox(t), args...)
	process.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	// Its children would go on writing to the profile, so it gets a process group, which ends as a whole.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	eventually(t, "Firefox to start", func() bool {
		written, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		port = strings.TrimSpace(string(written))
		return port != ""
	})
	return port
}

func openFirefox(t *testing.T) *firefox {
	t.Helper()
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+launchFirefox(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	_ = connection.SetDeadline(time.Now().Add(browserLifetime))
	f := &firefox{t: t, connection: connection, answers: bufio.NewReader(connection)}
	f.receive() // its greeting
	f.must("NewSession", object{})
	return f
}

func (f *firefox) receive() []byte {
	f.t.Helper()
	var length int
	if _, err := fmt.Fscanf(f.answers, "%d:", &length); err != nil {
		f.t.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.answers, message); err != nil {
		f.t.Fatal(err)
	}
	return message
}

// try sends a command as [0, ID, name, parameters]. Its answer is [1, ID, error, result].
func (f *firefox) try(name string, parameters object) (value, failure any) {
	f.t.Helper()
	f.commands++
	command, _ := json.Marshal([]any{0, f.commands, "WebDriver:" + name, parameters})
	if _, err := fmt.Fprintf(f.connection, "%d:%s", len(command), command); err != nil {
		f.t.Fatal(err)
	}
	var answer [4]any
	if err := json.Unmarshal(f.receive(), &answer); err != nil {
		f.t.Fatal(err)
	}
	result, _ := answer[3].(object)
	return result["value"], answer[2]
}

func (f *firefox) must(name string, parameters object) any {
	f.t.Helper()
	value, failure := f.try(name, parameters)
	if failure != nil {
		f.t.Fatalf("%s %v: %v", name, parameters, failure)
	}
	return value
}

func (f *firefox) visit(url string) { f.must("Navigate", object{"url": url}) }

// until waits for an expression to be true in a loaded page, across any navigation, and returns its value.
func (f *firefox) until(format string, args ...any) (value any) {
	f.t.Helper()
	expression := fmt.Sprintf(format, args...)
	script := `return document.readyState === "complete" && (` + expression + `) || null`
	eventually(f.t, expression, func() bool {
		value, _ = f.try("ExecuteScript", object{"script": script, "args": []any{}})
		return value != nil
	})
	return value
}

func (f *firefox) wantText(selector, want string) {
	f.t.Helper()
	f.until("document.querySelector(%q)?.textContent.includes(%q)", selector, want)
}

// element waits for an element, and returns WebDriver's reference to it.
func (f *firefox) element(selector string) any {
	f.t.Helper()
	const referenceKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the WebDriver standard
	return f.until("document.querySelector(%q)", selector).(object)[referenceKey]
}

func (f *firefox) click(selector string) {
	f.t.Helper()
	f.must("ElementClick", object{"id": f.element(selector)})
}

// typeInto presses keys in a field, or gives a file input a path.
func (f *firefox) typeInto(selector, text string) {
	f.t.Helper()
	f.must("ElementSendKeys", object{"id": f.element(selector), "text": text})
}
