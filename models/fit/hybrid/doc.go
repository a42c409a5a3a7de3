// Package hybrid is the default recipe. It grows several networks of sigmoids
// and Gaussians, averages them into a large and accurate teacher, and prunes
// that to a small network which imitates it. Its own constants are in tuning.go,
// which also says where those are that it shares with other recipes.
//
// Before it starts, package fit has settled the target's link, and package features has standardised
// the rows and warped the inputs that have a long tail. fitHybrid, in recipe.go, then takes these steps.
//
// # 1. Grow the members (member.go, grow.go)
//
// Each member starts as a constant, and repeats a round until its estimated risk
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
// In its first round, one member in four of a least-squares fit adds several random
// sigmoids at once: the opening. The network that is kept is that of the last round
// which lowered the risk by a worthwhile amount.
//
// # 2. Merge them into a teacher (teacher.go)
//
// The members are weighed by their errors on rows that they did not see. There
// are two ways to find those errors. The target decides between them, and that
// way also sets how closely step 3 follows the teacher, and whether there is a step 4:
//
//   - A number has leave-one-out residuals, so every member trains on all
//     the rows (merge_leave_one_out.go). On a small table, random-feature models
//     join them (random_features.go).
//   - Classes give each member a fold to hold out (merge_folds.go).
//     Networks of class prototypes join them (prototypes.go), whose
//     widths are chosen first (prototype_design.go).
//
// # 3. Prune the teacher (prune.go)
//
// The teacher labels the training rows, and synthetic rows between them
// (synthetic.go). Optimal Brain Surgeon removes units, and the rest are trained
// to follow those labels (distil.go). The smallest network that stays close to
// the teacher is chosen, or a smaller one if the units that it lacks gain too little.
// If the user set the size, that size is trained from several starts (fixed_size.go).
//
// # 4. Finish (finish.go)
//
// After a merge by leave-one-out error, the chosen network gets the residuals to
// expect of it. On a large table it is first trained on all the rows. Package fit
// then sizes the interval from those, and moves any centre that lies on a row.
package hybrid
