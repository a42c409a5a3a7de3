package hybrid

import (
	"basislab/models/fit/train"
)

// This file holds the constants of the default fit, in the order of the steps in doc.go.
// Features and a least-squares target are standardised, so lengths are in their deviations.
//
// Those that other recipes share stand with their methods: the starting prior in
// train/prior.go, the error of an exact fit in train/trainer.go,
// the bounds of MacKay's update and the charge for a degree of freedom in
// train/evidence.go, the warps in features/warp.go, and winsorising in likelihood/gaussian.go.

// The members (member.go).
const (
	// maxMemberRows bounds the rows on which one member grows. On a larger table each has its own sample.
	maxMemberRows = train.SearchRows
	// classesPerRowCost cuts that sample for many classes, since each adds a column to the Jacobian for every row.
	classesPerRowCost = 2
	// One member in sparsePeriod starts from the few inputs that clearly matter. The others start
	// from all, which suits a target with many weak causes. Up to fewFeatures, all is few anyway.
	sparsePeriod, fewFeatures = 2, 10
	// growthDecay shapes the progress bar: each unit is taken to leave this share of the growth still to do.
	growthDecay = 0.85
)

// Growth (grow.go).
const (
	// A member stops growing once it has more than maxGrownSize parameters, which limits the work of a step.
	maxGrownSize = 300
	// patience is how many rounds without a gain end the growth.
	patience = 3
	// A round gains if the risk falls by a nat, and by so much for each row: 0.2% of a regression's squared error.
	leastGain, leastGainPerRow = 1, 0.001
	// A round adds one more unit for every unitsPerExtraUnit present, so that the last rounds dominate the cost.
	unitsPerExtraUnit = 5
	// A unit is dead if its effect, summed over the rows, is at most deadEffect times the noise variance.
	deadEffect = 1
)

var (
	// roundSchedule is short, since the next unit will move the weights again.
	roundSchedule = train.Schedule{Rounds: 2, Steps: 3}
	// lastSchedule settles a member that has stopped growing.
	lastSchedule = train.Schedule{Rounds: 2, Steps: 4}
)

// The opening (grow.go): some sigmoids that are trained together can cross a plateau on which no single unit gains.
const (
	// One least-squares member in openingPeriod opens with openingUnits random sigmoids.
	openingPeriod, openingUnits = 4, 8
	// maxOpeningSize leaves it room to grow.
	maxOpeningSize = maxGrownSize / 2
	// openingNoisePrecision claims that the noise is small, so that the prior is too weak to flatten the new units.
	openingNoisePrecision = 10
	// An opening with more than maxOpeningFreedom degrees of freedom for each row has fitted the noise, and is abandoned.
	maxOpeningFreedom = 0.35
)

var (
	// The opening trains under that weak prior first, and then lets it adapt.
	weakOpeningSchedule = train.Schedule{Rounds: 1, Steps: 10, FixedPrior: true}
	openingSchedule     = train.Schedule{Rounds: 4, Steps: 4}
)

// Proposals (proposals.go).
const (
	// They are anchored on a new sample each time, so that one stubborn row cannot
	// anchor them all. It has two thirds of the rows, within these bounds.
	leastAnchorRows, mostAnchorRows = 10, 300
	// The residuals are split regionSplits times, into regions of leastRegionRows or more.
	regionSplits, leastRegionRows = 6, 2
	// leastAnchorSquare is the squared distance below which two anchors are one point.
	leastAnchorSquare = 1e-9
	// A sigmoid's projection rises by gentleRise or by steepRise from one anchor to the other: a ramp, and a step.
	gentleRise, steepRise = 2, 6
	// A broad Gaussian is sharper than 1/(the anchors' distance) by a factor whose logarithm is
	// random up to sharpnessLogRange. A narrow one takes the next such range.
	sharpnessLogRange = 1.2

	// axisProposals is how many units of each kind lie along a single input.
	axisProposals = 28
	// offAxisWeight is their weight on the other inputs. It is not 0, which a Gaussian's metric could never leave.
	offAxisWeight = 0.05
	// The logarithm of their sharpness is random up to axisLogRange.
	axisLogRange = 2
	// At sharpness 1 these make a sigmoid's step, and a Gaussian's bump, about as wide as the data.
	axisSigmoidSlope, axisGaussianScale = 1.5, 0.7
)

