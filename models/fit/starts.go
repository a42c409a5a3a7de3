package fit

import (
	"slices"

	"basislab/models"
)

// averageStarts trains once or, for a recipe with several starts, averages as many networks.
// The replay and the residuals stay the first one's, so the interval errs on the wide side.
func (r *Recipe) averageStarts(job *Job) (*Outcome, error) {
	outcome, err := r.Train(job)
	if err != nil {
		return nil, err
	}
	starts := Starts.Int(job)
	if starts == 1 {
		return outcome, nil
	}

	firstReplay := slices.Clip(job.Replay.Frames)
	networks := []models.Network{outcome.Network}
	for len(networks) < starts {
		job.seed = job.Stream(FoldStream).Uint64()
		job.Progress.firstMember += len(job.Progress.members)
		next, err := r.Train(job)
		if err != nil {
			return nil, err
		}
		networks = append(networks, next.Network)
	}
	outcome.Network = models.Blend(networks, slices.Repeat([]float64{1 / float64(starts)}, starts))

	job.Replay.Frames = firstReplay
	if len(firstReplay) > 0 {
		const text = "That was the first start. The others are built alike, and all are averaged."
		job.Replay.Record(Frame{Kind: "merge", Text: text})
	}
	return outcome, nil
}
