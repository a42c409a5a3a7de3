package workspace

import (
	"strconv"

	"basislab/internal/lab"
	"basislab/internal/message"
)

// deletionQuestion asks whether to delete something, such as "this table", and says what goes with it.
func deletionQuestion(subject string, loss lab.Loss) string {
	question := "Delete " + subject + "? Nothing else goes with it."
	lost := lostItems(loss)
	if len(lost) > 0 {
		question = "Delete " + subject + ", with its " + message.ListInWords(lost) + "?"
	}
	if loss.Comparisons > 0 {
		question += " It also disappears from " + message.Count(loss.Comparisons, "comparison") + "."
	}
	if loss.Compared > 0 {
		question += " The " + message.Count(loss.Compared, "run") + " that it compares will stay."
	}
	return question + " This cannot be undone."
}

// lostItems counts each sort of item that a deletion takes along, as in "1 table" and "3 runs".
func lostItems(loss lab.Loss) []string {
	var items []string
	add := func(count int, singular, plural string) {
		if count == 1 {
			items = append(items, "1 "+singular)
		} else if count > 1 {
			items = append(items, strconv.Itoa(count)+" "+plural)
		}
	}
	add(loss.Tables, "table", "tables")
	add(loss.Runs, "run", "runs")
	add(loss.Studies, "study", "studies")
	add(loss.Fits, "study fit", "study fits")
	add(loss.Links, "share link", "share links")
	add(loss.Keys, "key", "keys")
	return items
}
