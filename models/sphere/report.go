package sphere

import (
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
)

// refusals lists the numbers of the units that a form cannot express, by the reason.
type refusals map[string][]int

func (r refusals) add(number int, reason error) {
	r[reason.Error()] = append(r[reason.Error()], number)
}

func (r refusals) asError(form string) error {
	var parts []string
	for reason, numbers := range r {
		slices.Sort(numbers)
		parts = append(parts, "unit "+message.ListNumbers(numbers)+": "+reason)
	}
	slices.Sort(parts)
	return message.Errorf("the %s form cannot express %s", form, strings.Join(parts, "; "))
}

// report lists the units that miss the tolerance, and tells of them and of the constant ones.
func (c *converter) report(replacements []replacement) (missed []int, notes []message.Note) {
	missed = []int{}
	errorOf := map[int]float64{}
	for i, r := range replacements {
		number := c.numbers[c.rewritten[i]]
		if r.block.Units == 0 {
			notes = append(notes, message.Notef("Unit %d is constant and has no centre, so it joined the bias.", number))
		}
		if !(r.matchError <= c.tolerance) {
			missed = append(missed, number)
			errorOf[number] = r.matchError
		}
	}
	if len(missed) > 0 {
		slices.Sort(missed)
		notes = append(notes, c.toleranceNote(missed, errorOf))
	}
	return missed, notes
}

func (c *converter) toleranceNote(missed []int, errorOf map[int]float64) message.Note {
	var named []string
	for _, number := range missed {
		named = append(named, fmt.Sprintf("unit %d (%.3g%%)", number, 100*errorOf[number]))
	}
	where := "on the table's rows"
	if c.x.Cols == 0 {
		where = "on the whole sphere"
	}
	const text = "The Gaussians miss the tolerance of %.3g%% for the original's %s. " +
		"Each error is %s, over the unit's standard deviation."
	return message.Notef(text, 100*c.tolerance, strings.Join(named, ", "), where)
}
