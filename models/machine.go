package models

import (
	"basislab/models/internal/simd"
)

// InstructionSet names the arithmetic in use. One seed gives one model for
// one program version and one instruction set.
func InstructionSet() string { return simd.InstructionSet() }
