package site

// playgroundExamples are the formulas that one click enters. The page opens with the first.
var playgroundExamples = []struct{ name, formula string }{
	{name: "Step and bump", formula: "tanh(9*x + 4) + 2*exp(-60*(x - 0.4)^2)"},
	{name: "Wave", formula: "sin(9*x)"},
	{name: "Corner", formula: "abs(x)"},
	{name: "Jump", formula: "x > 0 ? 1 : 0"},
	{name: "Saddle", formula: "x*y"},
	{name: "Cliff and hill", formula: "tanh(4*(x + y)) + 2*exp(-9*((x + 0.4)^2 + (y + 0.3)^2))"},
}

// playgroundControl is a slider of the playground.
type playgroundControl struct {
	label, name    string
	min, max, step float64
	initial        string
}

var playgroundControls = []playgroundControl{
	{label: "Noise", name: "noise", min: 0, max: 1, step: 0.01, initial: "0.1"},
	{label: "Rows", name: "rows", min: 10, max: 400, step: 10, initial: "120"},
	{label: "Units", name: "units", min: 1, max: 12, step: 1, initial: "5"},
	{label: "Seed", name: "seed", min: 0, max: 50, step: 1, initial: "0"},
}