// Adding a unit (gains.go, add_unit.go).
const (
	// weightChargeShare is the part of the prior's charge for a proposal's weights
	// that counts against its gain. It is not all, since training will trim them.
	weightChargeShare = 0.3
	// presentJitter and candidateJitter, of a unit's squared length, keep the gains finite where units are collinear.
	presentJitter, candidateJitter = 1e-10, 1e-8
)

var (
	// The output weights of a unit on trial are linear, so one step finds them.
	trialOutputSchedule = train.Schedule{Rounds: 1, Steps: 1, FixedPrior: true}
	// A few more steps show what the unit can become. Both kinds are judged under the same prior.
	trialSchedule = train.Schedule{Rounds: 1, Steps: 3, FixedPrior: true}
)

// The active inputs (inputs.go, screening.go).
const (
	// maxActive bounds the inputs of one member, since a step costs the square of their number.
	maxActive = 80
	// A sparse start takes at least leastSparseInputs, so that it can find an interaction.
	leastSparseInputs = 2
	// A full start takes one input for every rowsPerInput, which the rows can determine, or leastFullInputs.
	rowsPerInput, leastFullInputs = 3, 4
	// leastInputFreedom is the degrees of freedom below which an input is dropped: the prior decides its weights.
	leastInputFreedom = 0.3
	// maxAdmitted is how many inputs may join in a round. What the first explain may leave no call for the rest.
	maxAdmitted = 3
	// admittedWeight is a new input's weight in every unit. It is small, but a Gaussian's metric has no gradient at 0.
	admittedWeight = 0.02

	// maxPartnerUnits bounds the units with which an idle input is tested for an interaction.
	maxPartnerUnits = 8
	// screeningRidge only keeps the test's equations solvable.
	screeningRidge = 1e-6
	// probeSlope, in tanh(probeSlope·x), spreads a standardised input over (−1, 1).
	probeSlope = 0.75
)

// Merging by leave-one-out error (merge_leave_one_out.go).
const (
	// A grown member's share goes as 1/error to the power grownSharePower.
	grownSharePower = 2
	// leastShare, of the largest, leaves out a member that would add only units and idle inputs.
	leastShare = 0.05
	// The grown members' error is optimistic, since their units were picked on the same rows.
	// It is raised by optimismRows/rows before a random-feature model is compared with it.
	optimismRows = 25
	// Such a model's share, against 1 for all the grown members, is the ratio of those
	// errors, up to maxErrorRatio, to the power randomSharePower. Below leastRandomShare it is left out.
	maxErrorRatio, randomSharePower, leastRandomShare = 2, 4, 0.1
)

// Random-feature models (random_features.go).
const (
	// With fewer rows their errors cannot be compared. With more, growth finds the weak effects too.
	leastRandomFeatureRows, mostRandomFeatureRows = 20, 2500
	// relevanceRows is the sample on which the features' relevance to the grown members is measured.
	relevanceRows = 200
	// relevanceFloor, shared among the features, leaves a chance to those that growth ignored.
	relevanceFloor = 0.05
	// Relevance is raised to these powers, which even it out, to pick features and to weigh them.
	localRelevancePower, broadRelevancePower = 0.3, 0.4

	// There are localUnitsPerRow local units for each row, up to maxLocalUnits. Of every ten, stepsInTen are steps.
	localUnitsPerRow, maxLocalUnits, stepsInTen = 2, 150, 3
	// localStepSlope makes a step about one deviation wide.
	localStepSlope = 4
	// A bump spans this range of features, as a path in a small tree does.
	leastBumpFeatures, mostBumpFeatures = 2, 4
	// bumpScale is shared among those features, and the logarithm of each one's part varies by bumpLogDeviation.
	bumpScale, bumpLogDeviation = 1.5, 0.4
	// maxBroadUnits is fewer, since broad units overlap.
	maxBroadUnits = 60
)

