package fit

// LinkChoice is what a user asks of a target of numbers. The empty choice leaves it to the data.
type LinkChoice string

// The choices. Identity is the plain model, whose predictions have no limits.
const (
	Identity LinkChoice = "identity"
	Log      LinkChoice = "log"
	Logit    LinkChoice = "logit"
)
