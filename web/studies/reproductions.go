package studies

import (
	"strings"

	"basislab/experiments/papers"
	"basislab/internal/lab"
)

// ofPaper returns the reproductions of one paper, whose names begin alike.
func ofPaper(all []lab.Reproduction, prefix string) []lab.Reproduction {
	var chosen []lab.Reproduction
	for _, r := range all {
		if strings.HasPrefix(r.Name, prefix) {
			chosen = append(chosen, r)
		}
	}
	return chosen
}

func describeStatus(r lab.Reproduction) string {
	switch {
	case r.Status == lab.ReproductionAbsent:
		return "Not run yet"
	case r.Status == lab.ReproductionRunning:
		return "Running"
	case r.Study != nil && r.Study.Cancelled > 0:
		return "Cancelled"
	case r.Quick:
		return "Quick version"
	}
	return "Ready"
}

// isOwn reports whether the reader's workspace ran a reproduction. Nobody else is given the ID of its study.
func isOwn(r lab.Reproduction) bool { return r.Study != nil && r.Study.ID != "" }

// tablePath leads to the table as a file. It keeps to the study that the page shows, whatever is run later.
func tablePath(r lab.Reproduction, format string) string {
	path := "/reproductions/" + r.Name + "/table/" + format
	if isOwn(r) {
		return path + "?study=" + r.Study.ID
	}
	return path
}

func reproduceCommand(r lab.Reproduction) string {
	command := "basislab reproduce " + r.Name
	if r.Sources != nil {
		command += " --data DIR"
	}
	if r.Quick {
		command += " --quick"
	}
	return command
}

// plotOf returns the name of the script that draws a figure, and the numbers that it draws.
func plotOf(figure papers.Figure) (plot string, numbers any) {
	switch {
	case figure.Slice == nil:
		return "lines", figure.Lines
	case figure.Slice.Y == nil:
		return "curve", figure.Slice
	}
	return "surface", figure.Slice
}
