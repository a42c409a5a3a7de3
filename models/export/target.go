package export

// This file has the last steps of a regression in each format: the inverse of the link, and the limits.

import (
	"fmt"

	"basislab/models"
	"basislab/models/formula"
	"basislab/models/onnx"
)

// BindingLimits returns the limits that a format must spell out: those that the target's link does not keep by itself.
func BindingLimits(target models.Variable) (floor, ceiling *float64) {
	floor, ceiling = target.Floor, target.Ceiling
	if target.Link != "" && floor != nil && *floor <= 0 {
		floor = nil
	}
	if target.Link == models.LogitLink {
		ceiling = nil
	}
	return floor, ceiling
}

// prediction writes a regression's answer, given the code of its scores.
func (d dialect) prediction(target models.Variable, scores string) string {
	code := fmt.Sprintf("%s + %s * %s", number(target.Mean), number(target.Scale), scores)
	switch target.Link {
	case models.LogLink:
		code = fmt.Sprintf(d.operations[formula.OpExp], code)
	case models.LogitLink:
		code = fmt.Sprintf(d.operations[formula.OpLogistic], code)
		if *target.Ceiling != 1 {
			code = number(*target.Ceiling) + " * " + code
		}
	}
	floor, ceiling := BindingLimits(target)
	if floor != nil {
		code = fmt.Sprintf(d.larger, code, number(*floor))
	}
	if ceiling != nil {
		code = fmt.Sprintf(d.smaller, code, number(*ceiling))
	}
	return code
}

// regress adds the output of a regression.
func (g *graph) regress(target models.Variable, scores string) {
	y := g.plus(g.times(scores, target.Scale), target.Mean)
	switch target.Link {
	case models.LogLink:
		y = g.Op("Exp", y)
	case models.LogitLink:
		y = g.logistic(*target.Ceiling, y)
	}
	floor, ceiling := BindingLimits(target)
	if floor != nil {
		y = g.Op("Max", y, g.Scalar(*floor))
	}
	if ceiling != nil {
		y = g.Op("Min", y, g.Scalar(*ceiling))
	}
	g.Add(onnx.Node{Op: "Identity", Operands: []string{y}, Result: g.Output("prediction", onnx.Double, 0, 1)})
}

// linkedName is the symbol of a target on its link's scale.
const linkedName = `\eta`

// nameOutput returns the left side of a regression's sum of units. If the target has a link, it adds the equation
// that undoes it. A limit is left to a remark, so that the usual floor of 0 does not crowd the sum.
func (q *equations) nameOutput(target models.Variable) string {
	name := upright(target.Name)
	switch {
	case target.Link == "":
		return name
	case target.Link == models.LogLink:
		q.outputLines = append(q.outputLines, name+` &= \exp(`+linkedName+`)`)
	case *target.Ceiling == 1:
		q.outputLines = append(q.outputLines, name+` &= \sigma(`+linkedName+`)`)
	default:
		q.outputLines = append(q.outputLines, name+` &= `+exactNumber(*target.Ceiling)+`\,\sigma(`+linkedName+`)`)
	}
	return linkedName
}

// targetRemarks say what the link and the limits mean.
func targetRemarks(target models.Variable) (remarks []string) {
	name := typeset(target.Name)
	if target.Link != "" {
		remarks = append(remarks, fmt.Sprintf("The link is the %s, and the formula gives the mean of %s.", target.Link, name))
	}
	floor, ceiling := BindingLimits(target)
	if floor != nil {
		remarks = append(remarks, fmt.Sprintf("A value of %s below $%s$ is raised to $%[2]s$.", name, exactNumber(*floor)))
	}
	if ceiling != nil {
		remarks = append(remarks, fmt.Sprintf("A value of %s above $%s$ is lowered to $%[2]s$.", name, exactNumber(*ceiling)))
	}
	return remarks
}

// exactNumber writes a limit, which is not to be rounded as a weight is.
func exactNumber(v float64) string { return typesetter{digits: mostDigits}.number(v) }
