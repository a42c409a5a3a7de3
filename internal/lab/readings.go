package lab

import (
	"context"
	"errors"
	"maps"
	"reflect"

	"basislab/experiments"
	"basislab/experiments/views/profile"
	"basislab/internal/names"
	"basislab/internal/store"
	"basislab/models/table"
)

// DatasetChange holds what is to change; the rest stays. Earlier runs keep the
// reading that they were made with.
type DatasetChange struct {
	Name    *string               `json:"name,omitempty"`
	Reading *table.Options        `json:"reading,omitempty" doc:"Replaces the settings for reading the file."`
	Types   map[string]table.Type `json:"types,omitempty" doc:"By column name: number, date, category, ignore, or empty for automatic."`
	// SkipAbsent passes over the types of columns that the table lacks, as a form drawn under another reading sends them.
	SkipAbsent bool `json:"-"`
}

// automatic stands in place of a type, and withdraws an earlier choice.
const automatic table.Type = ""

// ChangeDataset renames a dataset or changes how it is read: wholly, or not at all. Changes that arrive together all
// take effect, since one that finds another stored first starts again from that. No lock is held while the file is read.
func (l *Lab) ChangeDataset(ctx context.Context, w Workspace, id string, change DatasetChange) (Dataset, error) {
	for {
		d, err := l.tryChange(ctx, w, id, change)
		if !errors.Is(err, store.ErrOutdated) {
			return d, err
		}
	}
}

// tryChange gives [store.ErrOutdated] if another change was stored meanwhile.
func (l *Lab) tryChange(ctx context.Context, w Workspace, id string, change DatasetChange) (Dataset, error) {
	stored, err := l.store.Dataset(ctx, w, id)
	if err != nil {
		return Dataset{}, err
	}
	d := stored
	if change.Name != nil {
		d.Name, err = names.Check(*change.Name)
		if err != nil {
			return Dataset{}, err
		}
	}
	if change.rereads(stored) {
		if err := l.reread(ctx, w, &d, change); err != nil {
			return Dataset{}, err
		}
	}
	if reflect.DeepEqual(d, stored) {
		return d, nil
	}
	return d, l.store.UpdateDataset(ctx, w, d)
}

// rereads reports whether the change calls for the file to be read again.
func (c DatasetChange) rereads(d Dataset) bool {
	if c.Reading != nil && !reflect.DeepEqual(*c.Reading, d.Reading) {
		return true
	}
	for name, as := range c.Types {
		if as != d.Types[name] {
			return true
		}
	}
	return false
}

// reread applies a change's reading and types to d, and profiles the table under them. It stores nothing.
func (l *Lab) reread(ctx context.Context, w Workspace, d *Dataset, change DatasetChange) error {
	if change.Reading != nil {
		d.Reading = *change.Reading
	}
	t, err := l.table(ctx, w, d.ID, d.Reading)
	if err != nil {
		return err
	}
	chosen := d.ChosenTypes()
	for name, as := range change.Types {
		if change.SkipAbsent && t.Find(name) == nil {
			continue
		}
		column, err := t.Require(name)
		if err != nil {
			return err
		}
		chosen[column.Name] = as
	}
	maps.DeleteFunc(chosen, func(_ string, as table.Type) bool { return as == automatic })
	if err := experiments.CheckTypes(chosen); err != nil {
		return err
	}
	d.Rows = t.Rows()
	d.Profile = profile.NewProfile(t, chosen)
	d.SetTypes(chosen)
	return nil
}

// withDatasetTypes adds the types that were chosen for a dataset to those of a spec, where it names none.
func withDatasetTypes(d Dataset, ofSpec map[string]table.Type) map[string]table.Type {
	types := map[string]table.Type{}
	maps.Copy(types, d.Types)
	maps.Copy(types, ofSpec)
	return types
}

// DatasetOfRun returns a dataset with the reading and the types that one of its runs had. It stores nothing.
func (l *Lab) DatasetOfRun(ctx context.Context, w Workspace, id, runID string) (Dataset, Run, error) {
	run, err := l.store.Run(ctx, w, runID)
	if err != nil {
		return Dataset{}, Run{}, err
	}
	if run.DatasetID != id {
		return Dataset{}, Run{}, ErrNotFound
	}
	d, err := l.store.Dataset(ctx, w, id)
	if err != nil {
		return Dataset{}, Run{}, err
	}
	if reflect.DeepEqual(run.Reading, d.Reading) && maps.Equal(run.Spec.Columns, d.Types) {
		return d, run, nil
	}
	d.SetTypes(nil)
	err = l.reread(ctx, w, &d, DatasetChange{Reading: &run.Reading, Types: run.Spec.Columns, SkipAbsent: true})
	return d, run, err
}

// SubmitAsRead queues a run with the reading of d and the types of the spec, whatever another request has stored since.
func (l *Lab) SubmitAsRead(ctx context.Context, w Workspace, d Dataset, spec experiments.Spec) (Run, error) {
	return l.submit(ctx, d, Run{WorkspaceID: w, Spec: spec, Reading: d.Reading})
}
