package grow

import "basislab/models/fit/train"

// This file holds the constants of growth. Features and a least-squares target are standardised,
// so lengths are in their deviations.

// Growth (grow.go).
const (
	// A network stops growing once it has more than maxGrownSize parameters, which limits the work of a step.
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
	// lastSchedule settles a network that has stopped growing.
	lastSchedule = train.Schedule{Rounds: 2, Steps: 4}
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
	// maxActive bounds the inputs of one network, since a step costs the square of their number.
	maxActive = 80
	// Growth starts with at least leastFirstInputs, so that it can find an interaction.
	leastFirstInputs = 2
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
