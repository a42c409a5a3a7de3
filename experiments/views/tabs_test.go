package views

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A name becomes part of a path, an anchor and a file's name.
var plainName = regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)

func TestEachTabHasEveryPiece(t *testing.T) {
	names := map[string]bool{}
	chapters := map[int]bool{}
	for _, tab := range Tabs {
		if !plainName.MatchString(tab.Name) || names[tab.Name] {
			t.Errorf("tab %q needs a plain name of its own", tab.Name)
		}
		if tab.Title == "" {
			t.Errorf("tab %q has no title", tab.Name)
		}
		if tab.Chapter < 1 || chapters[tab.Chapter] {
			t.Errorf("tab %q needs a chapter of its own, from 1", tab.Name)
		}
		if !slices.ContainsFunc(tab.Views, func(v View) bool { return !v.SkipZip }) {
			t.Errorf("tab %q has no view for the zip", tab.Name)
		}
		names[tab.Name] = true
		chapters[tab.Chapter] = true
	}
}

func TestEachViewHasEveryPiece(t *testing.T) {
	names := map[string]bool{}
	for _, view := range AllViews() {
		if !plainName.MatchString(view.Name) || names[view.Name] {
			t.Errorf("view %q needs a plain name of its own", view.Name)
		}
		if view.Summary == "" {
			t.Errorf("view %q has no summary for the API", view.Name)
		}
		if view.Numbers.Compute == nil || view.Numbers.Type == nil {
			t.Errorf("view %q has no numbers", view.Name)
		}
		names[view.Name] = true
	}
}

func TestEachTabThatIsDeclaredIsRegistered(t *testing.T) {
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			variable, ok := node.(*ast.ValueSpec)
			if ok && strings.HasSuffix(variable.Names[0].Name, "Tab") {
				declared = append(declared, variable.Names[0].Name)
			}
		}
	}
	if len(declared) != len(Tabs) {
		t.Errorf("the package declares %v, but Tabs lists %d", declared, len(Tabs))
	}
}
