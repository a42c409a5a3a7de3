// Package onnx reads, evaluates and writes ONNX graphs.
//
// It evaluates in double precision, whatever types the graph declares, so it
// gives the function that the weights define and not one runtime's rounding of
// it. A graph comes from a stranger, so the memory and the work that it may use
// are bounded. Every error is a [message.InputError].
//
//   - graph.go and tensor.go: the types
//   - read.go and builder.go: reading and writing a file, with schema.go and protobuf.go for its encoding
//   - evaluate.go: running the steps; call.go: what an operator is given, and how it is charged
//   - operators.go: the table of operators, which arithmetic.go, activations.go,
//     reductions.go, shapes.go, selections.go and ml.go implement
//
// To add an operator, give it a row in the table in operators.go.
package onnx
