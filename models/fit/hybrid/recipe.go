package hybrid

import (
	"fmt"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/features"
)

var networksSetting = fit.Setting{
	Name: "networks", Default: 4, Min: 1, Max: 64,
	Help: "How many networks to grow and merge. More are steadier and slower.",
}

// Recipe is the default fit.
var Recipe = &fit.Recipe{
	Name:        "hybrid",
	Summary:     "Sigmoid and Gaussian units, grown, merged and pruned with nothing to tune.",
	Settings:    []fit.Setting{fit.Units, networksSetting},
	Scaling:     features.Warped,
	Train:       fitHybrid,
	ClearsRows:  true,
	ChoosesLink: true,
	Optimism:    optimism,
}

func fitHybrid(job *fit.Job) (*fit.Outcome, error) {
	wantedUnits := fit.Units.Int(job)
	teacher, err := growTeacher(job, wantedUnits)
	if err != nil {
		return nil, err
	}

	// From here on the work is over the features that the teacher uses.
	job.Progress.Advance("Merging and pruning", fit.MembersShare)
	used := teacher.network.UsedInputs()
	problem := job.Problem.WithFeatures(used)
	narrowTeacher := teacher.over(used)

	path, chosen, err := prune(job, narrowTeacher, problem, wantedUnits)
	if err != nil {
		return nil, err
	}
	residuals, err := finish(job, teacher, path[chosen], problem, narrowTeacher.prior)
	if err != nil {
		return nil, err
	}

	for i, n := range path {
		path[i] = overAllFeatures(n, used, job.Problem.Features())
	}
	outcome := &fit.Outcome{Network: path[chosen], Path: path, Residuals: residuals}
	recordPruning(job.Replay, teacher.network, path[1:chosen+1])
	if outcome.Network.Units() < wantedUnits {
		supported := message.Count(outcome.Network.Units(), "unit")
		outcome.Notes = append(outcome.Notes, message.Notef("The rows support only %s, not %d.", supported, wantedUnits))
	}
	return outcome, nil
}

// growTeacher grows the members and merges them. If they have fewer units than
// the user wants, it does so again, and makes each grow to its share of those.
func growTeacher(job *fit.Job, wantedUnits int) (*teacher, error) {
	merge := mergeByFolds
	if job.Problem.IsNumber() {
		merge = mergeByLeaveOneOut
	}
	t, err := merge(job, 0)
	if err != nil || t.network.Units() >= wantedUnits {
		return t, err
	}
	job.Replay.Frames = nil
	unitsEach := (wantedUnits + len(t.members) - 1) / len(t.members)
	return merge(job, unitsEach)
}

func recordPruning(replay *fit.Recorder, teacher models.Network, pruned []models.Network) {
	text := fmt.Sprintf("The networks are averaged into one of %s.", message.Count(teacher.Units(), "unit"))
	replay.Record(fit.Frame{Kind: "merge", Text: text, Network: &teacher})
	for _, n := range pruned {
		text := fmt.Sprintf("It is pruned to %s, which are trained to follow the average.", message.Count(n.Units(), "unit"))
		replay.Record(fit.Frame{Kind: "prune", Text: text, Network: &n})
	}
}
