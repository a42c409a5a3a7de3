// Package bundle packs a run as a zip, from which it can be repeated. The zip holds:
//
//	run.json      the [Record]
//	model.json    the model file
//	source.json   the network that an import or a conversion began with
//	metrics.json  the summary
//	plots/        the views of each tab in [views.Tabs]
package bundle

import (
	"crypto/sha256"
	"encoding/hex"

	"basislab/experiments"
	"basislab/models/table"
)

// format is the version of run.json. In plainFormat a spec has no groups, time or link, and a fit looked for none.
const (
	format      = 2
	plainFormat = 1
)

// The files from which a run is repeated. The others are for the reader alone.
const (
	recordFile = "run.json"
	modelFile  = "model.json"
	sourceFile = "source.json"
)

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
