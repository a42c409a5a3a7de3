package names

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// fileFormat is a kind of file, known by how it starts.
type fileFormat struct {
	start *regexp.Regexp
	// extensions suit it. The first is given to a name that has none of them.
	extensions []string
}

var fileFormats = []fileFormat{
	{start: regexp.MustCompile(`^PK\x03\x04`), extensions: []string{".xlsx", ".xlsm"}},
	{start: regexp.MustCompile(`^PAR1`), extensions: []string{".parquet", ".pq"}},
	// ARFF opens with @relation, perhaps after a byte order mark and comments.
	{start: regexp.MustCompile(`^\x{FEFF}?(\s*%.*)*\s*(?i:@relation)\s`), extensions: []string{".arff"}},
}

const gzipStart = "\x1f\x8b"

// textExtensions suit delimited text, whatever its delimiter.
var textExtensions = []string{".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".asc", ".prn", ".psv", ".log", ".out"}

// FileStartBytes is how much of a file [ForDownload] needs. It reaches past the comments that open an ARFF file.
const FileStartBytes = 64 << 10

// ForDownload returns a name, with an extension that suits the file if it has none that does.
// start is the file's first bytes, and delimiter the name of the one that it was read with, such as comma.
func ForDownload(name, start, delimiter string) string {
	if strings.HasPrefix(start, gzipStart) {
		if strings.EqualFold(path.Ext(name), ".gz") {
			return name
		}
		return ForDownload(name, "", delimiter) + ".gz"
	}
	for _, format := range fileFormats {
		if format.start.MatchString(start) {
			return withExtension(name, format.extensions[0], format.extensions)
		}
	}
	switch delimiter {
	case "comma", "semicolon":
		return withExtension(name, ".csv", textExtensions)
	case "tab":
		return withExtension(name, ".tsv", textExtensions)
	}
	return withExtension(name, ".txt", textExtensions)
}

// withExtension adds an extension, unless the name ends in a suitable one.
func withExtension(name, extension string, suitable []string) string {
	if slices.Contains(suitable, strings.ToLower(path.Ext(name))) {
		return name
	}
	return name + extension
}
