package fit

import (
	"cmp"
	"slices"
	"sync"

	"basislab/models"
	"basislab/models/fit/train"
)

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

// MembersShare is the part of the progress bar that the training of the members takes.
const MembersShare = 0.8

// Tracker gathers the progress of a fit's members: the networks that it trains, perhaps at once.
type Tracker struct {
	mutex   sync.Mutex
	report  func(Progress)
	state   Progress
	members []memberProgress
	// firstMember numbers the members of a later start after those of the earlier ones.
	firstMember int
}

type memberProgress struct {
	rounds int
	done   float64
}

// Start begins the stage in which so many members are trained.
func (t *Tracker) Start(stage string, members int) {
	t.members = make([]memberProgress, members)
	t.Advance(stage, 0)
}

// Advance names the present stage, and the fraction of the whole fit that is done.
func (t *Tracker) Advance(stage string, fraction float64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.state.Stage, t.state.Fraction = stage, fraction
	t.tell()
}

// Step records a member's round. done is a guess, from 0 to 1, at how far that member is.
func (t *Tracker) Step(member int, n models.Network, trainingError, done float64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	m := &t.members[member]
	m.rounds++
	gain := max(done-m.done, 0) // the bar never moves back
	m.done += gain
	t.state.Fraction += MembersShare * gain / float64(len(t.members))

	step := Step{Member: t.firstMember + member, Round: m.rounds, Units: CountUnits(n), Error: trainingError}
	t.state.Steps = append(t.state.Steps, step)
	t.tell()
}

func (t *Tracker) forgetSteps() {
	t.state.Steps = nil
	t.firstMember = 0
}

func (t *Tracker) tell() {
	if t.report != nil {
		t.report(t.state) // steps are only appended, so the receiver may keep them
	}
}

// stepsByMember returns the steps in an order that does not depend on the threads.
func (t *Tracker) stepsByMember() []Step {
	byMember := func(a, b Step) int { return cmp.Compare(a.Member, b.Member) }
	return slices.SortedStableFunc(slices.Values(t.state.Steps), byMember)
}

// CountUnits counts a network's units by kind.
func CountUnits(n models.Network) map[string]int {
	counts := map[string]int{}
	for _, b := range n.Blocks {
		if !train.IsGiven(b) {
			counts[b.Kind.Name()] += b.Units
		}
	}
	return counts
}
