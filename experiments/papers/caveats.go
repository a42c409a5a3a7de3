package papers

// The notes that say why a report's figures are not those of the full protocol on the published table.
const (
	StandInNote = "Stand-in: these figures are not on DELVE’s pumadyn-32nh, but on pumadyn-32nm " +
		"with noise of deviation 0.02 added. That noise was chosen to match the published errors, " +
		"so agreement with them proves nothing."
	QuickNote   = "This is the quick version: it has fewer repeats, and leaves out the largest tables."
	NoSplitNote = "The sonar file marks no split, so its rows train and test in turn. " +
		"That is not quite Gorman and Sejnowski’s split."
	UnknownTableNote = "A table that was given is not one of the known public copies, " +
		"so these figures may not be on the published data."
	UnfinishedNote = "It is still running, so these figures rest on only some of the fits."
	CancelledNote  = "It was cancelled, so these figures rest on only some of the fits."
)

// shortNotes has each of them in a few words, for the lines of a CSV file and the foot of a LaTeX table.
var shortNotes = map[string]string{
	StandInNote:      "stand-in data",
	QuickNote:        "quick version, with fewer repeats",
	NoSplitNote:      "sonar without its published split",
	UnknownTableNote: "not a known public table",
	UnfinishedNote:   "still running",
	CancelledNote:    "cancelled before its end",
}

// caveats lists, in short, the notes that must stay with the figures wherever they go.
func (r *Report) caveats() []string {
	var caveats []string
	for _, note := range r.Notes {
		if short, found := shortNotes[note]; found {
			caveats = append(caveats, short)
		}
	}
	return caveats
}
