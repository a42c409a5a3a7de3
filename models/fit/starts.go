package fit

import (
	"slices"

	"basislab/models"
)

var startsSetting = Setting{Name: "starts", Default: 1, Min: 1, Max: 32, Help: "Average this many networks, each from its own random start."}

// fitStarts fits once or, for a recipe with several starts, averages as many fits.
// The interval stays the first one's, which errs on the wide side.
func (r *Recipe) fitStarts(j *job) (*outcome, error) {
	found, err := r.fit(j)
	starts, _ := j.settings[startsSetting.Name].(int)
	if err != nil || starts < 2 {
		return found, err
	}
	networks, replay := []models.Network{found.network}, j.replay
	for ; len(networks) < starts; networks = append(networks, found.network) {
		j.seed, j.progress.firstMember = j.stream(foldStream).Uint64(), j.progress.firstMember+len(j.progress.members)
		next, err := r.fit(j)
		if err != nil {
			return nil, err
		}
		found.network = next.network
	}
	found.network, j.replay = models.Blend(networks, slices.Repeat([]float64{1 / float64(starts)}, starts)), slices.Clip(replay)
	if replay != nil {
		j.record(Frame{Kind: "merge", Text: "That was the first start. The others are built alike, and all are averaged."}, models.Network{})
	}
	return found, nil
}
