//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// hasAVX512 widens a packed product and [AddExp], and changes no result.
var hasAVX512 = cpu.X86.HasAVX512F
