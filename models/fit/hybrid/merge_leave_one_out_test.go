package hybrid

import (
	"math"
	"slices"
	"testing"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
)

// A row's own target must not move the score by which it is judged, whether or not the member trained on it.
func TestMembersAreJudgedOnRowsThatTheyDidNotSee(t *testing.T) {
	p := problemOf(fittest.Function(1, maxMemberRows+200, 2, 0.3, fittest.StepAndBump))
	job := fit.NewJob(t.Context(), p, nil, 0)
	job.Progress.Start("", 1)
	m, err := growJudgedMember(job, p, memberPlan{}, dense.Indices(p.Rows()), p.X)
	if err != nil {
		t.Fatal(err)
	}
	trainingRows := dense.Sample(job.MemberStream(0), p.Rows(), maxMemberRows) // the member's first draw
	fitted := m.network.Evaluate(p.X).Data
	for r, y := range p.Y.Data {
		leftOut := m.leftOut.Data[r]
		trained := slices.Contains(trainingRows, r)
		if trained && math.Abs(leftOut-y) <= math.Abs(fitted[r]-y) || !trained && leftOut != fitted[r] {
			t.Fatalf("row %d (trained on: %v) has y = %v, the fit %v, and %v left out", r, trained, y, fitted[r], leftOut)
		}
	}
}
