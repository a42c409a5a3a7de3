package experiments

import (
	"context"
	"time"

	"basislab/experiments/inspect"
	"basislab/internal/parallel"
	"basislab/models/audit"
	"basislab/models/block"
	"basislab/models/fit"
	"basislab/models/sphere"
)

// BlockTask is the task, and the recipe, of a run that audits or converts a captured block. Such a run has no model.
const BlockTask = "block"

// RunBlock audits a captured block or, if to is not nil, converts it.
func RunBlock(ctx context.Context, file []byte, to *sphere.Conversion, options Options) (*Result, error) {
	start := time.Now()
	sizes, err := block.Measure(file)
	if err != nil {
		return nil, err
	}
	if options.Reserve != nil {
		if err := options.Reserve(BlockMemory(sizes)); err != nil {
			return nil, err
		}
	}
	b, err := block.Read(file)
	if err != nil {
		return nil, err
	}
	r := &Result{Detail: new(Detail), BlockFile: []byte{}}
	r.Summary = Summary{
		Task:             BlockTask,
		Rows:             sizes.Rows,
		Inputs:           []string{},
		Units:            sizes.Units,
		Kinds:            fit.CountUnits(b.Layer.Network),
		Parameters:       b.Layer.Parameters(),
		Notes:            []string{},
		TrainedElsewhere: true,
		Block:            &BlockShape{Inputs: sizes.Inputs, Outputs: sizes.Outputs},
	}
	ctx = parallel.WithThreads(ctx, options.Threads)
	if to == nil {
		err = r.auditBlock(ctx, b, options)
	} else {
		err = r.convertBlock(ctx, b, *to, options)
	}
	r.Provenance = provenanceSince(start)
	return r, err
}

// BlockShape is the widths of a captured block, beside its units.
type BlockShape struct {
	Inputs  int `json:"inputs"`
	Outputs int `json:"outputs"`
}

// BlockMemory estimates the bytes that auditing or converting a block takes at its peak.
func BlockMemory(sizes block.Sizes) int {
	const (
		// The rows are held as they came, in another order, normalised and in float32. The weights have copies too.
		rowCopies, weightCopies = 4, 3
		// Each unit has its arguments, and two more numbers, on so many rows that judge the cost.
		judgedRows, numbersPerRow = 2048, 3
		bytesPerNumber            = 8
	)
	weights := sizes.Units * (sizes.Inputs + sizes.Outputs)
	if sizes.Gated {
		weights += sizes.Units * sizes.Inputs
	}
	judged := numbersPerRow * sizes.Units * min(sizes.Rows, judgedRows)
	return bytesPerNumber * (rowCopies*sizes.Rows*sizes.Inputs + weightCopies*weights + judged)
}

func (r *Result) auditBlock(ctx context.Context, b *block.Block, options Options) (err error) {
	r.Detail.Audit, err = inspect.Block(ctx, b, audit.Options{Report: options.reportStage})
	if err == nil {
		r.Summary.HoldsRows = r.Detail.Audit.PointsAtRows
	}
	return err
}

func (r *Result) convertBlock(ctx context.Context, b *block.Block, to sphere.Conversion, options Options) error {
	converted, err := b.Convert(ctx, to, func(fraction float64) { options.reportStage("Converting the units", fraction) })
	if err != nil {
		return err
	}
	r.BlockFile = converted.File
	r.Summary.HoldsRows = converted.HoldsRows
	cost := &ConversionCost{Measure: audit.ShareKept, Rows: converted.Rows, Before: 1, After: Float(converted.Kept)}
	r.Summary.Conversion = &ConversionReport{
		To:               to.To,
		Cost:             cost,
		Missed:           converted.Missed,
		Gaussians:        converted.Gaussians,
		ParametersBefore: r.Summary.Parameters,
		ParametersAfter:  converted.Parameters,
	}
	if converted.Gaussians > 0 {
		r.Summary.Conversion.Bound = noBound
	}
	r.Summary.Parameters = converted.Parameters
	return nil
}
