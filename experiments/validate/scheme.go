package validate

// Kind says what is held out, and so which claim a score makes.
type Kind string

// The kinds of validation: on new rows, on new groups, on later rows, and on the rows that a column marks.
const (
	ByRows   Kind = "rows"
	ByGroups Kind = "groups"
	ByTime   Kind = "time"
	ByColumn Kind = "column"
)
