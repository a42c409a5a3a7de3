package unit

import "basislab/models/formula"

// Sine is the unit sin(w·x + θ).
var Sine Kind = derive(description{name: "sine", label: "sine", family: OtherFamily}, projection, formula.Sin)
