package importer

import (
	"slices"

	"basislab/models/onnx"
)

// head is what a classifier's graph does with its scores. A regression's is empty.
type head struct {
	// squash is the sigmoid or the softmax on the scores, and argMax chooses the class. Either may be nil.
	squash, argMax *onnx.Step
	// ofSquash marks the affine functions of the squash's result, and ofClass all functions of the class's index.
	ofSquash, ofClass map[string]bool
}

// readHead takes the last sigmoid or softmax for the squash, unless it is part of the network or of a regression's ending.
func (g *rowGraph) readHead(e *ending) (*head, error) {
	h := new(head)
	if e.isRegression {
		return h, nil
	}
	for _, step := range g.Steps {
		switch {
		case !g.sample[step.Result].Varies:
		case h.argMax == nil && step.Op == "ArgMax":
			h.argMax = step
			h.ofClass = g.descendants(step.Result)
		case h.ofClass[step.Result]:
			if !areMarked(step.Sources(g.sample), h.ofClass) {
				return nil, errForeign(step)
			}
		case slices.Contains([]string{"Sigmoid", "Softmax", "LogSoftmax"}, step.Op):
			h.squash = step
		}
	}
	if h.squash == nil {
		return h, nil
	}
	h.ofSquash = g.descendants(h.squash.Result)
	for _, step := range g.Steps {
		if step == h.squash || !h.ofSquash[step.Result] || h.ofClass[step.Result] {
			continue
		}
		if !step.Affine(g.sample) || step.Multiplies() || !areMarked(step.Sources(g.sample), h.ofSquash) {
			return &head{argMax: h.argMax, ofClass: h.ofClass}, nil
		}
	}
	return h, nil
}

// findScores takes what feeds a regression's ending, or else the squash, or else the choice of a class, or else the first output.
func (g *rowGraph) findScores(e *ending, h *head) (string, error) {
	switch {
	case len(e.steps) > 0:
		return e.steps[0].Sources(g.sample)[0], nil
	case h.squash != nil:
		scores := h.squash.Operands[0]
		return scores, checkSquash(h.squash, g.widthOf(scores))
	case h.argMax != nil:
		return h.argMax.Operands[0], nil
	case !g.sample[g.Outputs[0]].Varies:
		return "", errUnrelatedOutput(g.Outputs[0])
	}
	return g.Outputs[0], nil
}

func checkSquash(squash *onnx.Step, outputs int) error {
	switch {
	case squash.Op == "Sigmoid" && outputs > 1:
		return squash.Errorf("gives %d separate yes-or-no outputs; the network must predict one number or one class", outputs)
	case squash.Op != "Sigmoid" && outputs == 1:
		return squash.Errorf("has only one score to share out, so it gives the same answer for every row")
	}
	return nil
}
