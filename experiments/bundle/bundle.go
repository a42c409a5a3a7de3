// Package bundle packs a run as a zip, from which it can be repeated.
package bundle

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"time"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models/importer"
	"basislab/models/table"
)

// format is the version of run.json.
const format = 1

// maxDescribedUnits bounds the cards of a model that has a unit for each row.
const maxDescribedUnits = 240

// Record is what decides a run's model. The table itself is not in the bundle.
type Record struct {
	Format int `json:"format"`
	experiments.Job
	Reading table.Options `json:"reading"`
	// DataName and DataSHA256 are empty for a run that had no table.
	DataName   string                 `json:"data_name,omitempty"`
	DataSHA256 string                 `json:"data_sha256,omitempty"`
	Provenance experiments.Provenance `json:"provenance"`
}

// Checksum returns a file's SHA-256.
func Checksum(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:])
}

// Pack returns the zip: the record, the model file, the metrics and each plot's numbers.
func Pack(record Record, model []byte, result *views.Source) ([]byte, error) {
	slice, err := result.Slice(views.Cut{})
	if err != nil {
		return nil, err
	}
	record.Format = format
	documents := map[string]any{
		"run.json": record, "metrics.json": result.Summary, "plots/fit.json": result.Fit(), "plots/regions.json": result.Regions(), "plots/slice.json": slice,
	}
	for page := 0; page*views.CardsPerPage < min(result.Summary.Units, maxDescribedUnits); page++ {
		if documents["plots/units-"+strconv.Itoa(page+1)+".json"] = result.Units(page); result.HasSigmoids() {
			documents["plots/audit-"+strconv.Itoa(page+1)+".json"] = result.Audit(page)
		}
	}
	files := map[string][]byte{"model.json": model}
	if record.Source != nil {
		files["source.json"] = record.Source
	}
	for name, document := range documents {
		if files[name], err = json.MarshalIndent(document, "", " "); err != nil {
			return nil, err
		}
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}

// Unpack returns a bundle's record and its model file.
func Unpack(file []byte) (record Record, model []byte, err error) {
	notBundle := message.Errorf("this is not a run's zip from Basis Lab, or it is damaged")
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return record, nil, notBundle
	}
	if json.Unmarshal(read(archive, "run.json"), &record) != nil || record.Format < 1 {
		return record, nil, notBundle
	}
	if record.Format > format {
		return record, nil, message.Errorf("the zip has format %d and this program reads up to %d; upgrade Basis Lab", record.Format, format)
	}
	record.Source = read(archive, "source.json")
	return record, read(archive, "model.json"), nil
}

// read returns nil for a file that is absent or damaged.
func read(archive fs.FS, name string) []byte {
	file, err := archive.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, importer.MaxNetworkBytes))
	if err != nil {
		return nil
	}
	return content
}
