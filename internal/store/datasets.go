package store

import (
	"context"
	"errors"
	"maps"
	"time"

	"basislab/experiments/views/profile"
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
	Profile profile.Profile       `json:"-"`
	// AbsentTypes are the types chosen for columns that the table lacks as it is read now. They apply again when it has them.
	AbsentTypes map[string]table.Type `json:"-" db:"-"`
	// Version changes with every update.
	Version string `json:"-"`
	// StudyID is set for a table that a reproduction made, when it is stored. Lists leave those out.
	StudyID string `json:"-"`
}

const datasetEntryColumns = `id, name, row_count, created_at, (SELECT count(*) FROM runs WHERE dataset_id = datasets.id) AS runs`

// AddDataset stores a file, as it was sent, and returns its ID.
func (q Queries) AddDataset(ctx context.Context, w WorkspaceID, d Dataset, file []byte) (string, error) {
	return value[string](ctx, q, `INSERT INTO datasets
		(id, workspace_id, name, file, row_count, reading, types, profile, study_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, nullif($9, '')) RETURNING id`,
		NewID(), w, d.Name, file, d.Rows, d.Reading, d.Types, d.Profile, d.StudyID)
}

// SetTypes divides the chosen types between the columns in the profile and those that are absent from it.
func (d *Dataset) SetTypes(chosen map[string]table.Type) {
	d.Types = map[string]table.Type{}
	d.AbsentTypes = maps.Clone(chosen)
	for _, column := range d.Profile.Columns {
		if as, ok := chosen[column.Name]; ok {
			d.Types[column.Name] = as
			delete(d.AbsentTypes, column.Name)
		}
	}
}

// ChosenTypes returns every type that the user chose, for present and absent columns alike.
func (d *Dataset) ChosenTypes() map[string]table.Type {
	chosen := map[string]table.Type{}
	maps.Copy(chosen, d.AbsentTypes)
	maps.Copy(chosen, d.Types)
	return chosen
}

// Dataset returns a dataset without its file. Its version is PostgreSQL's xmin: the transaction that last wrote the row.
func (q Queries) Dataset(ctx context.Context, w WorkspaceID, id string) (Dataset, error) {
	d, err := one[Dataset](ctx, q, `SELECT `+datasetEntryColumns+`, reading, types, profile, xmin::text AS version
		FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id)
	d.SetTypes(d.Types)
	return d, err
}

// DatasetFileStart returns at most so many of the first bytes that were uploaded.
func (q Queries) DatasetFileStart(ctx context.Context, w WorkspaceID, id string, length int) ([]byte, error) {
	return value[[]byte](ctx, q, `SELECT substr(file, 1, $3) FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id, length)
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
	query := `SELECT ` + datasetEntryColumns + pageOf("datasets", "study_id IS NULL")
	return all[DatasetEntry](ctx, q, query, w, page.After, page.Limit)
}

// ErrOutdated means that the dataset was changed or deleted after it was loaded.
var ErrOutdated = errors.New("the dataset has changed since it was loaded")

// UpdateDataset stores all of d but its file, or gives [ErrOutdated] if the stored version is not d's.
func (q Queries) UpdateDataset(ctx context.Context, w WorkspaceID, d Dataset) error {
	err := q.change(ctx, `UPDATE datasets SET name = $4, row_count = $5, reading = $6, types = $7, profile = $8
		WHERE workspace_id = $1 AND id = $2 AND xmin::text = $3`,
		w, d.ID, d.Version, d.Name, d.Rows, d.Reading, d.ChosenTypes(), d.Profile)
	if errors.Is(err, ErrNotFound) {
		return ErrOutdated
	}
	return err
}

// DeleteDataset deletes a dataset with its runs and their links.
func (q Queries) DeleteDataset(ctx context.Context, w WorkspaceID, id string) error {
	return q.change(ctx, `DELETE FROM datasets WHERE workspace_id = $1 AND id = $2`, w, id)
}
