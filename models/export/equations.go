package export

import (
	"fmt"
	"math"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/table"
)

// equations is a model as LaTeX, in the user's units.
type equations struct {
	typesetter
	// outputs holds the right side of each output, and outputLines its whole equation.
	outputs     []*symbol
	outputLines []string
	// definitions are the equations of the symbols that the outputs use.
	definitions []string
	// numbers are the equations that give a deep model's matrices, and listed holds the names of those.
	numbers []string
	listed  map[string]bool
	// remarks are sentences on units and gaps.
	remarks []string
}

// newEquations numbers the units in the given order, or in the network's own if that is nil.
func newEquations(m *models.Model, order []int, digits int) *equations {
	q := &equations{typesetter: typesetter{digits: digits}, listed: map[string]bool{}}
	var features, scores []sum
	for i, in := range m.Inputs {
		features = append(features, q.features(i, in)...)
	}
	if m.IsShallow() {
		scores = q.defineNetwork(m.Network, order, q.onSphere(m.Sphere, features))
	} else {
		scores = q.defineLayers(m, features)
	}
	for o, score := range scores {
		q.addOutput(m, o, score)
	}
	return q
}

func (q *equations) remark(format string, args ...any) {
	q.remarks = append(q.remarks, fmt.Sprintf(format, args...))
}

// equate adds an equation, and returns its left side.
func (q *equations) equate(left, right string) string {
	q.definitions = append(q.definitions, left+" &= "+right)
	return left
}

// define adds an equation, and returns its left side as a symbol.
func (q *equations) define(name string, s sum) sum {
	right := q.print(s)
	return symbolic(q.equate(name, right.text), onceARow(right.value))
}

// onceARow works a value out once for a row, however many symbols use it. A row is known by its address.
func onceARow[T any](compute func(raw []float64) T) func(raw []float64) T {
	var lastRow *float64
	var value T
	return func(raw []float64) T {
		if lastRow != &raw[0] {
			value = compute(raw)
			lastRow = &raw[0]
		}
		return value
	}
}

// features returns those of input i.
func (q *equations) features(i int, in models.Input) []sum {
	if in.Unit != "" {
		q.remark("%s is in %s.", typeset(in.Name), typeset(in.Unit))
	}
	if in.Type == table.Date {
		q.remark("%s is in days since 1 January 1970.", typeset(in.Name))
	}
	var features []sum
	if in.Levels == nil {
		features = []sum{q.numberFeature(i, in)}
	} else {
		features = q.levelFeatures(i, in)
	}
	features = append(features, q.waveFeatures(i, in)...)
	if in.FlagsGaps {
		neverMissing := func([]float64) float64 { return 0 } // the formula is checked on rows without gaps
		features = append(features, symbolic("["+upright(in.Name+" is missing")+"]", neverMissing))
	}
	return features
}

func (q *equations) numberFeature(i int, in models.Input) sum {
	value := symbolic(upright(in.Name), func(raw []float64) float64 { return raw[i] })
	if in.Warp != nil {
		asinh := function{before: `\operatorname{asinh}`, at: math.Asinh}
		warped := q.apply(asinh, value.standardised(in.Warp.Centre, in.Warp.Width))
		value = q.define(fmt.Sprintf("u_{%d}", i+1), warped)
	}
	q.remark("A missing %s counts as $%s$.", typeset(in.Name), q.number(in.Restore(0)))
	return value.standardised(in.Mean, in.Scale)
}

func (q *equations) waveFeatures(i int, in models.Input) []sum {
	var features []sum
	for _, wave := range in.Waves() {
		name := `\sin`
		if wave.IsCosine {
			name = `\cos`
		}
		// The period is written in full, since its rounding would add up over the decades.
		text := fmt.Sprintf(`%s(2\pi\,%s/%v)`, name, upright(in.Name), wave.Cycle)
		value := symbolic(text, func(raw []float64) float64 { return wave.At(raw[i]) })
		features = append(features, value.standardised(0, models.WaveScale))
	}
	if features != nil {
		q.remark("If %s is missing, its sines and cosines are 0.", typeset(in.Name))
	}
	return features
}

func (q *equations) levelFeatures(i int, in models.Input) []sum {
	var features []sum
	var shares []string
	for _, level := range in.FeatureLevels() {
		text := "[" + upright(in.Name) + " = " + upright(in.Levels[level]) + "]"
		indicator := symbolic(text, func(raw []float64) float64 {
			if raw[i] == float64(level) {
				return 1
			}
			return 0
		})
		features = append(features, indicator.standardised(in.Shares[level], in.Scale))
		shares = append(shares, fmt.Sprintf("$%s = %s$", text, q.number(in.Shares[level])))
	}
	if shares != nil {
		q.remark("If %s is missing or new, %s.", typeset(in.Name), strings.Join(shares, ", "))
	}
	return features
}

