package onnx

import (
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
)

// The limits on a graph.
const (
	// MaxSteps bounds its nodes, and also its inputs, its outputs and its stored tensors.
	MaxSteps = 10_000
	// MaxNumbers bounds its constants, and also all that one evaluation computes.
	MaxNumbers = 10_000_000
	// maxWork bounds all its evaluations together, in about the time that one element of a sum takes. It is a few seconds.
	maxWork = 1_000_000_000
	// maxRank bounds the axes of a tensor.
	maxRank = 8
)

// MachineLearning is the domain of the operators that scikit-learn's exporter adds.
const MachineLearning = "ai.onnx.ml"

// Graph is the part of an ONNX file on which its declared outputs depend. It is not safe for concurrent use.
type Graph struct {
	Inputs  []Input
	Outputs []string
	// Steps are in an order in which they can run.
	Steps []*Step

	opset     int
	constants Values
	// work counts what all evaluations have cost, against maxWork.
	work int
}

// Input is a tensor that the caller gives.
type Input struct {
	Name string
	Type Type
	// Shape has 0 for a size that is left open.
	Shape []int
}

// Values holds tensors by their names.
type Values map[string]*Tensor

// Step is one node of a graph.
type Step struct {
	// Op is the operator, after its domain and a full stop if that is neither ONNX's own nor [MachineLearning].
	Op   string
	Name string
	// Operands has an empty name for an optional one that is left out.
	Operands []string
	Result   string

	attributes Values
	// A Split node becomes a step for each of its results: this one makes number piece of pieces.
	piece, pieces int
}

// String names the step for the user.
func (s *Step) String() string {
	if s.Name == "" || s.Name == s.Op {
		return message.Quote(s.Op) + " step"
	}
	return fmt.Sprintf("%s step (named %s)", message.Quote(s.Op), message.Quote(s.Name))
}

// Errorf returns an error that starts with the step's name.
func (s *Step) Errorf(format string, args ...any) error {
	return message.Errorf("the graph's %v %s", s, fmt.Sprintf(format, args...))
}

// Known reports whether the step's operator can be evaluated.
func (s *Step) Known() bool { return operators[s.Op].run != nil }

// Multiplies reports whether the step is a matrix product.
func (s *Step) Multiplies() bool { return s.Op == "MatMul" || s.Op == "Gemm" }

// Elementwise reports whether each element of the step's result depends only on the same element of each source.
func (s *Step) Elementwise(values Values) bool {
	isStretched := func(name string) bool { return !slices.Equal(values[name].Shape, values[s.Result].Shape) }
	return operators[s.Op].elementwise && !slices.ContainsFunc(s.Sources(values), isStretched)
}

// Read lists the operands whose elements the step reads, and not only their shape or type.
func (s *Step) Read() []string { return operators[s.Op].read(s.Operands) }

// Number returns an attribute that is one number.
func (s *Step) Number(name string, otherwise float64) float64 {
	value := s.attributes[name]
	if value != nil && len(value.Numbers) > 0 {
		return value.Numbers[0]
	}
	return otherwise
}

// Text returns an attribute that is one string.
func (s *Step) Text(name string) string {
	if value, ok := s.attributes[name]; ok {
		return strings.Join(value.Texts, "")
	}
	return ""
}

// Sources lists the operands whose elements vary and reach the step's result, in an evaluation that ran the step.
func (s *Step) Sources(values Values) (names []string) {
	for _, name := range s.Read() {
		if name != "" && values[name].Varies {
			names = append(names, name)
		}
	}
	return names
}

// Affine reports whether the step's result is an affine function of its sources, for any values of them.
func (s *Step) Affine(values Values) bool {
	c := &call{Step: s, operands: values.pick(s.Operands)}
	affine := operators[s.Op].affine
	return affine != nil && affine(c, values[s.Result])
}

func (v Values) pick(names []string) []*Tensor {
	tensors := make([]*Tensor, len(names))
	for i, name := range names {
		tensors[i] = v[name]
	}
	return tensors
}
