// Package hybrid is the default recipe. A large and accurate teacher labels many rows, and one small, sparse network of
// sigmoids and Gaussians learns to give the same answers. The steps are the same for every likelihood.
// The constants are in tuning.go.
//
// Before it starts, package fit has settled the target's link, and package features has standardised
// the rows and warped the inputs that have a long tail. fitHybrid, in recipe.go, then takes these steps.
//
//  1. Package stack trains the teacher, and measures its error on held rows.
//     If its line does as well there, that line is the result (line.go).
//  2. The teacher labels the training rows, and synthetic rows around them (lesson.go, synthetic.go).
//     From here on a network is judged by one cost, which weighs its error against its length (cost.go).
//  3. Optimal Brain Surgeon picks the best of the teacher's own units (surgery.go). They are trained under
//     a price on each weight, which sets many to 0 (sparse.go). More units join while they pay (start.go).
//  4. Units are then removed, down to one, with some training after each step. The cheapest network on that path
//     is trained for longer (prune.go). One of the teacher's grown networks, or its line, wins if it is cheaper still.
//     If the user set the size, that size is trained from several starts (fixed_size.go).
//  5. The network gets the teacher's residuals, made larger by its distance from the
//     teacher. Where the real targets have more to tell than the teacher, it is trained on them last (finish.go).
//  6. If the rows have no noise, a Gaussian process through them may take its place (interpolant.go).
//
// Package fit then sizes the interval from the residuals, and moves any centre that lies on a row.
//
// Source: Buciluă, Caruana and Niculescu-Mizil (2006), Model compression; Hinton, Vinyals and Dean (2015), for the temperature.
package hybrid
