package web

import "testing"

func TestBrowserNameTakesTheFirstMatch(t *testing.T) {
	names := map[string]string{
		"Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/140.0":       "Firefox on Linux",
		"Mozilla/5.0 (Windows NT 10.0) Chrome/140.0 Safari/537.36 Edg/140.0": "Edge on Windows",
		"Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36":  "Chrome on Android",
		"Mozilla/5.0 (Macintosh)": "macOS",
		"curl/8.0":                "",
	}
	for userAgent, want := range names {
		got := browserName(userAgent)
		if got != want {
			t.Errorf("%s gave %q, want %q", userAgent, got, want)
		}
	}
}
