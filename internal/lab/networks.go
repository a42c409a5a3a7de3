package lab

import (
	"context"
	"io"
	"path"
	"strings"

	"basislab/experiments"
	"basislab/internal/memory"
	"basislab/internal/store"
	"basislab/models/importer"
	"basislab/models/table"
)

// Network is a network that is not yet stored, with the table that came with it, if one did.
type Network struct {
	run    Run
	upload *Upload
}

// ReadNetwork reads and checks a network against its table, which may be nil.
// inputs names its columns, separated by commas; it and target may be empty.
func (l *Lab) ReadNetwork(ctx context.Context, name string, from io.Reader, upload *Upload, inputs, target string) (*Network, error) {
	imported, err := importer.ReadFrom(from, func(bytes int) error { return memory.Reserve(ctx, bytes) })
	if err != nil {
		return nil, err
	}
	n, t := &Network{upload: upload}, (*table.Table)(nil)
	if upload != nil {
		t, n.run.Reading = upload.table, upload.dataset.Reading
	}
	if err := experiments.Attach(imported, t, strings.FieldsFunc(inputs, func(r rune) bool { return r == ',' }), strings.TrimSpace(target)); err != nil {
		return nil, err
	}
	n.run.Spec = experiments.Spec{Target: imported.Model.Target.Name, Model: importer.Imported, Holdout: new(0.0)}
	n.run.Name, n.run.Notes = n.run.Spec.Target+" from "+strings.TrimSuffix(name, path.Ext(name)), imported.Notes
	n.run.Source, err = imported.Model.Encode()
	return n, err
}

// AddNetwork stores a network as a run, and its table as a dataset: both, or neither.
func (l *Lab) AddNetwork(ctx context.Context, w Workspace, n *Network) (Run, error) {
	run := n.run
	run.WorkspaceID = w
	var stored []Run
	err := l.store.Transact(ctx, func(tx store.Tx) (err error) {
		if n.upload != nil {
			run.DatasetID, err = l.addDataset(ctx, tx.Queries, w, n.upload.dataset, n.upload.file)
			if err != nil {
				return err
			}
		}
		stored, err = l.enqueue(ctx, tx, run)
		return err
	})
	if err != nil {
		return Run{}, err
	}
	return stored[0], nil
}
