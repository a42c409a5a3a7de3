package stack

import "basislab/models/fit/kernel"

// Features and a least-squares target are standardised, so lengths are in their deviations.

// The rows and the folds (design.go).
const (
	// A stack trains on mostRows at most, and on fewer if they would have more than mostCells, down to leastSampledRows.
	mostRows, mostCells, leastSampledRows = 20_000, 10_000_000, 2000
	// leastRows is what it takes to hold some out.
	leastRows = 5
	// Below fewRows each row is precious, so there are fewRowsFactor times as many folds, and each leaves out less.
	fewRows, fewRowsFactor = 50, 2
	// Above manyRows the members hardly differ, so half as many are trained.
	manyRows = 6000
	// The rows are dealt into at least leastParts, so that a member trains on three quarters of them.
	// A large table has more, since mostHeldRows in each are enough to judge by.
	leastParts, mostHeldRows = 4, 1500
)

// Progress.
const (
	// ProgressShare is the part of the bar that a stack takes. Its networkFamilies fill it.
	ProgressShare, networkFamilies = 0.6, 2
	// growthDecay shapes it: each unit is taken to leave this share of a network's growth still to do.
	growthDecay = 0.85
	// shownRows is the sample on which a wide network's error is shown.
	shownRows = 300
)

// mostDirectLine bounds the side of the system that a line solves. Five are fitted, so descent pays early.
const mostDirectLine = 500

// The wide networks (wide.go).
const (
	// mostWideFeatures bounds the cost of a step. Each fold screens the features for itself, so its held rows stay unseen.
	mostWideFeatures = 256
	// A table of wideStepsRows allows wideSteps. They grow with the root of the rows, from leastWideRows.
	wideSteps, wideStepsRows, leastWideRows = 800, 1000, 300
	// A copy is cooled in coolingSteps of the steps so far.
	coolingSteps = 0.25
	// A later stage is kept even if its error is stageSlack times the least,
	// since an average of networks overfits later than one.
	// Training ends at stagePatience times the steps of the stage that is kept.
	stageSlack, stagePatience = 1.03, 3
	// That stage then trains on all the rows, for allRowsSteps of its steps, from allRowsRate of the rate.
	allRowsSteps, allRowsRate = 0.25, 0.3
	// The penalty is wideLasso·|input weight| + wideDecay·weight²/2, in nats.
	wideLasso, wideDecay = 0.2, 0.005
)

var (
	// stageShares are the shares of the steps at which the networks are judged.
	stageShares = []float64{1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 0.8}
	// temperings are the factors on a classifier's scores that are tried, beside 1.
	temperings = []float64{0.8, 0.6}
)

// Their starts (wide_start.go).
const (
	wideSigmoids, sigmoidRate = 24, 0.1
	// There are prototypesPerRoot·√(rows·(classes − 1)) prototypes, or leastPrototypes.
	prototypesPerRoot, leastPrototypes = 0.5, 16
	// At sharpness 1 a typical row lies one width from the mean. These two are for the least number of
	// prototypes. The sharpness grows, and the rate falls, with a power of their number.
	prototypeSharpness, prototypeRate = 1.5, 0.03
	sharpnessPower, ratePower         = 0.35, 0.25
	// prototypeVote is what one adds at its centre to the score of its class.
	prototypeVote = 4
	// rowsPerCentre is how many of a class's rows k-means sees for each.
	rowsPerCentre = 50
)

// The Gaussian process (process.go).
const (
	// The kernel is learned on kernelRows, and a process has at most mostProcessRows. Both cost the cube of their rows.
	kernelRows, mostProcessRows = 300, 1000
	// The search starts from a broad kernel, and noise that is a tenth of the signal.
	kernelSharpness, startingKernelRidge = 0.6, 0.1
	// leastSharingFeatures numbers may be one kind of measurement, unless a deviation is over mostScaleRatio times their median.
	leastSharingFeatures, mostScaleRatio = 10, 10
	// They share one scale if that makes the rows sharedScaleNats likelier.
	sharedScaleNats = 2
	// The smooth shape starts smoothSharpness times as narrow as the rough one, and must make the rows smoothNats likelier.
	smoothSharpness, smoothNats = 2, 2
	// A curve through a handful of rows is about as uncertain as one of them, so a new row misses it by curveErrorPerNoise.
	curveErrorPerNoise = 2
)

// The indicators of classes say less about the length scales than a number does, so those are held closer together.
var (
	numberSearch = kernel.Search{Steps: 14, LeastGain: 1, Pull: 8, LeastRidge: 1e-6}
	smoothSearch = kernel.Search{Steps: 5, LeastGain: 1, Pull: 100, LeastRidge: 1e-6}
	classSearch  = kernel.Search{Steps: 8, LeastGain: 1, Pull: 16, LeastRidge: 1e-6}
)

// The weights (weights.go).
const (
	// evenPull is in nats. Few held rows say little, so they must outweigh it to leave an even mix.
	evenPull = 1
	// These are the precisions of the logarithm of the confidence. A number's should stay all but 1.
	numberConfidencePull, classConfidencePull = 1000, 8
	// leastShare leaves out a family that would cost more time than it gains.
	leastShare    = 0.02
	weighingSteps = 30
)

// Relevance (relevance.go).
const (
	// relevanceRows is the sample on which it is measured.
	relevanceRows = 200
	// leastNetworkWeight gives the networks a say even where the trees or the process have all the weight.
	leastNetworkWeight = 0.005
	// relevanceFloor, shared among the features, leaves a chance to those that the networks ignore.
	relevanceFloor = 0.01
)
