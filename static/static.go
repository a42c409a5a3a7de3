// Package static embeds the styles, the scripts and the vendored libraries.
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
	Styles        = []string{"css/base.css", "css/pages.css", "css/result.css", "css/explorer.css", "css/compare.css", "css/papers.css"}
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
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) (err error) { // embedded files cannot fail
		if !entry.IsDir() {
			all[name], err = files.ReadFile(name)
		}
		return err
	})
	return all
})

// version changes with any file, so that browsers may keep each for ever.
var version = sync.OnceValue(func() string {
	all, _ := json.Marshal(contents()) // in key order
	sum := sha256.Sum256(all)
	return hex.EncodeToString(sum[:5])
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

// Inline is HTML that holds all that the plots need, for a page saved as one
// file. Modules there have no folders, so an import map finds them by name.
var Inline = sync.OnceValue(func() string {
	dataURL := func(mime string, content []byte) string {
		return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
	}
	var html strings.Builder
	const script = "text/javascript;charset=utf-8"
	for _, name := range Styles {
		fmt.Fprintf(&html, "<style>%s</style>", fontURL.ReplaceAllStringFunc(string(contents()[name]), func(url string) string {
			return dataURL("font/woff2", contents()[path.Join("css", url)])
		}))
	}
	modules := map[string]string{}
	for name, content := range contents() {
		if strings.HasPrefix(name, "js/") {
			modules[path.Base(name)] = dataURL(script, relativeImport.ReplaceAll(content, []byte(`from "$1"`)))
		}
	}
	importMap, _ := json.Marshal(map[string]any{"imports": modules})
	fmt.Fprintf(&html, `<script type="importmap">%s</script>`, importMap)
	for _, name := range PlotLibraries {
		fmt.Fprintf(&html, `<script src="%s"></script>`, dataURL(script, contents()[name]))
	}
	fmt.Fprintf(&html, `<script type="module">import %q;</script>`, path.Base(PlotEntry))
	return html.String()
})
