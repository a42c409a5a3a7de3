package hybrid

import (
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/stack"
)

var networksSetting = fit.Setting{
	Name: "networks", Default: 4, Min: 1, Max: 64,
	Help: "How many models of each family the teacher averages. More are steadier and slower.",
}

// Recipe is the default fit.
var Recipe = &fit.Recipe{
	Name:       "hybrid",
	Summary:    "A small, sparse network of sigmoids and Gaussians that imitates larger models, with nothing to tune.",
	Settings:   []fit.Setting{fit.Units, networksSetting},
	Scaling:    features.Cyclic,
	Train:      fitHybrid,
	Sketch:     sketchHybrid,
	ClearsRows: true,
}

func fitHybrid(job *fit.Job) (*fit.Outcome, error) {
	teacher, err := stack.Fit(job, networksSetting.Int(job))
	if err != nil {
		return nil, err
	}
	outcome, err := imitate(job, teacher)
	if err != nil {
		return nil, err
	}
	return orInterpolant(job, outcome)
}

// sketchHybrid returns the residuals of the quickest of the teacher's families. Its network is only the line.
func sketchHybrid(job *fit.Job) (*fit.Outcome, error) {
	teacher, err := stack.Sketch(job, networksSetting.Int(job))
	if err != nil {
		return nil, err
	}
	return orInterpolant(job, &fit.Outcome{Network: teacher.Line.Network, Residuals: residualsOf(teacher, 0)})
}

// imitate returns a small network that follows the teacher, or else its line.
func imitate(job *fit.Job, teacher *stack.Stack) (*fit.Outcome, error) {
	wantedUnits := fit.Units.Int(job)
	if wantedUnits == 0 && lineIsAsGood(teacher) {
		return deliverLine(job, teacher)
	}

	job.Progress.Advance("Training one network to follow them", stack.ProgressShare)
	l := newLesson(job, teacher)
	first := l.firstNetwork()
	if err := job.Context.Err(); err != nil {
		return nil, err
	}
	job.Progress.Advance("Pruning it", fit.MembersShare)
	path := l.prune(first)
	if err := job.Context.Err(); err != nil {
		return nil, err
	}

	student := l.cheapest(path)
	if wantedUnits > 0 {
		return l.deliver(job, teacher, l.ofSize(wantedUnits, path, student), path)
	}
	student = l.improve(student)
	cost := l.cost(student)
	if l.grown != nil {
		grown := l.cheapest(l.grown)
		grownCost := l.costOfMember(grown, teacher.GrownError)
		if grownCost < cost {
			student, cost = grown, grownCost
		}
	}
	if l.costOfMember(teacher.Line.Network, teacher.Line.Error) < cost {
		return deliverLine(job, teacher)
	}
	return l.deliver(job, teacher, student, path)
}
