package web

import "strings"

// agentMark is a part of a User-Agent header, with what it stands for.
type agentMark struct{ part, name string }

// The first match counts, since Edge also claims to be Chrome, Chrome to be Safari, and Android to be Linux.
var (
	browserMarks = []agentMark{
		{part: "Firefox/", name: "Firefox"},
		{part: "FxiOS/", name: "Firefox"},
		{part: "Edg", name: "Edge"},
		{part: "OPR/", name: "Opera"},
		{part: "Chrome/", name: "Chrome"},
		{part: "CriOS/", name: "Chrome"},
		{part: "Safari/", name: "Safari"},
	}
	systemMarks = []agentMark{
		{part: "Android", name: "Android"},
		{part: "iPhone", name: "iOS"},
		{part: "iPad", name: "iOS"},
		{part: "Windows", name: "Windows"},
		{part: "Macintosh", name: "macOS"},
		{part: "CrOS", name: "ChromeOS"},
		{part: "Linux", name: "Linux"},
	}
)

// browserName gives "Firefox on Linux", or as much of that as is known. Nothing else of the header is stored.
func browserName(userAgent string) string {
	var names []string
	if browser, found := firstMatch(browserMarks, userAgent); found {
		names = append(names, browser)
	}
	if system, found := firstMatch(systemMarks, userAgent); found {
		names = append(names, system)
	}
	return strings.Join(names, " on ")
}

func firstMatch(marks []agentMark, userAgent string) (name string, found bool) {
	for _, mark := range marks {
		if strings.Contains(userAgent, mark.part) {
			return mark.name, true
		}
	}
	return "", false
}