// onSphere applies a model's map to the sphere, if it has one. It overwrites x.
func (q *equations) onSphere(s *models.Sphere, x []sum) []sum {
	for _, step := range sphereSteps(s) {
		switch step.action {
		case subtractMean:
			mean := q.define(`\bar{x}`, addUp(x).times(1/float64(len(x))))
			for j := range x {
				x[j] = x[j].plus(mean, -1)
			}
		case divideByNumber:
			for j := range x {
				x[j] = x[j].times(1 / step.number)
			}
			q.nameFeatures(x)
		case appendCoordinate:
			q.remark(`$(\cdot)_+$ is 0 for a negative number.`)
			positiveRoot := function{after: "_+^{1/2}", at: func(v float64) float64 { return math.Sqrt(max(v, 0)) }}
			x = append(x, q.define("z_0", q.apply(positiveRoot, sum{constant: 1}.plus(q.squaredLength(x), -1))))
		case divideByLength, divideByRoot:
			if s.Normalises() {
				q.nameFeatures(x)
			}
			q.rescale(x, q.apply(inverseLength(step), q.squaredLength(x)))
		}
	}
	return x
}

func (q *equations) nameFeatures(x []sum) {
	for j := range x {
		x[j] = q.define(fmt.Sprintf("z_{%d}", j+1), x[j])
	}
}

func (q *equations) squaredLength(x []sum) sum {
	squares := make([]sum, len(x))
	for j := range x {
		squares[j] = q.apply(square, x[j])
	}
	return addUp(squares)
}

// inverseLength is the factor by which a step multiplies a row, as a function of the row's squared length.
func inverseLength(step sphereStep) function {
	switch {
	case step.number == leastLength:
		return function{after: "^{-1/2}", at: func(v float64) float64 { return 1 / math.Sqrt(v+leastLength) }}
	case step.action == divideByRoot:
		at := func(v float64) float64 { return 1 / math.Sqrt(step.number+v) }
		return function{before: `\{` + exactNumber(step.number) + ` + `, after: `\}^{-1/2}`, at: at}
	}
	least := step.number * step.number
	at := func(v float64) float64 { return 1 / math.Sqrt(max(least, v)) }
	return function{before: `\max\{` + exactNumber(least) + `, `, after: `\}^{-1/2}`, at: at}
}

// rescale gives a factor a symbol, and multiplies each feature by it.
func (q *equations) rescale(x []sum, factor sum) {
	factor = q.define("q", factor)
	for j := range x {
		x[j] = q.define(fmt.Sprintf("y_{%d}", j+1), q.multiply(factor, x[j]))
	}
}

// defineNetwork writes a network unit by unit, and returns its scores.
func (q *equations) defineNetwork(n models.Network, order []int, features []sum) []sum {
	if order == nil {
		order = dense.Indices(n.Units())
	}
	units := dense.Pick(q.defineUnits(n, order, features), order)
	scores := make([]sum, n.Outputs())
	for o := range scores {
		scores[o] = combine(units, dense.Pick(n.Weights.Row(o), order))
		if n.Bias != nil {
			scores[o].constant += n.Bias[o]
		}
	}
	return scores
}

// defineUnits returns the units in the network's order. Their numbers follow the given one.
func (q *equations) defineUnits(n models.Network, order []int, features []sum) []sum {
	units := make([]sum, n.Units())
	for rank, k := range order {
		block, within := n.Unit(k)
		writer := unitWriter{typesetter: q.typesetter, block: block, unit: within, features: features}
		units[k] = q.define(fmt.Sprintf(`\phi_{%d}`, rank+1), writer.expression(block.Kind.Formula(), 0))
	}
	first := 0
	for i, block := range n.Blocks {
		if block.Kind.Formula().Op == formula.OpShare {
			q.divideBySum(fmt.Sprintf("Z_{%d}", i+1), units[first:first+block.Units])
		}
		first += block.Units
	}
	return units
}

// divideBySum gives the sum of some units a name, and divides each by it.
func (q *equations) divideBySum(name string, units []sum) {
	reciprocal := function{after: "^{-1}", at: func(v float64) float64 { return 1 / v }}
	inverse := q.apply(reciprocal, q.define(name, addUp(units)))
	for k, unit := range units {
		units[k] = q.multiply(unit, inverse)
	}
}

// addOutput writes output o: the target, or the score of a class.
func (q *equations) addOutput(m *models.Model, o int, score sum) {
	target := m.Target
	output := sum{constant: target.Mean}.plus(score, target.Scale)
	if m.Groups != nil {
		output = output.plus(offsetTerm(m.Groups), target.Scale)
	}
	name := q.nameOutput(target)
	if m.Classifies() {
		unscored := len(target.Levels) - m.Network.Outputs() // of two classes, only the second has a score
		name = `s_{` + upright(target.Levels[unscored+o]) + `}`
	}
	right := q.print(output)
	q.outputs = append(q.outputs, right)
	q.outputLines = append(q.outputLines, name+" &= "+right.text)
}
