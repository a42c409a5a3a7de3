// Package importer reads networks that other programs trained, and model files, as a [models.Model].
//
// import.go tells the format, and limits.go bounds what a file may cost. plain.go has the plain JSON form,
// which the code in snippets writes. An ONNX graph is brought into that same form:
//
//  1. onnx_rows.go makes the graph a function of rows of numbers.
//  2. onnx_ending.go reads a regression's link and limits off its last steps.
//  3. onnx_layers.go finds the few other steps that are not affine, and refuses any that a model cannot express.
//  4. onnx_read.go measures the affine maps between them, which are the scaling and the weights.
//  5. onnx_outputs.go finds the classes, accounts for every output, and compares the model with the graph.
package importer
