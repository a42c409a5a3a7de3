package lab

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/internal/memory"
	"basislab/internal/message"
	"basislab/internal/store"
	"basislab/models/block"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/sphere"
	"basislab/models/table"
)

// Network is a network that is not yet stored, with the table that came with it, if one did.
type Network struct {
	run    Run
	upload *Upload
}

// ReadNetwork reads and checks a network against its table, which may be nil.
// inputs names its columns, separated by commas; it and target may be empty.
func (l *Lab) ReadNetwork(
	ctx context.Context, name string, from io.Reader, upload *Upload, inputs, target string,
) (*Network, error) {
	buffered := bufio.NewReader(from)
	if block.Starts(buffered) {
		return l.readBlock(ctx, name, buffered, upload)
	}
	imported, err := importer.ReadFrom(buffered, func(size int) error { return memory.Reserve(ctx, size) })
	if err != nil {
		return nil, err
	}
	var t *table.Table
	var reading table.Options
	if upload != nil {
		t = upload.table
		reading = upload.dataset.Reading
	}
	inputNames := strings.FieldsFunc(inputs, func(r rune) bool { return r == ',' })
	if err := experiments.Attach(imported, t, inputNames, strings.TrimSpace(target)); err != nil {
		return nil, err
	}
	source, err := imported.Model.Encode()
	if err != nil {
		return nil, err
	}
	targetName := imported.Model.Target.Name
	run := Run{
		Name:    targetName + " from " + strings.TrimSuffix(name, path.Ext(name)),
		Spec:    experiments.Spec{Target: targetName, Model: importer.Imported, Holdout: new(0.0), Link: fit.Identity},
		Reading: reading,
		Source:  source,
		Notes:   imported.Notes,
	}
	return &Network{run: run, upload: upload}, nil
}

// readBlock checks a captured block, whose file becomes the run's source.
func (l *Lab) readBlock(ctx context.Context, name string, from io.Reader, upload *Upload) (*Network, error) {
	if upload != nil {
		return nil, block.ErrHasRows
	}
	file, sizes, err := block.ReadFile(from, memory.Meter(ctx))
	if err != nil {
		return nil, err
	}
	if err := l.memory.Check(int64(experiments.BlockMemory(sizes))); err != nil {
		return nil, err
	}
	name = strings.TrimSuffix(name, path.Ext(name))
	return &Network{run: Run{Name: name, Spec: experiments.Spec{Model: experiments.BlockTask}, Source: file}}, nil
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

func (l *Lab) importExample(ctx context.Context, w Workspace, example *examples.Network) (Run, error) {
	var upload *Upload
	if example.Target != "" {
		rows, err := example.CSV()
		if err != nil {
			return Run{}, err
		}
		if upload, err = l.ReadUpload(ctx, example.Name+".csv", rows, table.Options{}); err != nil {
			return Run{}, err
		}
	}
	network, err := l.ReadNetwork(ctx, example.FileName, bytes.NewReader(example.File), upload, "", example.Target)
	if err != nil {
		return Run{}, err
	}
	return l.AddNetwork(ctx, w, network)
}

// Convert queues a run that converts another's model, and scores it on the rows that the original was not trained on.
func (l *Lab) Convert(ctx context.Context, w Workspace, id string, to sphere.Conversion) (Run, error) {
	result, err := l.Result(ctx, w, id)
	if err != nil {
		return Run{}, err
	}
	if err := result.CheckConversion(ctx, to); err != nil {
		return Run{}, err
	}
	if !result.HasModel() {
		return l.convertBlock(ctx, w, id, to)
	}
	original, err := l.store.Run(ctx, w, id)
	if err != nil {
		return Run{}, err
	}
	if to.FineTune && original.DatasetID == "" {
		return Run{}, message.Errorf("fine-tuning needs a table; import the network with one")
	}
	return l.enqueueOne(ctx, Run{
		WorkspaceID: w,
		DatasetID:   original.DatasetID,
		Name:        original.Name + ", " + to.To + " form",
		Spec:        original.SpecAsFitted().AsValidated(result.Summary.Validation),
		Reading:     original.Reading,
		Source:      result.File,
		Conversion:  &to,
	})
}

// convertBlock queues a run that converts the captured block from which another started.
func (l *Lab) convertBlock(ctx context.Context, w Workspace, id string, to sphere.Conversion) (Run, error) {
	original, err := l.store.RunSource(ctx, w, id)
	if err != nil {
		return Run{}, err
	}
	if original.Summary.Conversion != nil || len(original.Source) == 0 {
		return Run{}, message.Errorf("only the run that imported a block has the rows with which to convert it")
	}
	return l.enqueueOne(ctx, Run{
		WorkspaceID: w,
		Name:        original.Name + ", " + to.To + " form",
		Spec:        original.Spec,
		Source:      original.Source,
		Conversion:  &to,
	})
}
