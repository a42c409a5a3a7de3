package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// These tests hold the rules of plain code that golangci-lint has no linter for.

const (
	longestTemplateLine = 130 // as for Go, in .golangci.yml
	tabWidth            = 4
	mostFilesInAPackage = 22
)

// sourceFiles lists the files with an extension that are written by hand.
func sourceFiles(t *testing.T, extension string) []string {
	t.Helper()
	skipped := []string{"node_modules", "testdata", ".tools", ".git"}
	var paths []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains(skipped, entry.Name()) {
			return filepath.SkipDir
		}
		if filepath.Ext(path) == extension && !strings.HasPrefix(contentOf(t, path), "// Code generated") {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// isErrorOrLookup reports whether a statement may stand in an if header:
// `err := f()`, `_, err = f()` or `value, ok := m[key]`.
func isErrorOrLookup(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Rhs) != 1 {
		return false
	}
	last, ok := assignment.Lhs[len(assignment.Lhs)-1].(*ast.Ident)
	if !ok {
		return false
	}
	if last.Name == "err" || strings.HasSuffix(last.Name, "Err") {
		return true
	}
	return len(assignment.Lhs) >= 2 && assignment.Tok == token.DEFINE && (last.Name == "ok" || last.Name == "found")
}

// doesWork reports whether an expression builds a value or calls a function other than len.
func doesWork(expression ast.Expr) bool {
	works := false
	ast.Inspect(expression, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CompositeLit, *ast.FuncLit:
			works = true
		case *ast.CallExpr:
			name, ok := node.Fun.(*ast.Ident)
			works = works || !ok || name.Name != "len"
		}
		return !works
	})
	return works
}

// faultOf says which rule a node breaks, or returns "".
func faultOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.IfStmt:
		if node.Init != nil && !isErrorOrLookup(node.Init) {
			return "an if header holds an error (err) or a lookup (ok, found), and nothing else"
		}
	case *ast.RangeStmt:
		if node.Tok == token.ASSIGN {
			return "a range clause declares its variables; it does not assign to others"
		}
	case *ast.IndexExpr:
		if _, ok := node.X.(*ast.CompositeLit); ok {
			return "a literal is indexed where an if or a named table would do"
		}
	case *ast.SliceExpr:
		if _, ok := node.X.(*ast.CompositeLit); ok {
			return "a literal is sliced where named cases would do"
		}
	case *ast.AssignStmt:
		if len(node.Rhs) > 1 && slices.ContainsFunc(node.Rhs, doesWork) {
			return "several values are made in one assignment"
		}
	}
	return ""
}

func faultsIn(t *testing.T, path, source string) []string {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var faults []string
	for node := range ast.Preorder(file) {
		fault := faultOf(node)
		if fault != "" {
			faults = append(faults, fmt.Sprintf("%s: %s", positions.Position(node.Pos()), fault))
		}
	}
	return faults
}

func TestEachStatementHasOneEffect(t *testing.T) {
	for _, path := range sourceFiles(t, ".go") {
		for _, fault := range faultsIn(t, path, contentOf(t, path)) {
			t.Error(fault)
		}
	}
}

func TestTheRulesTellPlainFromDense(t *testing.T) {
	faults := map[string]int{
		"if err := f(); err != nil {}":    0,
		"if v, ok := m[k]; ok {}":         0,
		"a, b = b, a":                     0,
		"rows, columns := len(x), 2":      0,
		"if idle++; idle > 3 {}":          1,
		"if n := f(); n > 3 {}":           1,
		"for _, *l = range opening {}":    1,
		"x := map[bool]int{true: 1}[yes]": 1,
		"x := []int{0, 1, 2}[:n]":         1,
		"a, b := f(), g()":                1,
	}
	for statement, want := range faults {
		got := faultsIn(t, "example.go", "package p\nfunc _() {\n"+statement+"\n}")
		if len(got) != want {
			t.Errorf("%s has %d faults, want %d: %v", statement, len(got), want, got)
		}
	}
}

func TestTemplateLinesAreShort(t *testing.T) {
	for _, path := range sourceFiles(t, ".templ") {
		for i, line := range strings.Split(contentOf(t, path), "\n") {
			width := utf8.RuneCountInString(strings.ReplaceAll(line, "\t", strings.Repeat(" ", tabWidth)))
			if width > longestTemplateLine {
				t.Errorf("%s:%d: the line has %d characters, and the limit is %d", path, i+1, width, longestTemplateLine)
			}
		}
	}
}

func TestPackagesAreSmall(t *testing.T) {
	files := map[string]int{}
	for _, path := range slices.Concat(sourceFiles(t, ".go"), sourceFiles(t, ".templ")) {
		if !strings.HasSuffix(path, "_test.go") {
			files[filepath.Dir(path)]++
		}
	}
	for folder, count := range files {
		if count > mostFilesInAPackage {
			t.Errorf("%s/: it has %d source files, and the limit is %d; split it by job", folder, count, mostFilesInAPackage)
		}
	}
}