var (
	// broadSharpnesses are tried for the broad units. At 1, a typical row lies one width from the mean.
	broadSharpnesses = []float64{0.6, 1.3}
	// randomFeatureRidges are tried, as shares of the total variance of the units' values.
	randomFeatureRidges = []float64{2e-4, 0.01, 0.2, 3}
)

// Merging by folds (merge_folds.go).
const (
	// The rows are dealt into at least leastParts, so that a member trains on three quarters of them.
	// A large table has more, since maxHeldRows are enough to judge by.
	leastParts, maxHeldRows = 4, 1500
	// Above manyRows, members hardly differ, so half as many are trained.
	manyRows = 6000
	// maxSettlingRows bounds the rows, held ones included, on which a grown member is last trained.
	maxSettlingRows = 4 * maxMemberRows
	// Fewer than leastHeldRows cannot choose a mix. The expected log loss is then guessed.
	leastHeldRows, guessedLogLoss = 10, 0.3
	// Few held rows say little, so they must outweigh a pull, in nats, towards confidence 1 and an even mix.
	confidencePull, evenMixPull = 4, 16
	// prototypeHandicap, a factor on the loss, takes the grown members alone if they are nearly as good: they are far smaller.
	prototypeHandicap = 1.01
)

var (
	// prototypeShares are the parts of the mix that are tried for the prototype networks.
	prototypeShares = []float64{0, 0.25, 0.5, 0.75, 1}
	// confidences are the factors on the mixed scores that are tried. Those below 1 mend overconfident members.
	confidences = []float64{0.5, 0.7, 0.85, 1, 1.2}
)

// The design of the prototype networks (prototype_design.go).
const (
	// They have prototypesPerRootRow·√rows units, with rowsPerPrototype or more for each, up to maxPrototypes.
	prototypesPerRootRow, rowsPerPrototype, maxPrototypes = 3, 3, 250
	// A design is tried on a sample, with maxTrialPrototypes and one more for each class, to keep the trials cheap.
	trialRows, trialHeldRows, maxTrialPrototypes = 1500, 500, 100
	// enoughJudgedRows ends the trials before every fold has had its turn.
	enoughJudgedRows = 400
	// A table larger than that sample supports narrower units, which also train faster.
	// They narrow as its rows to the power narrowingPower, by maxNarrowing at most.
	narrowingPower, maxNarrowing = 0.25, 2
	// squareShare is what a feature's square counts for, beside the feature, in separating the classes.
	squareShare = 0.5
	// A separation loses chanceMultiple times what chance explains, and keeps at least a chanceDivisor-th of that.
	chanceMultiple, chanceDivisor = 1.5, 20
	// Features whose deviations differ by less than maxScaleRatio may be one kind of measurement, such as pixels.
	maxScaleRatio = 100
	// rowsPerCentre is how many of a class's rows k-means sees for each centre.
	rowsPerCentre = 50
	// biasRidge only keeps the starting weights' equations solvable.
	biasRidge = 1e-6
)

// The designs that are tried. A tie goes to the first, so each list starts with a middle value.
var (
	// At sharpness 1, a typical row lies one width from the mean.
	designSharpnesses = []float64{1.4, 0.7, 2.5, 4.5}
	// The ridges are for each row.
	designRidges = []float64{3e-4, 3e-5, 5e-3}
	// A gain turns fitted class indicators, which span 1, into scores.
	designGains = []float64{6, 3, 12}
)

// Training the prototype networks (prototypes.go).
const (
	// The rows on which a network is trained, its starting weights are fitted, and its progress is shown.
	prototypeRows, prototypeStartRows, prototypeShownRows = 40_000, 4000, 500
	// A metric entry may stray from its start by about half its size, and by a quarter of a typical entry if it is small.
	metricPrecision, typicalSquareShare = 4, 0.25
	// A centre is held within about a deviation of its start. Output weights are nearly free, since stopping early limits them.
	centrePrecision, prototypeOutputPrecision = 2, 0.005
	// prototypeSteps bounds the steps of L-BFGS.
	prototypeSteps = 150
	// The held rows are checked every checkPeriod steps, and at earlyCheck, since a small table overfits at once.
	checkPeriod, earlyCheck = 5, 2
	// Training ends after prototypePatience steps in which their loss has not fallen to prototypeGain of the best.
	prototypePatience, prototypeGain = 15, 0.995
)

