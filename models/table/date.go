package table

import (
	"regexp"
	"strings"
	"time"
)

const secondsPerDay = 86400

var (
	dateStart = regexp.MustCompile(`^(\d{4}[-/.]\d\d?([-/.]\d|$)|\d\d?[-/.]\d\d?[-/.]\d\d|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4})`)

	clearLayouts = withTimes("2006-1-2", "2006/1/2", "2006.1.2", "2006-01", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006")
	orderLayouts = map[string][]string{
		"day-first":   withTimes("2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06"),
		"month-first": withTimes("1/2/2006", "1-2-2006", "1/2/06"),
	}
)

func withTimes(dates ...string) (layouts []string) {
	for _, clock := range []string{"", " 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04", "T15:04", " 15:04:05Z07:00",
		" 15:04:05Z07", " 15:04:05Z0700", " 3:04:05 PM", " 3:04 PM"} {
		for _, date := range dates {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

// dateParser reads dates as days since 1970. A time without a zone is UTC.
type dateParser struct {
	order string
	last  string // the layout that worked last, as it will for the next row
}

func (p *dateParser) parse(cell string) (days float64, ok bool) {
	cell = strings.TrimSuffix(cell, " UTC")
	try := func(layout string) bool {
		t, err := time.Parse(layout, cell)
		if err == nil {
			p.last, days = layout, (float64(t.Unix())+float64(t.Nanosecond())/1e9)/secondsPerDay
		}
		return err == nil
	}
	if p.last != "" && try(p.last) {
		return days, true
	}
	if !dateStart.MatchString(cell) {
		return 0, false
	}
	for _, layouts := range [][]string{clearLayouts, orderLayouts[p.order]} {
		for _, layout := range layouts {
			if try(layout) {
				return days, true
			}
		}
	}
	return 0, false
}

func (p *dateParser) reads(cell string) bool {
	_, ok := p.parse(cell)
	return ok
}

func isDate(cell string) bool {
	return (&dateParser{order: "day-first"}).reads(cell) || (&dateParser{order: "month-first"}).reads(cell)
}

// startsWithDayOrMonth reports whether a date starts with one or two digits, so that their meaning may be in doubt.
func startsWithDayOrMonth(cell string) bool {
	return strings.ContainsAny(cell[:min(len(cell), 3)], "-/.")
}

// FormatDate writes days since 1970 as a date, with the time if there is one.
func FormatDate(days float64) string {
	return formatTime(time.UnixMilli(int64(days * secondsPerDay * 1000)).Round(time.Second))
}

func formatTime(t time.Time) string {
	return strings.TrimSuffix(t.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
}
