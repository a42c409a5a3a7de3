package lab

import (
	"context"
	"io"

	"basislab/experiments"
	"basislab/experiments/bundle"
	"basislab/internal/message"
	"basislab/models/block"
	"basislab/models/export"
)

// Download is a file made from a result.
type Download struct {
	// Name is the file's, and IsJSON tells it from a file of bytes.
	Name    string
	IsJSON  bool
	Content []byte
}

// ModelFile returns the model file, or a converted block's weights.
func (r *Result) ModelFile() (Download, error) {
	switch {
	case r.HasModel():
		return Download{Name: "model.json", IsJSON: true, Content: r.File}, nil
	case r.Summary.Conversion == nil:
		return Download{}, errUnconverted
	}
	return Download{Name: "converted.safetensors", Content: r.File}, nil
}

var errUnconverted = message.Errorf("a captured block has no file of its own here until it is converted")

// Export writes the model in a format, or gives the module that loads a converted block.
func (r *Result) Export(format string) (Download, error) {
	if !r.HasModel() && r.Summary.Conversion == nil {
		return Download{}, errUnconverted
	}
	if !r.HasModel() {
		return Download{Name: "converted_block.py", Content: []byte(block.ModuleCode)}, block.CheckFormat(format)
	}
	written, file, err := export.WriteInOrder(r.Model, format, r.UnitOrder())
	if err != nil {
		return Download{}, err
	}
	return Download{Name: "network." + written.Extension, Content: file}, nil
}

func jobOf(run Run) experiments.Job {
	return experiments.Job{Spec: run.SpecAsFitted(), Source: run.Source, Conversion: run.Conversion}
}

// Bundle returns a run as a zip from which the command line repeats it.
func (l *Lab) Bundle(ctx context.Context, w Workspace, id string) ([]byte, error) {
	result, err := l.modelResult(ctx, w, id)
	if err != nil {
		return nil, err
	}
	run, err := l.store.RunSource(ctx, w, id)
	if err != nil {
		return nil, err
	}
	record := bundle.Record{Job: jobOf(run), Reading: run.Reading, Provenance: *run.Provenance}
	if run.DatasetID != "" {
		name, file, err := l.DatasetFile(ctx, w, run.DatasetID)
		if err != nil {
			return nil, err
		}
		record.DataName = name
		record.DataSHA256 = bundle.Checksum(file)
	}
	return bundle.Pack(record, result.File, result.Source)
}

// Activations returns the function that writes, as CSV, each unit's value on every row of a run's table.
func (l *Lab) Activations(ctx context.Context, w Workspace, id string) (func(io.Writer) error, error) {
	result, err := l.modelResult(ctx, w, id)
	if err != nil {
		return nil, err
	}
	run, err := l.store.Run(ctx, w, id)
	if err != nil {
		return nil, err
	}
	if run.DatasetID == "" {
		return nil, message.Errorf("the run has no table, and so no activations")
	}
	t, err := l.table(ctx, w, run.DatasetID, run.Reading)
	if err != nil {
		return nil, err
	}
	raw, err := result.Model.Inputs.Read(t)
	if err != nil {
		return nil, err
	}
	return func(out io.Writer) error {
		return export.WriteActivations(out, result.Model, raw, t.Lines, result.UnitOrder())
	}, nil
}
