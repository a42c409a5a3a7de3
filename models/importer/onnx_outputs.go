package importer

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// declaredOutput is an output of numbers, with the way in which it states a model's answers.
type declaredOutput struct {
	name string
	// convert turns one row of it into answers: a prediction, or probabilities from that of the class first on.
	convert func(row []float64) []float64
	first   int
	// relative marks a prediction that has passed a link, so that its error is in proportion to it.
	relative bool
}

func unchanged(row []float64) []float64 { return row }

func exponentials(row []float64) []float64 {
	values := make([]float64, len(row))
	for i, value := range row {
		values[i] = math.Exp(value)
	}
	return values
}

func probabilitiesOf(scores []float64) []float64 {
	var probabilities dense.Matrix
	likelihood.Probabilities(&probabilities, dense.From(len(scores), 1, scores))
	return probabilities.Col(0)
}

// states reports whether the output's values are the given answers, row by row, to the precision of each row's size.
func (o declaredOutput) states(values dense.Matrix, answers [][]float64, sizes []float64) bool {
	const absurd = 1e60 // A model stops short of overflow, at inputs where a graph's exponential goes on.
	for r, want := range answers {
		agree := func(got, want float64) bool {
			if o.relative {
				return min(got, want) > absurd || near(got, want, sizes[r]*want)
			}
			return near(got, want, sizes[r])
		}
		got := o.convert(values.Row(r))
		if o.first+len(got) > len(want) {
			return false
		}
		if !floats.EqualFunc(got, want[o.first:o.first+len(got)], agree) {
			return false
		}
	}
	return true
}

func errUnrelatedOutput(name string) error {
	return message.Errorf("the graph's output %s does not come from its hidden layers", message.Quote(name))
}

func (r *onnxReader) errOutput(name string) error {
	step := r.makerOf(name)
	switch {
	case step == nil:
		return errUnrelatedOutput(name)
	case r.head.ofSquash[name]:
		return r.head.squash.Errorf("leads to %s, which does not hold the probabilities of classes", message.Quote(name))
	}
	return step.Errorf("gives %s, which is not the network's one prediction; export a graph with that output alone",
		message.Quote(name))
}

// readOutputs finds the classes, if there are any, and what each declared output holds.
func (r *onnxReader) readOutputs() error {
	if len(r.ending.steps) > 0 {
		r.outputs = []declaredOutput{{name: r.Outputs[0], convert: unchanged, relative: r.ending.link != ""}}
		return nil
	}
	if err := r.readClasses(); err != nil {
		return err
	}
	numeric := slices.DeleteFunc(slices.Clone(r.Outputs), r.namesClasses)
	if r.head.argMax != nil {
		numeric = append(numeric, r.head.argMax.Operands[0])
	}
	for _, name := range numeric {
		output, err := r.explain(name)
		if err != nil {
			return err
		}
		r.outputs = append(r.outputs, output)
	}
	return nil
}

// namesClasses reports whether an output is each row's class, or the list of all classes.
func (r *onnxReader) namesClasses(name string) bool {
	value := r.sample[name]
	if !value.Varies {
		return value.Size() == len(r.network.Classes) && slices.Equal(value.Labels(), r.network.classNames())
	}
	return r.head.ofClass[name]
}

// readClasses takes the labels that the graph gives its classes, or else 0, 1, ….
func (r *onnxReader) readClasses() error {
	outputs := r.widthOf(r.scores)
	isRegression := r.head.squash == nil && r.head.argMax == nil && outputs == 1
	if isRegression {
		return nil
	}
	count := max(outputs, 2) // one score serves two classes
	labels, err := r.declaredLabels(count)
	if err != nil {
		return err
	}
	if labels == nil {
		r.unlabelled = fmt.Sprintf("it has %d outputs", outputs)
		if r.head.squash != nil {
			r.unlabelled = fmt.Sprintf("it ends with a %s step", message.Quote(r.head.squash.Op))
		}
		for class := range count {
			labels = append(labels, strconv.Itoa(class))
		}
	}
	for _, label := range labels {
		r.network.Classes = append(r.network.Classes, label)
	}
	return nil
}

