package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"basislab/experiments/papers"
	"basislab/models/fit"
	"basislab/models/table"
)

type reproduceCommand struct {
	Name  string `arg:"" help:"One of ${reproductions}."`
	Data  string `placeholder:"DIR" help:"A folder with the outside tables, as they are published."`
	Quick bool   `help:"Fewer repeats, and not the largest tables."`
	JSON  bool   `xor:"format" help:"Print the report as JSON."`
	CSV   bool   `xor:"format" help:"Print the cells as CSV."`
	LaTeX bool   `xor:"format" name:"latex" help:"Print the table as LaTeX."`
	threadsFlag
}

func reproductionNames() string {
	var names []string
	for _, r := range papers.All {
		names = append(names, r.Name)
	}
	return strings.Join(names, ", ")
}

func (r *reproduceCommand) Run(c console) error {
	reproduction, err := papers.Find(r.Name)
	if err != nil {
		return err
	}
	tables := papers.Tables{}
	for i := 0; i < len(reproduction.Sources) && r.Data != "" && err == nil; i++ {
		err = c.findTable(tables, reproduction.Sources[i], r.Data)
	}
	if err != nil {
		return err
	}
	plan, err := reproduction.Plan(tables, r.Quick)
	if err != nil {
		return fmt.Errorf("%w; put it under that name in a folder, and give --data", err)
	}
	defer relaxCollector()()
	var mutex sync.Mutex
	progress := c.progress()
	report, err := reproduction.Run(c.ctx, plan, r.threads(), func(done, all int) {
		mutex.Lock()
		defer mutex.Unlock()
		progress(fit.Progress{Stage: fmt.Sprint(all, " fits"), Fraction: float64(done) / float64(all)})
	})
	switch {
	case err != nil:
	case r.CSV:
		_, err = c.out.Write(report.CSV())
	case r.LaTeX:
		_, err = c.out.Write(report.LaTeX())
	default:
		caption := strings.TrimSpace(reproduction.Measure + " " + report.DescribeRepeats())
		err = c.result(r.JSON, report, caption+"\n\n"+report.Text())
	}
	return err
}

// findTable takes the first file in or below a folder whose path suggests the table, and which has its shape.
// If there are such files and none has, it says what is wrong with the largest.
func (c console) findTable(tables papers.Tables, source *papers.Source, folder string) error {
	if _, err := os.Stat(folder); err != nil {
		return err
	}
	var paths []string
	for _, pattern := range []string{"*", "*/*"} {
		found, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are valid
		paths = append(paths, slices.DeleteFunc(found, func(path string) bool { return !source.Suits(path) })...)
	}
	var fault error
	var largest int64
	for _, path := range paths {
		info, err := os.Stat(filepath.Join(folder, path))
		if err != nil || info.IsDir() {
			continue
		}
		t, err := c.readTable(filepath.Join(folder, path), table.Reader{})
		if err == nil {
			err = tables.Add(source, path, t)
		}
		if err == nil {
			return nil
		}
		if info.Size() >= largest {
			fault, largest = fmt.Errorf("%s: %w", path, err), info.Size()
		}
	}
	return fault
}
