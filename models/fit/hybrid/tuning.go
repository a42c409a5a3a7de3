package hybrid

// This file holds the constants of the student, in the order of the steps in doc.go. Those of the teacher are in packages
// stack and grow. Features and a least-squares target are standardised, so lengths are in their deviations.

// The stack must make the held rows lineNats likelier than the line does, since its weights were fitted to them (line.go).
// It has stackWeights more of those than the line has, and each gains half a nat by chance.
const (
	stackWeights = 4
	lineNats     = stackWeights / 2.0
)

// The lesson (lesson.go).
const (
	// mostFeatures bounds those that the student sees.
	mostFeatures = 300
	// There are syntheticPerRow synthetic rows for each real one, and leastSyntheticRows more, up to mostSyntheticRows.
	syntheticPerRow, leastSyntheticRows, mostSyntheticRows = 10, 1000, 7000
	// realShare is the least number of real rows for each synthetic one.
	realShare = 0.3
	// examRows more measure the distance from the teacher.
	examRows = 1000
	// The sample is one row in rowsPerSampled, up to mostSampledRows.
	rowsPerSampled, mostSampledRows = 3, 2500
	// curvatureFloor, of the mean, is added to each row's curvature: a confident row must stay confident.
	curvatureFloor = 0.2
	// leastExpectedError keeps the cost above rounding, on a table without noise.
	leastExpectedError = 1e-8
)

// A classifier's units are read as a table with a column for each class, so its page is longer and its units count for more.
var (
	numberStyle = style{page: page{worth: 0.08, size: 150}, temperature: 1, teacherNoise: 0.05}
	classStyle  = style{page: page{worth: 0.1, size: 700, unitLength: 20}, temperature: 1.5, teacherNoise: 0.02}
)

// The cost (cost.go).
const (
	// outputLength is what the place of an output weight adds to the length, even if the weight is 0.
	outputLength = 2
	// slightWorth keeps a network of many pages from growing for nothing.
	slightWorth = 0.015
	// memberHandicap is about what the stack gains by averaging its folds, which held rows cannot show.
	memberHandicap = 0.03
)

// Synthetic rows (synthetic.go).
const (
	// mostSyntheticCells bounds rows × features, so that a small file with thousands of
	// levels takes little memory. fewestSyntheticRows are made regardless.
	mostSyntheticCells, fewestSyntheticRows = 4_000_000, 100
	// A point comes from planeRows: a row and two neighbours.
	planeRows = 3
	// It goes meanStep of the way to the nearer, and a normal step of stepDeviation of the way to each.
	meanStep, stepDeviation = 0.3, 0.6
	// Each point has its own chance, in this range, that an input of few values takes the neighbour's.
	leastSwapChance, mostSwapChance = 0.2, 0.5
	// Few values are mostDiscreteValues at most, with leastRowsPerValue for each.
	mostDiscreteValues, leastRowsPerValue = 12, 4
)

// Sparse training (sparse.go).
const (
	// Adam's rate rises from nearly 0 over the first warmingShare of the steps, and falls to 0 over the last coolingShare.
	warmingStart, warmingShare, coolingShare = 0.002, 0.1, 0.6
	// The softness falls to lastSoftness over the first hardeningShare: from a lasso to nearly a count.
	lastSoftness, hardeningShare = 0.05, 0.7
	// Idle weights are cut after cuttingShare of the steps.
	cuttingShare = 0.6
	// A weight is idle below these shares of its price. Newton's is less, since no training follows the cut.
	adamIdleShare, newtonIdleShare = 1, 0.1
	// Newton's steps have one softness. newtonRidge, of the price, holds the parameters that have no price.
	newtonSoftness, newtonRidge = 0.01, 0.02
	// They end once one gains less than newtonTolerance of the objective.
	newtonTolerance = 1e-4
	// zeroSquare keeps the ridge of a weight of 0 finite, and negligibleCurvature, of that ridge, leaves it out of JᵀJ.
	zeroSquare, negligibleCurvature = 1e-14, 0.05
	// Below leastFloat32Error, JᵀJ is formed in float64.
	leastFloat32Error = 2e-3
)

