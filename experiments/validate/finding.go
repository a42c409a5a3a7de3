package validate

// Finding is what the held-out rows show about the target and the inputs.
type Finding string

// The findings: no model beats the mean, a line does as well as the network, or the network beats every line.
const (
	Nothing   Finding = "none"
	Linear    Finding = "linear"
	Nonlinear Finding = "nonlinear"
)
