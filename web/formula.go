package web

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"basislab/experiments/views"
	"basislab/models"
)

// formula typesets a kind's expression tree as MathML.
func formula(kind models.Kind) templ.Component {
	if kind == models.Curve { // its ten terms would not fit on a line
		return templ.Raw("<math><mi>g</mi>" + bracket(mathML(models.Linear.Formula(), kind.Fields())) + "</math>")
	}
	return templ.Raw("<math>" + mathML(kind.Formula(), kind.Fields()) + "</math>")
}

func mathML(e models.Expr, fields []models.Field) string {
	if e.Op == models.OpAdd && e.Args[1].Op == models.OpConstant && e.Args[1].Value > 0 && e.Args[1].Value < 1e-100 { // it only keeps a logarithm finite
		return mathML(e.Args[0], fields)
	}
	var args []string
	for _, arg := range e.Args {
		text := mathML(arg, fields)
		sum := arg.Op == models.OpAdd || arg.Op == models.OpSub
		if (e.Op == models.OpMul || e.Op == models.OpSub && len(args) > 0) && sum || e.Op == models.OpSquare && arg.Args != nil {
			text = bracket(text)
		}
		args = append(args, text)
	}
	switch e.Op {
	case models.OpConstant:
		if e.Value == -1 {
			return "<mo>−</mo>"
		}
		return "<mn>" + strings.NewReplacer("-", "−", "0.5", "½").Replace(views.Number(e.Value, 6)) + "</mn>"
	case models.OpFeature:
		if fields == nil { // a whole vector
			return "<mi>x</mi>"
		}
		return "<msub><mi>x</mi><mi>j</mi></msub>"
	case models.OpParam:
		symbol := "<mi>" + html.EscapeString(cmp.Or(map[string]string{"theta": "θ", "lambda": "λ", "mu": "μ", "log_c": "ln C"}[e.Name], e.Name)) + "</mi>"
		if slices.ContainsFunc(fields, func(f models.Field) bool { return f.Name == e.Name && f.PerInput }) {
			return "<msub>" + symbol + "<mi>j</mi></msub>"
		}
		return symbol
	case models.OpSumInputs:
		return `<msub><mo largeop="false">∑</mo><mi>j</mi></msub>` + args[0]
	case models.OpSquare:
		return "<msup>" + args[0] + "<mn>2</mn></msup>"
	case models.OpMix:
		return "<msub>" + bracket("<mi>"+e.Name+"</mi>"+bracket(mathML(e.Args[0], nil))) + "<mi>j</mi></msub>"
	case models.OpExp, models.OpLogistic, models.OpLog, models.OpSine, models.OpShare:
		names := map[models.Op]string{models.OpExp: "exp", models.OpLogistic: "σ", models.OpLog: "ln", models.OpSine: "sin", models.OpShare: "softmax"}
		return "<mi>" + names[e.Op] + "</mi>" + bracket(args[0])
	}
	return strings.Join(args, map[models.Op]string{models.OpAdd: "<mo>+</mo>", models.OpSub: "<mo>−</mo>"}[e.Op])
}

func bracket(text string) string {
	return `<mrow><mo stretchy="false">(</mo>` + text + `<mo stretchy="false">)</mo></mrow>`
}
