package fit

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"basislab/internal/parallel"
	"basislab/models"
)

// job is one fit in progress.
type job struct {
	ctx      context.Context
	data     data
	settings Settings
	seed     uint64
	progress tracker
	replay   []Frame
	replayed int // the member whose growth is recorded
	recorded int // parameters in the replay
}

// The random streams of a fit. Each member has its own, so the order in which
// threads run changes nothing.
const (
	foldStream = iota + 1
	pruneStream
	intervalStream
	firstMemberStream
)

func (j *job) stream(n int) *rand.Rand {
	return rand.New(rand.NewPCG(j.seed, uint64(n))) //nolint:gosec // repeatable by design
}

// parallel calls work for 0, …, n−1 on the job's threads, and returns the first error.
func (j *job) parallel(n int, work func(i int) error) error {
	faults := make([]error, n)
	parallel.Each(j.ctx, n, func(i int) { faults[i] = work(i) })
	return cmp.Or(faults...)
}

// Step is the state of one of a fit's networks after a round of training.
type Step struct {
	Member int `json:"member"`
	Round  int `json:"round"`
	// Units counts the units of each kind.
	Units map[string]int `json:"units"`
	// Error is on the training rows: MSE over variance, or log loss.
	Error float64 `json:"error"`
}

// Progress is how far a fit has come.
type Progress struct {
	Stage    string  `json:"stage"`
	Fraction float64 `json:"fraction"`
	Steps    []Step  `json:"steps"`
}

// tracker gathers progress from members that run at once.
type tracker struct {
	mutex   sync.Mutex
	report  func(Progress)
	state   Progress
	members []float64 // how far each has come
	rounds  []int
	// firstMember numbers the members of a later start after those of the earlier ones.
	firstMember int
}

// membersShare is the part of the progress bar that the members take.
const membersShare = 0.8

func (t *tracker) start(stage string, members int) {
	t.members, t.rounds = make([]float64, members), make([]int, members)
	t.advance(stage, 0)
}

func (t *tracker) advance(stage string, fraction float64) {
	t.update(func() { t.state.Stage, t.state.Fraction = stage, fraction })
}

// step records a member's round. done is a guess, from 0 to 1, at how far that member is.
func (t *tracker) step(member int, n models.Network, trainingError, done float64) {
	t.update(func() {
		t.rounds[member]++
		t.state.Steps = append(t.state.Steps, Step{t.firstMember + member, t.rounds[member], CountUnits(n), trainingError})
		gain := max(done-t.members[member], 0)
		t.members[member] += gain
		t.state.Fraction += membersShare * gain / float64(len(t.members))
	})
}

func (t *tracker) update(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change()
	if t.report != nil {
		t.report(t.state) // steps are only appended, so the receiver may keep them
	}
}

func (t *tracker) sortedSteps() []Step {
	return slices.SortedStableFunc(slices.Values(t.state.Steps), func(a, b Step) int { return cmp.Compare(a.Member, b.Member) })
}

// CountUnits counts a network's units by kind.
func CountUnits(n models.Network) map[string]int {
	counts := map[string]int{}
	for _, b := range n.Blocks {
		if b.Kind != (given{}) {
			counts[b.Kind.Name()] += b.Units
		}
	}
	return counts
}
