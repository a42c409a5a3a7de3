package names

import "testing"

func TestADownloadsNameEndsInAnExtensionThatSuitsItsFile(t *testing.T) {
	for _, c := range []struct{ name, start, delimiter, want string }{
		{"Trial", "a,b", "comma", "Trial.csv"},
		{"Trial v1.2", "a\tb", "tab", "Trial v1.2.tsv"},
		{"Trial", "a b", "space", "Trial.txt"},
		{"wine.data", "1,2", "comma", "wine.data"},
		{"WINE.CSV", "1,2", "comma", "WINE.CSV"},
		{"Trial", "PK\x03\x04", "", "Trial.xlsx"},
		{"Trial.csv", "PAR1", "", "Trial.csv.parquet"},
		{"Trial", "% a comment\n\n@RELATION iris\n", "", "Trial.arff"},
		{"Trial", gzipStart, "comma", "Trial.csv.gz"},
		{"iris.arff.gz", gzipStart, "", "iris.arff.gz"},
	} {
		got := ForDownload(c.name, c.start, c.delimiter)
		if got != c.want {
			t.Errorf("%q, starting with %q, is named %q, want %q", c.name, c.start, got, c.want)
		}
	}
}
