package importer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/onnx"
)

// normalisingOperators lists those that work along a row and may be part of a normalisation.
var normalisingOperators = []string{
	"LayerNormalization", "RMSNormalization", "LpNormalization", "Normalizer",
	"ReduceMean", "ReduceSum", "ReduceSumSquare", "ReduceL2",
}

// spreadingOperators lists those that may take a row's mean or length to each of its elements.
var spreadingOperators = []string{"Sub", "Add", "Mul", "Div", "Expand", "Unsqueeze", "Reshape"}

func worksAlongRows(step *onnx.Step) bool { return slices.Contains(normalisingOperators, step.Op) }

func (g *rowGraph) mayNormalise(step *onnx.Step) bool {
	return g.isElementwise(step) || worksAlongRows(step) || slices.Contains(spreadingOperators, step.Op)
}

// readNormalisation recognises a tensor as gain·sphere(root) + offset, by the values that its steps compute.
// It returns nil if it is not.
func (g *rowGraph) readNormalisation(result string) (*nonlinearity, error) {
	var uncentred *nonlinearity
	for r := range g.regions(result, g.mayNormalise) {
		if !slices.ContainsFunc(r.steps, worksAlongRows) || g.widthOf(r.root) != g.widthOf(result) {
			continue
		}
		// A LayerNorm that is written out ends with an RMSNorm, so the search goes on past one of those.
		maps := []models.SphereMap{models.LayerNorm}
		if uncentred == nil {
			maps = append(maps, models.Normalise, models.RMSNorm)
		}
		found, err := g.matchAnySphere(r, maps)
		switch {
		case err != nil:
			return nil, err
		case found == nil:
		case found.sphere.Map == models.LayerNorm:
			return found, nil
		default:
			uncentred = found
		}
	}
	return uncentred, nil
}

func (g *rowGraph) matchAnySphere(r region, maps []models.SphereMap) (*nonlinearity, error) {
	for _, sphereMap := range maps {
		n, err := g.fitSphere(r, sphereMap)
		if err != nil {
			return nil, err
		}
		matches, err := g.computes(r, n)
		if matches || err != nil {
			return n, err
		}
	}
	return nil, nil
}

// fitSphere finds the gain, the offset and the epsilon with which a region would be the given map.
// It follows one direction from a length at which epsilon is lost in rounding down to ones at which it is all.
func (g *rowGraph) fitSphere(r region, sphereMap models.SphereMap) (*nonlinearity, error) {
	const longest, shortest, ratio = 0x1p100, 0x1p-60, 8
	lengths := []float64{-longest}
	for length := longest; length > shortest; length /= ratio {
		lengths = append(lengths, length)
	}
	n := &nonlinearity{result: g.plainSignal(r.result), arguments: signals{g.plainSignal(r.root)}}
	n.sphere = &models.Sphere{Map: sphereMap, Radius: 1}
	signs := dense.New(g.widthOf(r.root), 1)
	for j := range signs.Data {
		signs.Data[j] = float64(1 - 2*(j%2)) // They alternate, so that no element is 0 even after centring.
	}
	direction := n.sphere.Apply(signs).Data
	values, err := g.numbersFor([]string{r.root}, len(lengths), []string{r.result}, func(i int, row []float64) {
		floats.ScaleTo(row, lengths[i], direction)
	})
	if err != nil {
		return nil, err
	}
	for j := range direction {
		backwards := values.At(0, j)
		forwards := values.At(1, j)
		n.result.offset[j] = (forwards + backwards) / 2
		n.result.gain[j] = snap((forwards-backwards)/2/direction[j], 1, 1)
	}
	reaches := make([]float64, len(lengths))
	for i, row := range values.RowSlices() {
		reaches[i] = floats.Distance(row, n.result.offset, 2) / floats.Distance(values.Row(1), n.result.offset, 2)
	}
	n.sphere.Epsilon = epsilonOf(sphereMap, lengths, reaches)
	return n, nil
}

// epsilonOf solves for epsilon, given how far towards the sphere rows of some lengths reach:
// length/epsilon for short rows under Normalise, and length/√(length² + epsilon) under the others.
func epsilonOf(sphereMap models.SphereMap, lengths, reaches []float64) float64 {
	const (
		halfway = 0.5 // where epsilon is best determined
		// PyTorch keeps a length above 1e-12, only so as not to divide by zero.
		negligibleFloor = 1e-9
	)
	at := slices.IndexFunc(reaches, func(reach float64) bool { return reach < halfway })
	if at < 0 {
		return 0
	}
	divisor := lengths[at] / reaches[at]
	switch {
	case sphereMap != models.Normalise:
		return divisor*divisor - lengths[at]*lengths[at]
	case divisor <= negligibleFloor:
		return 0
	}
	return divisor
}

// computes reports whether a region gives a normalisation's values, on random rows of all sizes.
func (g *rowGraph) computes(r region, n *nonlinearity) (bool, error) {
	spreads := []float64{0.01, 0.1, 1, 1, 10, 100, 1e4, 1e8, 1e16, 1e30}
	width := g.widthOf(r.root)
	if n.sphere.Epsilon > 0 {
		bend := n.sphere.Epsilon // the length at which epsilon starts to count
		if n.sphere.Map != models.Normalise {
			bend = math.Sqrt(bend)
		}
		for _, share := range []float64{0.01, 0.3, 1, 3, 10} {
			spreads = append(spreads, share*bend/math.Sqrt(float64(width)))
		}
	}
	rows := g.spreadRows(len(spreads), width, spreads)
	got, err := g.numbers([]string{r.root}, rows, r.result)
	if err != nil {
		return false, err
	}
	want := signals{n.result}.tensorsOf(n.sphere.Apply(rows.Transposed()).Transposed())
	size := floats.Norm(n.result.gain, math.Inf(1))
	agree := func(a, b float64) bool { return near(a, b, size) }
	return dense.IsFinite(n.sphere.Epsilon) && dense.IsFinite(size) && floats.EqualFunc(got.Data, want.Data, agree), nil
}
