package block

import (
	"slices"

	"basislab/internal/message"
	"basislab/models/safetensors"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 200 << 20

const (
	fewestRows = 8
	mostRows   = 100_000
	// greatestWidth bounds the inputs, and the outputs, which in a transformer are as many.
	greatestWidth = 8192
	mostUnits     = 32_768
	// mostNumbers is 480 MB once decoded.
	mostNumbers = 60_000_000
)

// The tensors' names.
const (
	inputsName = "inputs"
	normName   = "norm"
	upName     = "up"
	gateName   = "gate"
	downName   = "down"

	weightSuffix = ".weight"
	biasSuffix   = ".bias"
)

var (
	requiredTensors = []string{inputsName, upName + weightSuffix, downName + weightSuffix}
	optionalTensors = []string{
		normName + weightSuffix, normName + biasSuffix, upName + biasSuffix,
		gateName + weightSuffix, gateName + biasSuffix, downName + biasSuffix,
	}
)

// measureTensors checks the tensors' names, types and shapes, and returns the sizes on which they agree.
func measureTensors(file *safetensors.File) (Sizes, error) {
	if err := checkNames(file); err != nil {
		return Sizes{}, err
	}
	numbers := 0
	for _, name := range file.Names() {
		tensor := file.Tensors[name]
		if err := checkTensor(name, tensor); err != nil {
			return Sizes{}, err
		}
		numbers += tensor.Len()
	}
	sizes, err := measureMatrices(file)
	if err != nil {
		return Sizes{}, err
	}
	if err := checkOptionalShapes(file, sizes); err != nil {
		return Sizes{}, err
	}
	return sizes, checkLimits(sizes, numbers)
}

func has(file *safetensors.File, name string) bool {
	_, found := file.Tensors[name]
	return found
}

func checkNames(file *safetensors.File) error {
	known := slices.Concat(requiredTensors, optionalTensors)
	if file.Metadata[formKey] != "" {
		return message.Errorf("this block is converted already; give the file that capture_block wrote")
	}
	unknown := slices.DeleteFunc(file.Names(), func(name string) bool { return slices.Contains(known, name) })
	if len(unknown) > 0 && !has(file, inputsName) && !has(file, upName+weightSuffix) {
		return message.Errorf("this looks like a whole checkpoint, not a captured block: it has %s, such as %s, and no %q; "+
			"capture one block, with the rows that reach it, with capture_block",
			message.Count(len(file.Tensors), "tensor"), message.Quote(unknown[0]), inputsName)
	}
	for _, name := range requiredTensors {
		if !has(file, name) {
			return message.Errorf("the file has no tensor %q; a captured block needs %s",
				name, message.ListInWords(requiredTensors))
		}
	}
	// To pass over a misspelt bias or gate would give another block than the user's.
	if len(unknown) > 0 {
		return message.Errorf("the file has %s, which a captured block does not; its tensors are %s",
			message.QuoteList(unknown), message.ListInWords(known))
	}
	if has(file, gateName+biasSuffix) && !has(file, gateName+weightSuffix) {
		return message.Errorf("the file has gate.bias, but no gate.weight")
	}
	return nil
}

func checkTensor(name string, tensor safetensors.Tensor) error {
	if !tensor.Type.IsFloat() {
		return message.Errorf("the tensor %q has the type %s; it must be F32, F16, BF16 or F64",
			name, message.Quote(string(tensor.Type)))
	}
	if tensor.Len() == 0 {
		return message.Errorf("the tensor %q is empty", name)
	}
	return nil
}

// measureMatrices takes the sizes from the three tensors that every block has.
func measureMatrices(file *safetensors.File) (Sizes, error) {
	inputs := file.Tensors[inputsName]
	up := file.Tensors[upName+weightSuffix].Shape
	down := file.Tensors[downName+weightSuffix].Shape
	switch {
	case len(inputs.Shape) < 2:
		return Sizes{}, wrongShape(inputsName, inputs.Shape, "rows × inputs")
	case len(up) != 2:
		return Sizes{}, wrongShape(upName+weightSuffix, up, "units × inputs")
	case len(down) != 2:
		return Sizes{}, wrongShape(downName+weightSuffix, down, "outputs × units")
	}
	width := inputs.Shape[len(inputs.Shape)-1]
	units := up[0]
	switch {
	case up[1] != width && up[0] == width:
		return Sizes{}, transposedWeights(upName+weightSuffix, up)
	case up[1] != width && slices.Equal(inputs.Shape, []int{up[1], width}):
		return Sizes{}, message.Errorf("the tensor %q seems to be transposed: it is %s, and must be rows × %d",
			inputsName, formatShape(inputs.Shape), up[1])
	case up[1] != width:
		return Sizes{}, message.Errorf("the rows of %q have %s, but up.weight takes %d",
			inputsName, message.Count(width, "number"), up[1])
	case down[1] != units && down[0] == units:
		return Sizes{}, transposedWeights(downName+weightSuffix, down)
	case down[1] != units:
		return Sizes{}, message.Errorf("the tensor up.weight has %s, but down.weight takes %d",
			message.Count(units, "unit"), down[1])
	}
	isGated := has(file, gateName+weightSuffix)
	return Sizes{Rows: inputs.Len() / width, Inputs: width, Units: units, Outputs: down[0], Gated: isGated}, nil
}

func checkOptionalShapes(file *safetensors.File, sizes Sizes) error {
	shapes := map[string][]int{
		normName + weightSuffix: {sizes.Inputs},
		normName + biasSuffix:   {sizes.Inputs},
		upName + biasSuffix:     {sizes.Units},
		gateName + weightSuffix: {sizes.Units, sizes.Inputs},
		gateName + biasSuffix:   {sizes.Units},
		downName + biasSuffix:   {sizes.Outputs},
	}
	for _, name := range optionalTensors {
		tensor, found := file.Tensors[name]
		want := shapes[name]
		if !found || slices.Equal(tensor.Shape, want) {
			continue
		}
		if len(want) == 2 && slices.Equal(tensor.Shape, []int{want[1], want[0]}) {
			return transposedWeights(name, tensor.Shape)
		}
		return wrongShape(name, tensor.Shape, formatShape(want))
	}
	return nil
}

func checkLimits(sizes Sizes, numbers int) error {
	switch {
	case sizes.Rows < fewestRows:
		return message.Errorf("the block has %s, and needs at least %d; capture it on a larger batch",
			message.Count(sizes.Rows, "row"), fewestRows)
	case sizes.Rows > mostRows:
		return message.Errorf("the block has %d rows, and the limit is %d; capture it on a smaller batch", sizes.Rows, mostRows)
	case sizes.Inputs > greatestWidth:
		return message.Errorf("the block has %d inputs, and the limit is %d", sizes.Inputs, greatestWidth)
	case sizes.Outputs > greatestWidth:
		return message.Errorf("the block has %d outputs, and the limit is %d", sizes.Outputs, greatestWidth)
	case sizes.Units > mostUnits:
		return message.Errorf("the block has %d units, and the limit is %d", sizes.Units, mostUnits)
	case numbers > mostNumbers:
		return message.Errorf("the block's weights and rows have %d numbers, and the limit is %d million",
			numbers, mostNumbers/1_000_000)
	}
	return nil
}

func formatShape(shape []int) string { return message.Shorten(safetensors.FormatShape(shape)) }

func wrongShape(name string, shape []int, want string) error {
	return message.Errorf("the tensor %q has the wrong shape: it is %s, and must be %s", name, formatShape(shape), want)
}

func transposedWeights(name string, shape []int) error {
	return message.Errorf("the tensor %q seems to be transposed: it is %d × %d, and must be %d × %d; "+
		"weights are outputs × inputs, as in nn.Linear; GPT-2's Conv1D holds them the other way round",
		name, shape[0], shape[1], shape[1], shape[0])
}
