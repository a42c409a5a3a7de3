package datacheck

import (
	"net/url"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/table"
)

// WithPlan returns the form with what the lab made of [Form.SpecToPlan].
func (f Form) WithPlan(plan experiments.Plan) Form {
	f.plan = &plan
	return f
}

// WithPlanProblem returns the form with the reason why the lab could make no plan.
func (f Form) WithPlanProblem(reason string) Form {
	f.planProblem = reason
	return f
}

// WithPlanToFollow returns a form that fetches its plan once it is shown. query is that of the page's own address.
func (f Form) WithPlanToFollow(query url.Values) Form {
	f.planSource = f.path() + "/plan?" + query.Encode()
	return f
}

// found returns the plan, or an empty one while there is none.
func (f Form) found() experiments.Plan {
	if f.plan == nil {
		return experiments.Plan{}
	}
	return *f.plan
}

func (f Form) predictsClasses() bool {
	return f.target.Type == table.Category || f.found().Task == models.Classification
}

// asksForTask reports whether the target could be classes or amounts, and the user has not said which.
func (f Form) asksForTask() bool {
	chosen := f.chosenType(f.target)
	return f.found().FewIntegers && chosen != table.Number && chosen != table.Category
}

// describe says, beside the Fit button, what that will do.
func (f Form) describe() string {
	task := "as a number"
	switch {
	case f.planSource != "":
		return "looking for groups and time…"
	case f.asksForTask():
		task = "as a class or a number"
	case f.predictsClasses():
		task = "as a class"
	}
	return task + ", " + f.describeValidation()
}

func (f Form) describeValidation() string {
	validation := f.found().Validation
	switch {
	case f.planProblem != "":
		return "but " + f.planProblem
	case f.split != "":
		return "testing on the rows that " + message.Quote(f.split) + " marks"
	case !f.isAutomatic():
		return f.describeHoldout()
	case validation.Folds == 0:
		return tooFewRows
	case validation.CrossValidated:
		return "cross-validated on " + views.DescribeHeldOut(validation)
	}
	return describeShare(100*experiments.DefaultHoldout, validation)
}

const tooFewRows = "with too few rows to hold any out"

// describeHoldout is for a share that the user typed.
func (f Form) describeHoldout() string {
	percent, err := f.holdoutPercent()
	switch {
	case err != nil:
		return "but " + err.Error()
	case percent == 0:
		return "with no row held out"
	case f.Rows < experiments.LeastRowsToSplit:
		return tooFewRows
	}
	return describeShare(percent, f.found().Validation)
}

func describeShare(percent float64, validation experiments.Validation) string {
	share := percentText(percent) + "% of the rows"
	switch validation.Kind {
	case validate.ByGroups:
		return "testing on " + views.DescribeHeldOut(validation) + ", about " + share
	case validate.ByTime:
		return "testing on the latest " + share
	default:
		return "testing on " + share
	}
}