// Choosing units (surgery.go).
const (
	// surgeonRidge, of the price, keeps near twins from taking large and opposite weights.
	// If the equations still cannot be solved, it grows by surgeonRidgeGrowth, up to mostSurgeonRidge.
	surgeonRidge, surgeonRidgeGrowth, mostSurgeonRidge = 0.3, 10, 1e12
)

// The first network (start.go).
const (
	// It has firstShare of the teacher's units, or leastFirstUnits.
	firstShare, leastFirstUnits = 0.12, 16
	// The courses below are for usualLessonRows. Their steps grow with the rows to the power effortPower.
	usualLessonRows, effortPower = 10_000, 0.7
	// It is widened at most mostWidenings times, to wideningFactor times its units and wideningUnits more.
	mostWidenings, wideningFactor, wideningUnits = 3, 1.5, 2
	// That ends at a distance of closeEnough times the expected error, or once the cost falls by less than worthwhileGain.
	closeEnough, worthwhileGain = 0.04, 0.01
	// Each widening draws so many sets of proposals, and drops their weights below slightWeight of the largest.
	proposalDraws, slightWeight = 2, 0.1
)

var (
	opening  = course{steps: 1500, rate: 0.025, softness: 1}
	widening = course{steps: 1200, rate: 0.025, softness: 0.5}
)

// Pruning (prune.go).
const (
	// keptShare of the units stay at each step of the path.
	keptShare = 0.7
	// A step from the cheapest network so far is halved if it adds leapCost, which is a third more error.
	leapCost = 0.3
	// A network on the path is polished once its distance passes polishShare of the expected error.
	polishShare = 0.01
	// One that costs hopelessCost more than the best will not be chosen, and gets hopelessEffort, which is enough to plot it.
	hopelessCost, hopelessEffort = 0.03, 0.3
	// The grown rival and the chosen network get more.
	rivalEffort, lastEffort = 2, 3
	// Polishing takes newtonSteps where the expected error is below preciseError,
	// and a step takes under mostNewtonWork operations.
	newtonSteps, preciseError, mostNewtonWork = 5, 0.02, 2e8
	// fixedSizeSteps are Newton's, for each start of a size that the user chose.
	fixedSizeSteps = 20
)

var polishing = course{steps: 800, rate: 0.015, softness: 0.2}

// Training on the real targets (finish.go).
const (
	// finishingFraction is where the progress bar then stands.
	finishingFraction = 0.9
	// The teacher is out of reach at a distance of farShare of the expected error. Plenty of rows are rowsPerNumber.
	farShare, rowsPerNumber = 0.05, 25
	// finishingNats is the price of a number over all the rows.
	finishingNats = 0.1
	// The network starts near its minimum, so it takes leastFinishingSteps of Newton's, if each is under mostFinishingWork.
	leastFinishingSteps, mostFinishingWork = 3, 1e10
	// It takes up to mostNewtonFinishingSteps, if together they are under slightFinishingWork.
	mostNewtonFinishingSteps, slightFinishingWork = 40, 2e9
	// Otherwise Adam goes through the rows finishingEpochs times, in mostFinishingSteps at most, at a low rate.
	finishingEpochs, mostFinishingSteps, finishingRate = 10, 20_000, 0.005
)

// A table without noise (interpolant.go).
const (
	// A small network whose squared error is below exactEnough, of the target's variance, has found the function itself.
	exactEnough = 1e-7
	// Without noise the error falls with the rows, up to manyRuns at least.
	// A table is not worth testing if the network's errors add up to the variance of mostMissedRuns.
	mostMissedRuns, manyRuns = 25, 500
	// Otherwise it gives way to a Gaussian process whose error is under interpolantShare of its own.
	interpolantShare = 0.7
)
