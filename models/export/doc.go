// Package export writes models and their answers for other programs.
//
// export.go lists the formats. Each walks the formula of a block's kind, so none knows any kind.
//
//   - code.go and templates: Python and R
//   - onnx_write.go and onnx_levels.go: ONNX
//   - latex.go: LaTeX, from the equations of equations.go, with algebra.go for their sums and latex_text.go for the user's text
//   - target.go: a regression's link and limits, in each format; groups.go: the offsets of known groups
//   - spelling.go: how the exports read values; needs.go: what each tells its user of that
//   - predictions.go: predictions and activations as CSV
package export
