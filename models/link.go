package models

import "math"

// Link is the function of a target that a network models. The empty link is the identity.
type Link string

// The links. A target that has one is predicted as
//
//	log:    exp(Mean + Scale·score)
//	logit:  Ceiling / (1 + exp(−(Mean + Scale·score)))
//
// and either is the target's mean, not its median.
const (
	LogLink   Link = "log"
	LogitLink Link = "logit"
)

// applyLink takes a value from the user's units to the link's scale. It is infinite at a limit.
func (v Variable) applyLink(y float64) float64 {
	switch v.Link {
	case LogLink:
		return math.Log(y)
	case LogitLink:
		return math.Log(y / (*v.Ceiling - y))
	}
	return y
}

// invertLink undoes applyLink.
func (v Variable) invertLink(linked float64) float64 {
	switch v.Link {
	case LogLink:
		return math.Exp(linked)
	case LogitLink:
		return *v.Ceiling / (1 + math.Exp(-linked))
	}
	return linked
}

// Clip holds a prediction or a bound within the target's Floor and Ceiling.
func (v Variable) Clip(y float64) float64 {
	if v.Floor != nil {
		y = max(y, *v.Floor)
	}
	if v.Ceiling != nil {
		y = min(y, *v.Ceiling)
	}
	return y
}

// linkIsValid reports whether the link is known, and has the limits that it needs.
func (v Variable) linkIsValid() bool {
	if v.Floor != nil && v.Ceiling != nil && *v.Floor >= *v.Ceiling {
		return false
	}
	return v.Link == "" || v.Link == LogLink || v.Link == LogitLink && v.Ceiling != nil && *v.Ceiling > 0
}
