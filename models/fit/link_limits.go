package fit

import (
	"regexp"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/table"
)

// The ceilings of a proportion and of a percentage.
const whole, wholePercent = 1.0, 100.0

const (
	// leastProportionReach is how far towards 1 the values must reach for that to count as their ceiling.
	// Smaller ones are as likely to be an amount in a large unit.
	leastProportionReach = 0.5
	// Values crowd under 100 if crowdShare of them, and leastCrowdRows, lie at crowdedPercent or above.
	// That is twice the share that evenly spread values have there.
	crowdedPercent, crowdShare, leastCrowdRows = 95, 0.1, 5
)

var (
	percentageName = regexp.MustCompile(`(?i)%|per[ _.]?cent(age)?($|[^a-z])|(^|[^a-z])pct($|[^a-z])`)
	proportionName = regexp.MustCompile(`(?i)(^|[^a-z])(proportion|prop|fraction|share|probability|prob)($|[^a-z])`)
)

// withLimits gives a target of numbers that is never negative the floor 0, and a proportion its ceiling.
func withLimits(target models.Variable, y []float64) models.Variable {
	if target.Type != table.Number || len(y) == 0 || floats.Min(y) < 0 {
		return target
	}
	target.Floor = new(0.0)
	switch {
	case isPercentage(target, y):
		target.Ceiling = new(wholePercent)
	case isProportion(target, y):
		target.Ceiling = new(whole)
	}
	return target
}

func isProportion(target models.Variable, y []float64) bool {
	largest := floats.Max(y)
	return largest <= whole && (largest > leastProportionReach || proportionName.MatchString(target.Name))
}

// isPercentage needs a name or a unit that says so, or values that come from afar to crowd under 100.
func isPercentage(target models.Variable, y []float64) bool {
	if floats.Max(y) > wholePercent {
		return false
	}
	if percentageName.MatchString(target.Label()) {
		return true
	}
	crowd := floats.Count(func(v float64) bool { return v >= crowdedPercent }, y)
	isCrowded := crowd >= leastCrowdRows && float64(crowd) >= crowdShare*float64(len(y))
	return isCrowded && floats.Min(y) < wholePercent/2
}
