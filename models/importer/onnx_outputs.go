package importer

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/onnx"
)

// probeRows is the number of rows on which two computations are compared.
const probeRows = 24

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

// states reports whether the output's values are the given answers, row by row.
func (o declaredOutput) states(values dense.Matrix, answers [][]float64, size float64) bool {
	agree := func(got, want float64) bool {
		if o.relative {
			return got == want || near(got, want, size*want) // both may have overflowed
		}
		return near(got, want, size)
	}
	for r, want := range answers {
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

// findScores takes what feeds a regression's ending, or else the sigmoid or softmax at the end,
// or else the choice of a class, or else the first output.
func (r *onnxReader) findScores() error {
	head := r.layers.head
	switch {
	case len(r.ending.steps) > 0:
		r.scores = r.ending.steps[0].Sources(r.sample)[0]
	case head != nil:
		r.scores = head.Operands[0]
	case r.layers.argMax != nil:
		r.scores = r.layers.argMax.Operands[0]
	default:
		r.scores = r.Outputs[0]
	}
	if !r.sample[r.scores].Varies || r.layers.origins[r.scores].stage != ofUnits {
		return r.errOutput(r.scores)
	}
	outputs := r.widthOf(r.scores)
	switch {
	case head == nil:
		return nil
	case head.Op == "Sigmoid" && outputs > 1:
		return head.Errorf("gives %d separate yes-or-no outputs; the network must predict one number or one class", outputs)
	case head.Op == "Tanh" || head.Op != "Sigmoid" && outputs == 1:
		return head.Errorf("is an activation on the network's output; a regression's may have only an exponential or a sigmoid")
	}
	return nil
}

func (r *onnxReader) errOutput(name string) error {
	from := r.layers.origins[name]
	switch {
	case from.step == nil:
		return message.Errorf("the graph's output %s does not come from its hidden layer", message.Quote(name))
	case from.stage == ofHead:
		return message.Errorf("the graph ends with the steps %s, which do not give the probabilities of classes; "+
			"a regression's sigmoid may be scaled, but not shifted or cut short", message.QuoteList(r.layers.since(name)))
	}
	return from.step.Errorf("gives %s, which is not the network's one prediction; export a graph with that output alone",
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
	if r.layers.argMax != nil {
		numeric = append(numeric, r.layers.argMax.Operands[0])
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
	return r.layers.origins[name].stage == ofClass
}

// readClasses takes the labels that the graph gives its classes, or else 0, 1, ….
func (r *onnxReader) readClasses() error {
	outputs := r.widthOf(r.scores)
	isRegression := r.layers.head == nil && r.layers.argMax == nil && outputs == 1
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
		if r.layers.head != nil {
			r.unlabelled = fmt.Sprintf("it ends with a %s step", message.Quote(r.layers.head.Op))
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
			step := r.layers.origins[name].step
			return nil, step.Errorf("does not give each of the network's %d classes one name of its own", count)
		}
		agreed = labels
	}
	return agreed, nil
}

// labelsIn returns the names that an output gives the classes, or nil if it gives none.
func (r *onnxReader) labelsIn(name string, count int) ([]string, error) {
	from := r.layers.origins[name]
	if from.step == nil {
		return nil, nil
	}
	if from.stage != ofClass {
		return r.sample[name].Keys, nil
	}
	choice := r.layers.argMax
	if r.widthOf(choice.Operands[0]) != count || r.widthOf(choice.Result) != 1 || r.widthOf(name) != 1 {
		return nil, choice.Errorf("does not choose one of the network's %d classes", count)
	}
	indices := dense.New(count, 1)
	for class := range count {
		indices.Set(class, 0, float64(class))
	}
	return r.labels(choice.Result, indices, name)
}

// explain finds the way in which a tensor states the answers. It tries moderate
// values of the units, or of the scores, since real rows could saturate them and hide a difference.
func (r *onnxReader) explain(name string) (declaredOutput, error) {
	from := r.layers.hidden.Result
	switch r.layers.origins[name].stage {
	case ofUnits:
	case ofHead:
		from = r.scores
	default:
		return declaredOutput{}, r.errOutput(name)
	}
	if r.widthOf(name) > max(len(r.network.Classes), 1) {
		return declaredOutput{}, r.errOutput(name)
	}
	rows := r.randomRows(probeRows, r.widthOf(from))
	scores, err := r.numbers(from, rows, r.scores)
	if err != nil {
		return declaredOutput{}, err
	}
	values, err := r.numbers(from, rows, name)
	if err != nil {
		return declaredOutput{}, err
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
		if output.states(values, answers, size) {
			return output, nil
		}
	}
	return declaredOutput{}, r.errOutput(name)
}

// possibleOutputs lists the ways in which a tensor of its stage and width could state the answers.
func (r *onnxReader) possibleOutputs(name string) []declaredOutput {
	classes := len(r.network.Classes)
	switch {
	case classes == 0:
		return []declaredOutput{{name: name, convert: unchanged}}
	case r.layers.origins[name].stage == ofUnits:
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

// compare is the last word on an import: the whole graph, from its inputs to its outputs, against the finished model.
func (r *onnxReader) compare(m *models.Model) error {
	rows := r.probes(m)
	answers := m.Interpret(m.Scores(rows.Transposed()))
	size := 1.0
	if !m.Classifies() {
		largestScore := floats.Norm(m.Network.Weights.Data, 1) + floats.Norm(m.Network.Bias, 1)
		size = m.Target.Scale*largestScore + math.Abs(m.Target.Mean)
	}
	for _, output := range r.outputs {
		values, err := r.numbers(theInputs, rows, output.name)
		if err != nil {
			return err
		}
		if !output.states(values, answers.Transposed().RowSlices(), size) {
			at := slices.IndexFunc(r.Steps, func(step *onnx.Step) bool { return step.Result == output.name })
			return r.Steps[at].Errorf("gives other numbers than the network that was read from the graph, " +
				"so that is not imported")
		}
	}
	return nil
}

// probes draws rows at several distances from the inputs' means, so that some find
// the units unsaturated whatever the scale. Some have gaps where the graph fills them.
func (r *onnxReader) probes(m *models.Model) dense.Matrix {
	const cellsPerGap = 4                   // so that most rows have both gaps and values
	spreads := []float64{0.001, 0.1, 1, 10} // in standard deviations
	rows := r.randomRows(probeRows, r.width())
	for i, row := range rows.RowSlices() {
		for j, in := range m.Inputs {
			row[j] = in.Restore(row[j] * spreads[i%len(spreads)])
			// Before a normalisation the fill is the mean only to single precision, which readGaps has checked.
			if r.imputed[j] && m.Sphere == nil && r.rng.IntN(cellsPerGap) == 0 {
				row[j] = math.NaN()
			}
		}
	}
	return rows
}