// declaredLabels returns the names of some number of classes, on which all outputs must agree, or nil if no output has any.
func (r *onnxReader) declaredLabels(count int) ([]string, error) {
	var agreed []string
	for _, name := range r.Outputs {
		labels, err := r.labelsIn(name, count)
		if err != nil {
			return nil, err
		}
		if labels == nil {
			continue
		}
		disagrees := agreed != nil && !slices.Equal(labels, agreed)
		if len(labels) != count || countDistinct(labels) != count || disagrees {
			return nil, r.makerOf(name).Errorf("does not give each of the network's %d classes one name of its own", count)
		}
		agreed = labels
	}
	return agreed, nil
}

// labelsIn returns the names that an output gives the classes, or nil if it gives none.
func (r *onnxReader) labelsIn(name string, count int) ([]string, error) {
	if r.makerOf(name) == nil {
		return nil, nil
	}
	if !r.head.ofClass[name] {
		return r.sample[name].Keys, nil
	}
	choice := r.head.argMax
	if r.widthOf(choice.Operands[0]) != count || r.widthOf(choice.Result) != 1 || r.widthOf(name) != 1 {
		return nil, choice.Errorf("does not choose one of the network's %d classes", count)
	}
	return r.labels(choice.Result, count, name)
}

// explain finds the way in which a tensor states the answers. It tries moderate
// values of the units, or of the scores, since real rows could saturate them and hide a difference.
func (r *onnxReader) explain(name string) (declaredOutput, error) {
	from := []string{r.scores}
	if !r.head.ofSquash[name] {
		from = r.reads(from, nil)
		if !isSubset(r.reads([]string{name}, nil), from) {
			return declaredOutput{}, r.errOutput(name)
		}
	}
	if !r.sample[name].Varies || r.widthOf(name) > max(len(r.network.Classes), 1) {
		return declaredOutput{}, r.errOutput(name)
	}
	rows := r.randomRows(probeRows, r.widthOf(from...))
	scores, err := r.numbers(from, rows, r.scores)
	if err != nil {
		return declaredOutput{}, err
	}
	values, err := r.numbers(from, rows, name)
	if err != nil {
		return declaredOutput{}, err
	}
	if hasUnusableWeight(scores.Data) {
		return declaredOutput{}, errUnusableWeight
	}
	answers := scores.RowSlices()
	size := floats.Norm(scores.Data, math.Inf(1))
	if r.network.Classes != nil {
		size = 1
		for i, row := range answers {
			answers[i] = probabilitiesOf(row)
		}
	}
	for _, output := range r.possibleOutputs(name) {
		if output.states(values, answers, slices.Repeat([]float64{size}, probeRows)) {
			return output, nil
		}
	}
	return declaredOutput{}, r.errOutput(name)
}

// possibleOutputs lists the ways in which a tensor of its origin and width could state the answers.
func (r *onnxReader) possibleOutputs(name string) []declaredOutput {
	classes := len(r.network.Classes)
	switch {
	case classes == 0:
		return []declaredOutput{{name: name, convert: unchanged}}
	case !r.head.ofSquash[name]:
		return []declaredOutput{{name: name, convert: probabilitiesOf}}
	case r.widthOf(name) == classes:
		return []declaredOutput{{name: name, convert: unchanged}, {name: name, convert: exponentials}}
	case r.widthOf(name) > 1:
		return nil
	case r.unlabelled != "" && classes == 2: // a lone number is the probability of the class 1
		return []declaredOutput{{name: name, convert: unchanged, first: 1}}
	}
	var eachClass []declaredOutput
	for class := range classes {
		eachClass = append(eachClass, declaredOutput{name: name, convert: unchanged, first: class})
	}
	return eachClass
}
