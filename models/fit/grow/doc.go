// Package grow builds a network of sigmoids and Gaussians unit by unit. Its constants are in tuning.go.
//
// The network starts as a constant, and repeats a round until its estimated risk
// on new rows stops falling, it is too large, or it fits exactly. A round is:
//
//   - Drop the units that the prior has flattened, and winsorise the targets (grow.go).
//   - Drop the inputs that the rows do not determine (inputs.go), and admit those
//     that a score test on the residuals calls for (screening.go).
//   - Propose units where the residuals are large (proposals.go), and rank them
//     by the fall in loss that each would give (gains.go).
//   - Train the best sigmoid and the best Gaussian, and add the one with the
//     higher evidence (add_unit.go). A larger network adds several in this way.
//   - Train all the weights, and move the prior by MacKay's rule (train.Trainer).
//
// The network that is kept is that of the last round which lowered the risk by a worthwhile amount.
package grow
