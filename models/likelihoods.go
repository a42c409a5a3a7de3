package models

import (
	"basislab/models/likelihood"
	"basislab/models/table"
)

// Likelihoods is the registry of the kinds of target. Each rule returns a likelihood,
// or nil for a variable that is not of its kind. The first that applies decides.
var Likelihoods = []func(target Variable) likelihood.Likelihood{
	softmaxForCategory,
	quasiForFamily,
	gaussianForAny,
}

// Likelihood says how the variable, as a target, depends on a network's scores.
func (v Variable) Likelihood() likelihood.Likelihood {
	for _, rule := range Likelihoods {
		chosen := rule(v)
		if chosen != nil {
			return chosen
		}
	}
	panic("models: the last rule of Likelihoods must take every variable")
}

func softmaxForCategory(target Variable) likelihood.Likelihood {
	if target.Type != table.Category {
		return nil
	}
	return likelihood.Softmax(len(target.Levels))
}

func quasiForFamily(target Variable) likelihood.Likelihood {
	switch target.Family {
	case Poisson:
		return likelihood.Poisson
	case Binomial:
		return likelihood.Binomial
	}
	return nil
}

func gaussianForAny(Variable) likelihood.Likelihood { return likelihood.Gaussian{} }
