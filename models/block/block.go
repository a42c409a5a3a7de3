// Package block reads a captured block: one MLP block of a larger network, with rows that reached it, as a safetensors file.
//
//	inputs                   rows × d, before the normalisation. Leading axes count as rows
//	norm.weight, norm.bias   d each; optional
//	up.weight, up.bias       units × d, and units; the bias is optional, as every bias is
//	gate.weight, gate.bias   likewise; optional. A unit is then activation(gate)·up, and otherwise activation(up)
//	down.weight, down.bias   outputs × units, and outputs
//
// Its metadata are activation, alpha, norm (layer, rms, l2 or none), eps, and as JSON labels and image_shape.
//
//	block.go     the block, and its decoding
//	file.go      its file, from a stream
//	shapes.go    the checks of the tensors' names and shapes, and the limits
//	metadata.go  the activation, the labels and the image's shape
//	norm.go      the normalisation, and how it folds into the units
//	convert.go   its conversion to radial units, and what that keeps
//	converted.go the converted block's file, which the PyTorch module of converted.py loads
//	capture.py   the PyTorch function that writes such a file
package block

import (
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/safetensors"
	"basislab/models/unit"
)

// Block is a captured block.
type Block struct {
	// Layer gives what the block adds. Its Sphere is the normalisation, or nil, and it has one block of units.
	Layer models.Layer
	// Inputs is d × rows, as they reach the block, before its normalisation.
	Inputs dense.Matrix
	// Labels is nil, or has one for each row.
	Labels []string
	// Image is nil, or {h, w}, {c, h, w} or {h, w, c}, whose product is d.
	Image []int
}

// Sizes are a block's dimensions.
type Sizes struct {
	Rows, Inputs, Units, Outputs int
	Gated                        bool
}

// Is reports whether a file starts as a safetensors file does. It needs the first nine bytes.
func Is(start []byte) bool { return safetensors.Is(start) }

// Measure makes every check that needs no tensor's numbers, and returns the block's sizes.
func Measure(file []byte) (Sizes, error) {
	h, err := readHeader(file)
	if err != nil {
		return Sizes{}, err
	}
	return h.sizes, nil
}

// Read decodes a captured block. It finds every fault before it takes the memory for a tensor.
// The result shares nothing with the file.
func Read(file []byte) (*Block, error) {
	h, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	if err := checkNumbers(h.file); err != nil {
		return nil, err
	}
	down := h.projections(downName)
	network := models.Network{
		Inputs:  h.sizes.Inputs,
		Blocks:  []unit.Block{h.ridges().Block()},
		Weights: down.Weights,
		Bias:    down.Thresholds,
	}
	return &Block{
		Layer:  models.Layer{Sphere: h.norm.sphere(h.sizes.Inputs), Network: network},
		Inputs: decodeTransposed(h.file.Tensors[inputsName], h.sizes.Rows, h.sizes.Inputs),
		Labels: h.labels,
		Image:  h.image,
	}, nil
}

// header is what a file says of its block, once checked.
type header struct {
	file       *safetensors.File
	sizes      Sizes
	activation *unit.Activation
	alpha      float64
	norm       normalisation
	labels     []string
	image      []int
}

func readHeader(file []byte) (*header, error) {
	if len(file) > MaxBytes {
		return nil, message.Errorf("the file is larger than %d MB, the limit for a captured block; "+
			"capture one block, not a whole checkpoint, on fewer rows or in half precision", MaxBytes>>20)
	}
	parsed, err := safetensors.Parse(file)
	if err != nil {
		return nil, err
	}
	h := &header{file: parsed}
	if h.sizes, err = measureTensors(parsed); err != nil {
		return nil, err
	}
	if h.activation, err = readActivation(parsed.Metadata); err != nil {
		return nil, err
	}
	if h.alpha, err = readAlpha(parsed.Metadata, h.activation); err != nil {
		return nil, err
	}
	if h.norm, err = readNormalisation(parsed); err != nil {
		return nil, err
	}
	if h.image, err = readImageShape(parsed.Metadata, h.sizes.Inputs); err != nil {
		return nil, err
	}
	if h.labels, err = readLabels(parsed.Metadata, h.sizes.Rows); err != nil {
		return nil, err
	}
	return h, nil
}

func checkNumbers(file *safetensors.File) error {
	for _, name := range file.Names() {
		tensor := file.Tensors[name]
		if tensor.FitsFloat32() {
			continue
		}
		switch tensor.Type {
		case safetensors.F64:
			return message.Errorf("the tensor %q holds NaN, Inf or a number beyond 3.4e38", name)
		case safetensors.F16:
			return message.Errorf("the tensor %q holds NaN or Inf; F16 ends at 65504, so try F32 or BF16", name)
		}
		return message.Errorf("the tensor %q holds NaN or Inf", name)
	}
	return nil
}

// ridges decodes the units, as functions of the point on the sphere.
func (h *header) ridges() unit.Ridges {
	gain := h.vector(normName+weightSuffix, h.sizes.Inputs, 1)
	shift := h.vector(normName+biasSuffix, h.sizes.Inputs, 0)
	up := h.projections(upName)
	h.norm.fold(up, gain, shift)
	ridges := unit.Ridges{Activation: h.activation, Gate: up}
	if h.sizes.Gated {
		ridges.Gate = h.projections(gateName)
		h.norm.fold(ridges.Gate, gain, shift)
		ridges.Up = &up
	}
	if h.activation.HasAlpha() {
		ridges.Alphas = slices.Repeat([]float64{h.alpha}, h.sizes.Units)
	}
	return ridges
}

// projections decodes the weights and the bias of up, gate or down.
func (h *header) projections(name string) unit.Projections {
	weights := h.file.Tensors[name+weightSuffix]
	rows, cols := weights.Shape[0], weights.Shape[1]
	return unit.Projections{Weights: dense.From(rows, cols, weights.Values()), Thresholds: h.vector(name+biasSuffix, rows, 0)}
}

// vector decodes an optional tensor. Without it, every element has the value absent.
func (h *header) vector(name string, length int, absent float64) []float64 {
	if tensor, found := h.file.Tensors[name]; found {
		return tensor.Values()
	}
	return slices.Repeat([]float64{absent}, length)
}

// decodeTransposed returns the transpose of a rows × cols tensor.
// It decodes a strip of rows at a time, which stays in the cache while its columns are written out in whole cache lines.
func decodeTransposed(tensor safetensors.Tensor, rows, cols int) dense.Matrix {
	const (
		stripRows = 64
		// padding is a cache line. Widths are often powers of two, which would put a whole column in one set of the cache.
		padding = 8
	)
	transposed := dense.New(cols, rows)
	strip := dense.New(min(stripRows, rows), cols+padding).ColRange(0, cols)
	for from := 0; from < rows; from += stripRows {
		to := min(from+stripRows, rows)
		for i := from; i < to; i++ {
			tensor.Decode(strip.Row(i-from), i*cols)
		}
		for j := range cols {
			column := transposed.Row(j)[from:to]
			for i := range column {
				column[i] = strip.Data[i*strip.Stride+j]
			}
		}
	}
	return transposed
}
