package notation

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ClockUnit is the unit of a time of day or a duration. It is that of dates, and of times in a spreadsheet.
const ClockUnit = "days"

// clockPattern captures the sign, the hours, the minutes, any seconds, and any am or pm.
var clockPattern = regexp.MustCompile(`^(?i)(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(am|pm)?$`)

// LooksLikeClock reports whether a cell has the form that [ParseClock] reads.
func LooksLikeClock(cell string) bool {
	return strings.Contains(cell, ":") && clockPattern.MatchString(cell)
}

// ParseClock reads hours and minutes, with or without seconds, as days. The hours of a duration may pass 24.
func ParseClock(cell string) (days float64, ok bool) {
	const secondsPerHour, secondsPerMinute, noon = 3600, 60, 12
	match := clockPattern.FindStringSubmatch(cell)
	if match == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(match[2])
	minutes, _ := strconv.Atoi(match[3])
	seconds, _ := strconv.ParseFloat(strings.Replace(match[4], ",", ".", 1), 64) // 0 without them
	halfOfDay := strings.ToLower(match[5])
	switch {
	case halfOfDay != "" && hours > noon:
		return 0, false
	case halfOfDay == "am":
		hours %= noon
	case halfOfDay == "pm":
		hours = hours%noon + noon
	}
	days = (float64(secondsPerHour*hours+secondsPerMinute*minutes) + seconds) / SecondsPerDay
	if match[1] == "-" {
		days = -days
	}
	return days, true
}

// FormatClock writes a time of day or a duration as [ParseClock] reads it.
func FormatClock(d time.Duration) string {
	sign := ""
	if d < 0 {
		sign = "-"
		d = -d
	}
	minutesAndSeconds := time.Time{}.Add(d % time.Hour).Format("04:05.999999999")
	return fmt.Sprintf("%s%02d:%s", sign, d/time.Hour, minutesAndSeconds)
}
