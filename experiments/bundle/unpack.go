package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"

	"basislab/internal/message"
	"basislab/models/importer"
)

var errNotBundle = message.Errorf("this is not a run's zip from Basis Lab, or it is damaged")

// Unpack returns a bundle's record and its model file.
func Unpack(file []byte) (record Record, model []byte, err error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return record, nil, errNotBundle
	}
	err = json.Unmarshal(read(archive, recordFile), &record)
	if err != nil || record.Format < 1 {
		return record, nil, errNotBundle
	}
	if record.Format > format {
		err = message.Errorf("the zip has format %d and this program reads up to %d; upgrade Basis Lab", record.Format, format)
		return record, nil, err
	}
	if record.Format == plainFormat {
		record.Spec = record.Spec.AsPublished()
	}
	record.Source = read(archive, sourceFile)
	return record, read(archive, modelFile), nil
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
