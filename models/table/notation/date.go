package notation

import (
	"regexp"
	"strings"
	"time"
)

// The orders of day and month, as settings and model files name them.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"
)

// SecondsPerDay converts times to days, in which all dates are counted.
const SecondsPerDay = 86400

// dateStart spares other text the hundreds of layouts.
var dateStart = regexp.MustCompile(`^(` +
	`\d{4}[-/.]\d\d?([-/.]\d|$)|` + // 2024-02-01 or 2024-02
	`\d\d?[-/.]\d\d?[-/.]\d\d|` + // 01/02/24
	`\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|` + // 1 Feb 2024
	`[A-Za-z]{3,9} \d\d?,? \d{4})`) // Feb 1, 2024

var (
	// clearLayouts leave no doubt about the order of day and month.
	clearLayouts = withTimes("2006-1-2", "2006/1/2", "2006.1.2", "2006-01", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006")
	layoutsByOrder = map[string][]string{
		DayFirst:   withTimes("2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06"),
		MonthFirst: withTimes("1/2/2006", "1-2-2006", "1/2/06"),
	}
)

// withTimes returns each layout of a date alone, and followed by each layout of a time.
func withTimes(dates ...string) []string {
	times := []string{
		"", " 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04", "T15:04",
		" 15:04:05Z07:00", " 15:04:05Z07", " 15:04:05Z0700", " 3:04:05 PM", " 3:04 PM",
	}
	var layouts []string
	for _, clock := range times {
		for _, date := range dates {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

// DateParser reads the dates of one column. A time without a zone is in UTC.
type DateParser struct {
	// Order is [DayFirst] or [MonthFirst].
	Order string
	// lastLayout is the one that worked last, as it will for the next row.
	lastLayout string
}

// Parse reads a date as days since 1970.
func (p *DateParser) Parse(cell string) (days float64, ok bool) {
	cell = strings.TrimSuffix(cell, " UTC")
	if p.lastLayout != "" {
		if days, ok := parseDate(p.lastLayout, cell); ok {
			return days, true
		}
	}
	if !dateStart.MatchString(cell) {
		return 0, false
	}
	for _, layouts := range [][]string{clearLayouts, layoutsByOrder[p.Order]} {
		for _, layout := range layouts {
			if days, ok := parseDate(layout, cell); ok {
				p.lastLayout = layout
				return days, true
			}
		}
	}
	return 0, false
}

func parseDate(layout, cell string) (days float64, ok bool) {
	t, err := time.Parse(layout, cell)
	if err != nil {
		return 0, false
	}
	seconds := float64(t.Unix()) + float64(t.Nanosecond())/float64(time.Second)
	return seconds / SecondsPerDay, true
}

// Reads reports whether a cell is a date in the parser's order.
func (p *DateParser) Reads(cell string) bool {
	_, ok := p.Parse(cell)
	return ok
}

// IsDate reports whether a cell is a date in either order.
func IsDate(cell string) bool {
	dayFirst := DateParser{Order: DayFirst}
	monthFirst := DateParser{Order: MonthFirst}
	return dayFirst.Reads(cell) || monthFirst.Reads(cell)
}

// StartsWithDayOrMonth reports whether a date starts with one or two digits, so that their meaning may be in doubt.
func StartsWithDayOrMonth(cell string) bool {
	start := cell[:min(len(cell), len("01/"))]
	return strings.ContainsAny(start, "-/.")
}

// FormatDate writes days since 1970 as a date, with the time to the nearest second if there is one.
func FormatDate(days float64) string {
	milliseconds := int64(days * SecondsPerDay * 1000)
	return FormatTime(time.UnixMilli(milliseconds).Round(time.Second))
}

// FormatTime writes a moment in UTC as a [DateParser] reads it. Midnight is written as the date alone.
func FormatTime(t time.Time) string {
	return strings.TrimSuffix(t.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
}
