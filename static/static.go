// Package static embeds the styles, the scripts and the vendored libraries.
//
// The scripts are ES modules, with no build step. They draw and handle the pointer; the mathematics is Go's.
//
//   - js/figures.js draws the figures of a page, and js/plots has a module for each kind of plot.
//   - js/forms.js is on every page, and imports what forms need beyond htmx.
//   - js/live.js follows work on the server.
//   - js/explorer.js and js/playground.js each run one page.
//   - js/types.js describes the JSON that the server sends.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
)

//go:embed css js/*.js js/plots vendor icon.svg
var files embed.FS

// What a page loads.
var (
	Styles = []string{
		"css/base.css",
		"css/home.css",
		"css/datacheck.css",
		"css/progress.css",
		"css/workspace.css",
		"css/share.css",
		"css/reference.css",
		"css/result.css",
		"css/classes.css",
		"css/audit.css",
		"css/explorer.css",
		"css/compare.css",
		"css/papers.css",
	}
	PlotLibraries = []string{"vendor/d3.min.js", "vendor/plot.min.js"}
)

const (
	// PlotEntry is the module that draws a page's plots.
	PlotEntry = "js/figures.js"
	// Pattern is the route of [Serve].
	Pattern = "/static/{version}/*"
)

// contents holds every embedded file by its path.
var contents = sync.OnceValue(func() map[string][]byte {
	all := map[string][]byte{}
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			all[name], _ = files.ReadFile(name)
		}
		return nil
	})
	return all
})

// versionBytes is how much of a checksum makes a version. It need only tell one build's files from another's.
const versionBytes = 5

// version changes with any file, so that browsers may keep each for ever.
var version = sync.OnceValue(func() string {
	all, _ := json.Marshal(contents()) // JSON has a map's keys in order.
	sum := sha256.Sum256(all)
	return hex.EncodeToString(sum[:versionBytes])
})

// URL returns the address of a file.
func URL(name string) string { return "/static/" + version() + "/" + name }

// Serve serves the files.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("*")
	if contents()[name] == nil {
		http.NotFound(w, r)
		return
	}
	if r.PathValue("version") == version() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name) //nolint:gosec // one of the embedded names
}

var (
	relativeImport = regexp.MustCompile(`from "\.[./\w]*/([\w-]+\.js)"`)
	fontURL        = regexp.MustCompile(`\.\./vendor/\w+\.woff2`)
)

const scriptType = "text/javascript;charset=utf-8"

func dataURL(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// withInlineFonts returns a style sheet that holds its fonts.
func withInlineFonts(name string) string {
	return fontURL.ReplaceAllStringFunc(string(contents()[name]), func(url string) string {
		font := contents()[path.Join(path.Dir(name), url)]
		return dataURL("font/woff2", font)
	})
}

// importMap returns an import map that holds every module. Modules in a saved page have no folders, so they import
// one another by their base names, which must all differ.
func importMap() []byte {
	modules := map[string]string{}
	for name, content := range contents() {
		if strings.HasPrefix(name, "js/") {
			source := relativeImport.ReplaceAll(content, []byte(`from "$1"`))
			modules[path.Base(name)] = dataURL(scriptType, source)
		}
	}
	encoded, _ := json.Marshal(map[string]any{"imports": modules}) // A map of strings cannot fail.
	return encoded
}

// Inline is HTML that holds all that the plots need, for a page saved as one file.
var Inline = sync.OnceValue(func() string {
	var html strings.Builder
	for _, name := range Styles {
		fmt.Fprintf(&html, "<style>%s</style>", withInlineFonts(name))
	}
	fmt.Fprintf(&html, `<script type="importmap">%s</script>`, importMap())
	for _, name := range PlotLibraries {
		fmt.Fprintf(&html, `<script src="%s"></script>`, dataURL(scriptType, contents()[name]))
	}
	fmt.Fprintf(&html, `<script type="module">import %q;</script>`, path.Base(PlotEntry))
	return html.String()
})
