package lab

import (
	"context"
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
	{regexp.MustCompile(`^PK\x03\x04`), []string{".xlsx", ".xlsm"}},
	{regexp.MustCompile(`^PAR1`), []string{".parquet", ".pq"}},
	{regexp.MustCompile(`^\x{FEFF}?(\s*%.*)*\s*(?i:@relation)\s`), []string{".arff"}},
}

const gzipStart = "\x1f\x8b"

// textExtensions suit delimited text, whatever its delimiter.
var textExtensions = []string{".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".asc", ".prn", ".psv", ".log", ".out"}

// fileStartBytes reaches past the comments that open an ARFF file.
const fileStartBytes = 64 << 10

// DatasetFile returns a dataset's file as it was uploaded, and a name for it.
func (l *Lab) DatasetFile(ctx context.Context, w Workspace, id string) (name string, file []byte, err error) {
	if name, err = l.DatasetFileName(ctx, w, id); err != nil {
		return "", nil, err
	}
	file, err = l.file(ctx, w, id)
	return name, file, err
}

// DatasetFileName returns a dataset's name, with an extension that suits its file if it has none that does.
func (l *Lab) DatasetFileName(ctx context.Context, w Workspace, id string) (string, error) {
	d, err := l.store.Dataset(ctx, w, id)
	if err != nil {
		return "", err
	}
	start, err := l.store.DatasetFileStart(ctx, w, id, fileStartBytes)
	if err != nil {
		return "", err
	}
	return fileName(d.Name, string(start), d.Profile.ReadAs.Delimiter), nil
}

func fileName(name, start, delimiter string) string {
	if strings.HasPrefix(start, gzipStart) {
		if strings.EqualFold(path.Ext(name), ".gz") {
			return name
		}
		return fileName(name, "", delimiter) + ".gz"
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
