// Package export writes models and their answers for other programs.
//
// export.go lists the formats. Each walks the formula of a block's kind, so none knows any kind.
//
//   - layers.go: the steps of a layer, which all formats follow; functions.go: the activation functions, in each format
//   - code.go, code_layers.go and templates: Python and R
//   - onnx_write.go, onnx_layers.go and onnx_levels.go: ONNX
//   - latex.go: LaTeX, from the equations of equations.go, with algebra.go for their sums and latex_text.go for the user's text
//   - latex_layers.go and latex_vectors.go: a deep model as matrix equations; latex_size.go: the limit on what is printed
//   - target.go: a regression's link and limits, in each format; groups.go: the offsets of known groups
//   - spelling.go: how the exports read values; needs.go: what each tells its user of that
//   - predictions.go and activations.go: those as CSV
package export