// Distillation (synthetic.go, distil.go).
const (
	// The training set has real and synthetic rows: so many for each of the teacher's units, or at least so many.
	realRowsPerUnit, leastRealRows           = 12, 1000
	syntheticRowsPerUnit, leastSyntheticRows = 4, 500
	// validationRows of each sort measure the distance from the teacher.
	validationRows = 500
	// maxSyntheticCells bounds synthetic rows × features, so that a small file with thousands of
	// levels takes little memory. fewestSyntheticRows are made regardless.
	maxSyntheticCells, fewestSyntheticRows = 4_000_000, 100
	// With fewer than scarceRowsPerFeature, new rows lie off every line between the known ones.
	// Synthetic rows then leave that line by scarceDeviation of its length, along each feature.
	scarceRowsPerFeature, scarceDeviation = 15, 0.5
	// teacherNoiseShare stands for the noise in the teacher's labels, which need far less smoothing than the real ones.
	teacherNoiseShare = 0.05
	// curvatureFloor, of the mean, is added to each row's curvature: a confident row must stay confident.
	curvatureFloor = 0.2
	// surgeonJitter, of the rows' total curvature, lets the equations of duplicate units be solved.
	// If they still cannot be, the ridge grows by surgeonRidgeGrowth, up to maxSurgeonRidge.
	surgeonJitter, surgeonRidgeGrowth, maxSurgeonRidge = 1e-12, 10, 1e12
)

// Pruning (prune.go).
const (
	// pruneTolerance is how far the pruned network may stray from the teacher, as a share of the error expected on new rows.
	pruneTolerance = 0.02
	// leastExpectedError keeps that tolerance above rounding, on a table without noise.
	leastExpectedError = 1e-6
	// overlapDivisor tightens it after a merge by folds. Much of a log loss is the classes' overlap, which no network changes.
	overlapDivisor = 3
	// unitPrice is the share of the expected error that a unit of a regression must remove, to be worth reading.
	unitPrice = 0.0015
	// keptShare of the units stay at each step of the path.
	keptShare = 0.8
	// All the weights are trained again, for polishSteps, once the distance passes polishShare of the tolerance.
	polishSteps, polishShare = 6, 0.3
	// That waits until the size is polishedMembers times a member's, or leastPolishedUnits: earlier work is lost on the way down.
	polishedMembers, leastPolishedUnits = 4, 10
	// maxPolishWork is the cost of a step above which only the output weights are fitted again.
	maxPolishWork = 1e8
)

// A size that the user chose (fixed_size.go).
const (
	// Each member gives random subsets of its units as further starts: subsetsPerSpareUnit for each unit
	// too many, up to maxSubsets, and no more than can take a step within subsetWork operations.
	subsetsPerSpareUnit, maxSubsets, subsetWork = 2, 16, 1e7
	// All starts take a firstHeatDivisor-th of the steps, and the best of every startsPerFinalist take them all.
	firstHeatDivisor, startsPerFinalist = 5, 6
)

// fixedSizeBudget is a fraction of a second for each finalist.
var fixedSizeBudget = train.Budget{Work: 2e9, LeastSteps: 10, MostSteps: 300}

// Finishing (finish.go).
const (
	// finishingFraction is where the progress bar stands when the last training starts.
	finishingFraction = 0.9
	// The logarithm of the errors on new rows exceeds that of the leave-one-out residuals by optimismRate for each unit a
	// row beyond harmlessUnitsPerRow, up to mostOptimism. That was measured on 30 generated families of 40 to 400 rows.
	optimismRate, harmlessUnitsPerRow, mostOptimism = 3, 0.06, 0.35
)

// finishingBudget allows few steps on a large table, since the network starts near its minimum.
var finishingBudget = train.Budget{Work: 2e10, LeastSteps: 2, MostSteps: 20}
