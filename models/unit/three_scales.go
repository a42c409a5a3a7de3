package unit

import "basislab/models/formula"

// These units are three round Gaussians on one centre, of scales s, p·s and q·s and of heights 1, a and b.

// FreeScales gives each unit an s, a p and a q of its own.
var FreeScales Kind = threeScales(
	"free-scales", ownScale, formula.Param("p"), formula.Param("q"),
	Field{Name: "p", Role: Offset},
	Field{Name: "q", Role: Offset},
)

// CommonScales has one s, p and q for its block.
var CommonScales Kind = threeScales(
	"common-scales", sharedScale, formula.Param("p"), formula.Param("q"),
	Field{Name: "p", Role: Offset, Shared: true},
	Field{Name: "q", Role: Offset, Shared: true},
)

// RatioScales gives each unit an s of its own, and keeps the scales in the ratio 1 : 2 : 4.
var RatioScales Kind = threeScales("ratio-scales", ownScale, formula.Constant(2), formula.Constant(4))

// threeScales takes the field of s, the formulas of p and q, and the fields that those read.
func threeScales(name string, scale Field, p, q formula.Expr, ratios ...Field) *derived {
	heights := []Field{{Name: "a", Role: OutputWeight}, {Name: "b", Role: OutputWeight}}
	about := description{name: name, label: "three-scale unit", family: OtherFamily, fields: append(heights, ratios...)}
	return derive(about, roundDistance(scale), func(square formula.Expr) formula.Expr {
		first := bell(square)
		second := formula.Mul(formula.Param("a"), bell(formula.Mul(formula.Square(p), square)))
		third := formula.Mul(formula.Param("b"), bell(formula.Mul(formula.Square(q), square)))
		return formula.Add(formula.Add(first, second), third)
	})
}
