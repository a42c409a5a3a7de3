package mathml

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"basislab/experiments/views/display"
	"basislab/models/formula"
	"basislab/models/unit"
)

// Formula typesets a kind's expression tree as MathML.
func Formula(kind unit.Kind) templ.Component {
	if kind == unit.Curve { // its ten terms would not fit on a line
		return templ.Raw("<math><mi>g</mi>" + bracket(mathML(unit.Linear.Formula(), kind.Fields())) + "</math>")
	}
	return templ.Raw("<math>" + mathML(kind.Formula(), kind.Fields()) + "</math>")
}

func mathML(e formula.Expr, fields []unit.Field) string {
	if e.Op == formula.OpAdd && e.Args[1].Op == formula.OpConstant && e.Args[1].Value > 0 && e.Args[1].Value < 1e-100 { // it only keeps a logarithm finite
		return mathML(e.Args[0], fields)
	}
	var args []string
	for _, arg := range e.Args {
		text := mathML(arg, fields)
		sum := arg.Op == formula.OpAdd || arg.Op == formula.OpSub
		if (e.Op == formula.OpMul || e.Op == formula.OpSub && len(args) > 0) && sum || e.Op == formula.OpSquare && arg.Args != nil {
			text = bracket(text)
		}
		args = append(args, text)
	}
	switch e.Op {
	case formula.OpConstant:
		if e.Value == -1 {
			return "<mo>−</mo>"
		}
		return "<mn>" + strings.NewReplacer("-", "−", "0.5", "½").Replace(display.Number(e.Value, 6)) + "</mn>"
	case formula.OpFeature:
		if fields == nil { // a whole vector
			return "<mi>x</mi>"
		}
		return "<msub><mi>x</mi><mi>j</mi></msub>"
	case formula.OpParam:
		symbol := "<mi>" + html.EscapeString(cmp.Or(map[string]string{"theta": "θ", "lambda": "λ", "mu": "μ", "log_c": "ln C"}[e.Name], e.Name)) + "</mi>"
		if slices.ContainsFunc(fields, func(f unit.Field) bool { return f.Name == e.Name && f.PerInput }) {
			return "<msub>" + symbol + "<mi>j</mi></msub>"
		}
		return symbol
	case formula.OpSumInputs:
		return `<msub><mo largeop="false">∑</mo><mi>j</mi></msub>` + args[0]
	case formula.OpSquare:
		return "<msup>" + args[0] + "<mn>2</mn></msup>"
	case formula.OpMix:
		return "<msub>" + bracket("<mi>"+e.Name+"</mi>"+bracket(mathML(e.Args[0], nil))) + "<mi>j</mi></msub>"
	case formula.OpExp, formula.OpLogistic, formula.OpLog, formula.OpSine, formula.OpShare:
		names := map[formula.Op]string{formula.OpExp: "exp", formula.OpLogistic: "σ", formula.OpLog: "ln", formula.OpSine: "sin", formula.OpShare: "softmax"}
		return "<mi>" + names[e.Op] + "</mi>" + bracket(args[0])
	}
	return strings.Join(args, map[formula.Op]string{formula.OpAdd: "<mo>+</mo>", formula.OpSub: "<mo>−</mo>"}[e.Op])
}

func bracket(text string) string {
	return `<mrow><mo stretchy="false">(</mo>` + text + `<mo stretchy="false">)</mo></mrow>`
}
