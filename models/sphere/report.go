package sphere

import (
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/dense"
)

// unitNames says how the units of one layer are named.
type unitNames struct {
	// numbers holds the number of each in a message, and layer is what follows it there.
	numbers []int
	layer   string
	// offset takes such a number to the one in [Converted.Missed].
	offset int
}

// namesIn returns those of a hidden layer.
func (c *conversion) namesIn(number int) unitNames {
	m := c.original
	if m.IsShallow() {
		return unitNames{numbers: c.numbers}
	}
	layers := dense.Pick(m.Layers(), m.HiddenLayers())
	names := unitNames{numbers: dense.Indices(layers[number].Network.Units()), layer: fmt.Sprint(" of layer ", number), offset: 1}
	for _, earlier := range layers[:number] {
		names.offset += earlier.Network.Units()
	}
	return names
}

// refusals lists the numbers of the units that a form cannot express, by the reason.
type refusals map[string][]int

func (r refusals) add(number int, reason error) {
	r[reason.Error()] = append(r[reason.Error()], number)
}

func (r refusals) asError(form, layer string) error {
	var parts []string
	for reason, numbers := range r {
		slices.Sort(numbers)
		var named []string
		for _, number := range numbers {
			named = append(named, fmt.Sprint(number))
		}
		parts = append(parts, "unit "+listSome(named)+layer+": "+reason)
	}
	slices.Sort(parts)
	return message.Errorf("the %s form cannot express %s", form, strings.Join(parts, "; "))
}

// listSome names no more units than a reader would go through.
func listSome(names []string) string {
	const most = 20
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// report adds to the result the units that miss the tolerance, and notes on them and on the constant ones.
func (r *rewriter) report(replacements []replacement) {
	tolerance := r.Matcher(&r.form).Tolerance
	var constant, missed []int
	errorOf := map[int]float64{}
	for i, found := range replacements {
		number := r.names.numbers[r.units[i]]
		if len(found.blocks) == 0 {
			constant = append(constant, number)
		}
		if !(found.matchError <= tolerance) {
			missed = append(missed, number)
			errorOf[number] = found.matchError
		}
	}
	r.noteConstant(constant)
	slices.Sort(missed)
	var named []string
	for _, number := range missed {
		r.result.Missed = append(r.result.Missed, r.names.offset+number)
		named = append(named, fmt.Sprintf("unit %d (%.3g%%)", number, 100*errorOf[number]))
	}
	if len(missed) == 0 {
		return
	}
	where := "on the table's rows"
	if r.x.Cols == 0 {
		where = "on the whole sphere"
	}
	const text = "The Gaussians miss the tolerance of %.3g%% for the original's %s%s. " +
		"Each error is %s, over the unit's standard deviation."
	r.note(text, 100*tolerance, listSome(named), r.names.layer, where)
}

func (r *rewriter) noteConstant(numbers []int) {
	if len(numbers) == 1 {
		r.note("Unit %d%s is constant, so it joined the bias.", numbers[0], r.names.layer)
	} else if len(numbers) > 1 {
		r.note("%d units%s are constant, so they joined the bias.", len(numbers), r.names.layer)
	}
}

func (c *conversion) note(format string, args ...any) {
	c.result.Notes = append(c.result.Notes, message.Notef(format, args...))
}
