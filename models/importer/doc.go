// Package importer reads networks that other programs trained, and model files, as a [models.Model].
//
// import.go tells the format, and limits.go bounds what a file may cost. plain.go and plain_layers.go have
// the plain JSON form, which the code in snippets writes. layers.go has what that form shares with ONNX.
// onnx_read.go takes an ONNX graph through these steps:
//
//  1. onnx_rows.go makes the graph a function of rows of numbers.
//  2. onnx_ending.go reads a regression's link and limits off its last steps, and onnx_head.go finds a classifier's softmax.
//  3. onnx_flow.go walks back from the scores. Each step is affine, or is refused, or is part of something
//     that onnx_activations.go or onnx_normalisations.go recognises by the values that it computes.
//  4. onnx_outputs.go finds the classes, and accounts for every output.
//  5. onnx_inputs.go reads the scaling of the inputs, and what fills their gaps.
//  6. onnx_layers.go cuts the graph into a list of layers.
//  7. onnx_weights.go measures the affine maps of each layer, with onnx_signals.go.
//  8. onnx_compare.go compares each layer with its steps, and then the model with the whole graph.
package importer
