package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	tables, err := r.findTables(c, reproduction)
	if err != nil {
		return err
	}
	plan, err := reproduction.Plan(tables, r.Quick)
	if err != nil {
		return fmt.Errorf("%w; put it under that name in a folder, and give --data", err)
	}
	restore := relaxCollector()
	defer restore()
	report, err := reproduction.Run(c.ctx, plan, r.threads(), c.countFits())
	if err != nil {
		return err
	}
	switch {
	case r.CSV:
		_, err := c.out.Write(report.CSV())
		return err
	case r.LaTeX:
		_, err := c.out.Write(report.LaTeX())
		return err
	}
	caption := strings.TrimSpace(reproduction.Measure + " " + report.DescribeRepeats())
	return c.result(r.JSON, report, caption+"\n\n"+report.Text())
}

// countFits reports the progress of many fits, which may end on several threads at once.
func (c console) countFits() func(done, all int) {
	var mutex sync.Mutex
	progress := c.progress()
	return func(done, all int) {
		mutex.Lock()
		defer mutex.Unlock()
		progress(fit.Progress{Stage: fmt.Sprint(all, " fits"), Fraction: float64(done) / float64(all)})
	}
}

// findTables reads those of a reproduction's outside tables that --data holds.
func (r *reproduceCommand) findTables(c console, reproduction *papers.Reproduction) (papers.Tables, error) {
	tables := papers.Tables{}
	if r.Data == "" {
		return tables, nil
	}
	for _, source := range reproduction.Sources {
		if err := c.findTable(tables, source, r.Data); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// findTable takes the first file in or below a folder whose path suggests the table, and which has its shape.
// If there are such files and none has, it says what is wrong with the largest.
func (c console) findTable(tables papers.Tables, source *papers.Source, folder string) error {
	if _, err := os.Stat(folder); err != nil {
		return err
	}
	var fault error
	var largest int64
	for _, path := range candidatePaths(source, folder) {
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
			fault = fmt.Errorf("%s: %w", path, err)
			largest = info.Size()
		}
	}
	return fault
}

// candidatePaths lists the paths in a folder, and then those one level down, that suggest a source's table.
func candidatePaths(source *papers.Source, folder string) []string {
	var paths []string
	for _, pattern := range []string{"*", "*/*"} {
		found, _ := fs.Glob(os.DirFS(folder), pattern) // The patterns are valid.
		for _, path := range found {
			if source.Suits(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
