package store

import (
	"context"
	"time"

	"basislab/experiments/views"
	"basislab/models/table"
)

// DatasetEntry is a dataset as a list shows it.
type DatasetEntry struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Rows      int       `json:"rows" db:"row_count"`
	Runs      int       `json:"runs"`
	CreatedAt time.Time `json:"created_at"`
}

// Dataset is an uploaded file, with how it is read.
type Dataset struct {
	DatasetEntry
	// Reading and Types hold only what the user chose.
	Reading table.Options         `json:"reading"`
	Types   map[string]table.Type `json:"types"`
	Profile views.Profile         `json:"-"`
	// StudyID is set for a table that a reproduction made, when it is stored. Lists leave those out.
	StudyID string `json:"-"`
}

const datasetEntryColumns = `id, name, row_count, created_at, (SELECT count(*) FROM runs WHERE dataset_id = datasets.id) AS runs`

// AddDataset stores a file, as it was sent, and returns its ID.
func (q Queries) AddDataset(ctx context.Context, w WorkspaceID, d Dataset, file []byte) (string, error) {
	return value[string](ctx, q, `INSERT INTO datasets (id, workspace_id, name, file, row_count, reading, types, profile, study_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, nullif($9, '')) RETURNING id`, NewID(), w, d.Name, file, d.Rows, d.Reading, d.Types, d.Profile, d.StudyID)
}

// Dataset returns a dataset without its file.
func (q Queries) Dataset(ctx context.Context, w WorkspaceID, id string) (Dataset, error) {
	return one[Dataset](ctx, q, `SELECT `+datasetEntryColumns+`, reading, types, profile FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id)
}

// DatasetFile returns the bytes that were uploaded.
func (q Queries) DatasetFile(ctx context.Context, w WorkspaceID, id string) ([]byte, error) {
	return value[[]byte](ctx, q, `SELECT file FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id)
}

// DatasetSize returns about how many bytes its file has.
func (q Queries) DatasetSize(ctx context.Context, w WorkspaceID, id string) (int, error) {
	return value[int](ctx, q, `SELECT bytes FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id)
}

// Datasets lists a workspace's datasets.
func (q Queries) Datasets(ctx context.Context, w WorkspaceID, page Page) ([]DatasetEntry, error) {
	return all[DatasetEntry](ctx, q, `SELECT `+datasetEntryColumns+pageOf("datasets", "study_id IS NULL"), w, page.After, page.Limit)
}

// UpdateDataset stores all of d but its file.
func (q Queries) UpdateDataset(ctx context.Context, w WorkspaceID, d Dataset) error {
	return q.change(ctx, `UPDATE datasets SET name = $3, row_count = $4, reading = $5, types = $6, profile = $7 WHERE workspace_id = $1 AND id = $2`,
		w, d.ID, d.Name, d.Rows, d.Reading, d.Types, d.Profile)
}

// DeleteDataset deletes a dataset with its runs and their links.
func (q Queries) DeleteDataset(ctx context.Context, w WorkspaceID, id string) error {
	return q.change(ctx, `DELETE FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id)
}
