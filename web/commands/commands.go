// Package commands writes the shell commands that repeat a run, for a user to copy.
package commands

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/models/table"
	"basislab/web/ui"
)

// Fit is the command line that fits a run's model again, from the table in a file.
func Fit(run *lab.Run, file string) string {
	if strings.HasPrefix(file, "-") { // It would be taken for a flag.
		file = "./" + file
	}
	line := commandLine{"basislab", "fit", quote(file)}
	line.addSpec(run.SpecAsFitted())
	line.addReading(run.Reading)
	line.addFlag("out", "model.json")
	return strings.Join(line, " ")
}

// Repeat is the command line that repeats a run from its zip. The file is empty for a run that has no table.
func Repeat(file string) string {
	const command = "basislab repeat run.zip"
	if file == "" {
		return command
	}
	return command + " " + quote(file)
}

// Curl is the request that repeats a run on the server at an origin.
func Curl(run *lab.Run, origin string) string {
	const headers = `-H "Authorization: Bearer $KEY" -H 'Content-Type: application/json'`
	path, body := requestFor(run)
	return fmt.Sprintf("curl %s %s \\\n  -d %s", quote(origin+"/api/v1"+path), headers, quote(body))
}

// requestFor submits a run's spec again. A run that was not fitted from a spec here can only be refitted.
func requestFor(run *lab.Run) (path, body string) {
	if run.Adopted {
		return "/runs/" + run.ID + "/refits", "{}"
	}
	type submission struct {
		DatasetID string `json:"dataset_id"`
		experiments.Spec
	}
	encoded, _ := json.Marshal(submission{DatasetID: run.DatasetID, Spec: run.SpecAsFitted()}) // A stored spec always encodes.
	return "/runs", string(encoded)
}

// commandLine is the words of a command, each quoted for a shell.
type commandLine []string

// addFlag adds nothing for an empty value.
func (c *commandLine) addFlag(name string, value any) {
	text := fmt.Sprint(value)
	switch {
	case text == "":
	case strings.HasPrefix(text, "-"): // On its own, -999 would be taken for a flag.
		*c = append(*c, "--"+name+"="+quote(text))
	default:
		*c = append(*c, "--"+name, quote(text))
	}
}

func (c *commandLine) addSpec(spec experiments.Spec) {
	c.addFlag("target", spec.Target)
	c.addFlag("model", spec.Model)
	for name, value := range ui.ByKey(spec.Settings) {
		c.addFlag("set", fmt.Sprintf("%s=%v", name, value))
	}
	c.addFlag("seed", spec.Seed)
	c.addFlag("split-column", spec.SplitColumn)
	if spec.Holdout != nil {
		c.addFlag("holdout", *spec.Holdout)
	}
	if spec.Folds > 0 {
		c.addFlag("folds", spec.Folds)
		c.addFlag("fold", spec.Fold)
	}
	c.addFlag("group", spec.Group)
	c.addFlag("time", spec.Time)
	c.addFlag("split-by", spec.SplitBy)
	c.addFlag("link", spec.Link)
	for name, columnType := range ui.ByKey(spec.Columns) {
		c.addFlag("column", name+"="+string(columnType))
	}
}

func (c *commandLine) addReading(reading table.Options) {
	c.addFlag("delimiter", reading.Delimiter)
	c.addFlag("decimal", reading.Decimal)
	c.addFlag("header", ui.BlankIfZero(reading.Header))
	c.addFlag("date-order", reading.DateOrder)
	c.addFlag("encoding", reading.Encoding)
	c.addFlag("sheet", reading.Sheet)
	c.addFlag("skip", reading.Skip)
	for _, mark := range reading.Missing {
		c.addFlag("missing", mark)
	}
	for _, value := range reading.NotMissing {
		c.addFlag("not-missing", value)
	}
}

var plainWord = regexp.MustCompile(`^[\w./=:,+-]+$`)

// quote makes text one word for a POSIX shell.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
