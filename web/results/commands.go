package results

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/web/ui"
)

// rowsWarning returns the warning for a file that holds rows, and nothing for one that does not.
func rowsWarning(holdsRows bool, warning string) string {
	if !holdsRows {
		return ""
	}
	return warning
}

var plainWord = regexp.MustCompile(`^[\w./=:,+-]+$`)

// shellWord quotes text for a POSIX shell.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// fitCommand is the command line that repeats a fit.
func fitCommand(run *lab.Run, file string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	words, spec, reading := []string{"basislab fit", shellWord(file)}, run.Spec, run.Reading
	flag := func(name string, value any) {
		text := fmt.Sprint(value)
		if strings.HasPrefix(text, "-") { // on its own, -999 would be taken for a flag
			words = append(words, "--"+name+"="+shellWord(text))
		} else if text != "" {
			words = append(words, "--"+name, shellWord(text))
		}
	}
	flag("target", spec.Target)
	flag("model", spec.Model)
	for _, name := range slices.Sorted(maps.Keys(spec.Settings)) {
		flag("set", fmt.Sprint(name, "=", spec.Settings[name]))
	}
	flag("seed", spec.Seed)
	flag("split-column", spec.SplitColumn)
	if spec.Holdout != nil {
		flag("holdout", *spec.Holdout)
	}
	if spec.Folds > 0 {
		flag("folds", spec.Folds)
		flag("fold", spec.Fold)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Columns)) {
		flag("column", name+"="+string(spec.Columns[name]))
	}
	flag("delimiter", reading.Delimiter)
	flag("decimal", reading.Decimal)
	flag("header", ui.BlankIfZero(reading.Header))
	flag("date-order", reading.DateOrder)
	flag("encoding", reading.Encoding)
	flag("sheet", reading.Sheet)
	flag("skip", reading.Skip)
	for _, mark := range reading.Missing {
		flag("missing", mark)
	}
	for _, value := range reading.NotMissing {
		flag("not-missing", value)
	}
	return strings.Join(append(words, "--out model.json"), " ")
}

// apiCall is the request that repeats a run.
func apiCall(origin string, run *lab.Run) string {
	path, body := "/runs/"+run.ID+"/refits", []byte("{}")
	if !run.Adopted {
		path = "/runs"
		body, _ = json.Marshal(struct { // a stored spec always encodes
			DatasetID string `json:"dataset_id"`
			experiments.Spec
		}{run.DatasetID, run.Spec})
	}
	return fmt.Sprintf("curl %s -H \"Authorization: Bearer $KEY\" -H 'Content-Type: application/json' \\\n  -d %s", shellWord(origin+"/api/v1"+path), shellWord(string(body)))
}
