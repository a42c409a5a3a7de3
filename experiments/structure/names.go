package structure

import (
	"regexp"
	"strings"
)

const labelSuffix = `( ?(id|no|nr|num|number|code|name|label))?$`

var (
	// subjectName is hardly ever anything else.
	subjectName = regexp.MustCompile(`^(subject|subj|sub|patient|pat|participant|person|individual|respondent|volunteer|` +
		`proband|donor|animal|specimen|speaker|id|pid|sid|usubj)` + labelSuffix)
	// unitName may also be a count or a kind, as "school" is years of schooling in many surveys.
	unitName = regexp.MustCompile(`^(mouse|rat|chick|cow|pig|dog|bird|fish|monkey|tree|plant|seed|plot|block|site|child|` +
		`student|pupil|worker|rater|athlete|player|user|customer|school|classroom|clinic|hospital|cent(re|er)|household|` +
		`family|litter|nest|cage|tank|plate|batch|lot|cluster|firm|company|sample|device|machine|engine|unit)` + labelSuffix)
	// identifierName is that of a key to something, which is a group if there are many of it.
	identifierName = regexp.MustCompile(` id$|^group` + labelSuffix)

	// calendarName marks time that never repeats.
	calendarName = regexp.MustCompile(`^(calendar |decimal |fiscal )?(year|yr|date|datetime|timestamp)$`)
	// clockName may also be an ordinary input, such as the time since a dose.
	clockName = regexp.MustCompile(`^(t|time|days?|weeks?|months?|quarter|hours?|minutes?|seconds?|period|step|` +
		`time ?(step|point|index))$`)
	// birthName is a date that describes a row, and does not say when it was measured.
	birthName = regexp.MustCompile(`\b(birth\w*|born|dob)\b`)

	wordBreak = regexp.MustCompile(`([a-z])([A-Z])|[ _.-]+`)
)

// words writes a column's name in small letters, with a space between its words: PatientID becomes "patient id".
func words(name string) string {
	return strings.ToLower(strings.TrimSpace(wordBreak.ReplaceAllString(name, "$1 $2")))
}

// Plural returns what a column of labels names several of, such as "patients" for PatientID, or "" if that is not known.
func Plural(column string) string {
	irregular := map[string]string{
		"subj": "subjects", "sub": "subjects", "sid": "subjects", "usubj": "subjects", "pat": "patients", "id": "", "pid": "",
		"person": "people", "mouse": "mice", "fish": "fish", "child": "children", "family": "families", "batch": "batches",
		"company": "companies",
	}
	for _, name := range []*regexp.Regexp{subjectName, unitName} {
		match := name.FindStringSubmatch(words(column))
		if match == nil {
			continue
		}
		if plural, found := irregular[match[1]]; found {
			return plural
		}
		return match[1] + "s"
	}
	return ""
}
