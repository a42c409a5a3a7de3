package workspace

import (
	"strconv"
	"strings"

	"basislab/internal/lab"
	"basislab/internal/message"
)

// Contents is one page of each of a workspace's lists.
type Contents struct {
	ID       lab.Workspace
	Runs     lab.List[lab.Run]
	Studies  lab.List[lab.Study]
	Datasets lab.List[lab.DatasetEntry]
	Keys     []lab.Key
	// losses is by the ID of the workspace, or of an item in one of the lists.
	Losses map[string]lab.Loss
}

func (v Contents) ItemIDs() []string {
	var ids []string
	for _, run := range v.Runs.Items {
		ids = append(ids, run.ID)
	}
	for _, study := range v.Studies.Items {
		ids = append(ids, study.ID)
	}
	for _, dataset := range v.Datasets.Items {
		ids = append(ids, dataset.ID)
	}
	return ids
}

// deletionQuestion asks whether to delete something, such as "this table", and says what goes with it.
func deletionQuestion(subject string, loss lab.Loss) string {
	var parts []string
	add := func(count int, one, many string) {
		if count == 1 {
			parts = append(parts, "1 "+one)
		} else if count > 1 {
			parts = append(parts, strconv.Itoa(count)+" "+many)
		}
	}
	add(loss.Tables, "table", "tables")
	add(loss.Runs, "run", "runs")
	add(loss.Studies, "study", "studies")
	add(loss.Fits, "study fit", "study fits")
	add(loss.Links, "share link", "share links")
	add(loss.Keys, "key", "keys")

	question := "Delete " + subject + "? Nothing else goes with it."
	if len(parts) > 0 {
		question = "Delete " + subject + ", with its " + listInWords(parts) + "?"
	}
	if loss.Comparisons > 0 {
		question += " It also disappears from " + message.Count(loss.Comparisons, "comparison") + "."
	}
	if loss.Compared > 0 {
		question += " The " + message.Count(loss.Compared, "run") + " that it compares will stay."
	}
	return question + " This cannot be undone."
}

// listInWords gives "a, b and c".
func listInWords(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}
