package models

import (
	"math"
	"slices"

	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/table"
)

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

// Family is how a target's variance follows its mean μ. The empty family is an even scatter on the link's scale.
type Family string

// Poisson goes with the log link, and has a variance in proportion to μ.
// Binomial goes with the logit link, and has one in proportion to μ·(Ceiling − μ).
const (
	Poisson  Family = "poisson"
	Binomial Family = "binomial"
)

// Admits reports whether finite raw values could all train a model of this target. Missing ones do not count.
func (v Variable) Admits(y []float64) bool {
	isRefused := func(value float64) bool { return !math.IsNaN(value) && !v.admitsValue(value) }
	return !slices.ContainsFunc(y, isRefused)
}

func (v Variable) admitsValue(y float64) bool {
	switch {
	case v.Type == table.Category:
		return y >= 0 && y < float64(len(v.Levels))
	case v.Family != "":
		return !math.IsNaN(v.applyLink(y))
	}
	return dense.IsFinite(v.applyLink(y))
}

// Encode takes a target's number from the user's units to those in which its likelihood fits it.
// Unlike [Variable.Standardise], it is finite for every value that the target admits.
func (v Variable) Encode(y float64) float64 {
	return v.Likelihood().(likelihood.WithInterval).Target(v.Standardise(y))
}

// Prediction takes a target's score to the user's units.
func (v Variable) Prediction(score float64) float64 { return v.Clip(v.Restore(score)) }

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
	switch v.Link {
	case LogLink:
		return v.Family == "" || v.Family == Poisson
	case LogitLink:
		return (v.Family == "" || v.Family == Binomial) && v.Ceiling != nil && *v.Ceiling > 0
	}
	return v.Link == "" && v.Family == ""
}
