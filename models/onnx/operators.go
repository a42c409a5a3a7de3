package onnx

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// operator is one of ONNX's operators, as onnx/docs/Operators.md and Operators-ml.md define it.
type operator struct {
	// run returns a new Tensor, which may share the elements of an operand.
	run func(*call) (*Tensor, error)
	// least and most bound the number of operands.
	least, most int
	// attributes lists those that run reads, or that change nothing. Any other is refused.
	attributes string
	// affine reports whether the result is affine in the operands that vary. It is nil if it never is.
	affine func(c *call, result *Tensor) bool
	// elementwise marks an operator that takes each element alone, or with its like in the other operands.
	elementwise bool
	// takesText marks an operator whose first operand may hold strings.
	takesText bool
	// describesLast marks one that reads only the shape or the type of its last operand.
	describesLast bool
}

const reductionAttributes = "axes keepdims noop_with_empty_axes"

var operators = map[string]operator{
	"Add":  {run: binary(add), least: 2, most: 2, affine: always, elementwise: true},
	"Sub":  {run: binary(subtract), least: 2, most: 2, affine: always, elementwise: true},
	"Mul":  {run: binary(multiply), least: 2, most: 2, affine: inOneFactor, elementwise: true},
	"Div":  {run: binary(divide), least: 2, most: 2, affine: inNumerator, elementwise: true},
	"Neg":  {run: unary(negate), least: 1, most: 1, affine: always, elementwise: true},
	"Sqrt": {run: unary(math.Sqrt), least: 1, most: 1, elementwise: true},
	"Exp":  {run: unary(math.Exp), least: 1, most: 1, elementwise: true},
	"Abs":  {run: unary(math.Abs), least: 1, most: 1, elementwise: true},
	"Pow":  {run: binary(math.Pow), least: 2, most: 2, elementwise: true},
	"Max":  {run: binary(math.Max), least: 2, most: 2, elementwise: true},
	"Min":  {run: binary(math.Min), least: 2, most: 2, elementwise: true},
	"Clip": {run: clip, least: 1, most: 3, attributes: "min max", elementwise: true},

	"Reciprocal":     {run: unary(reciprocal), least: 1, most: 1, elementwise: true},
	"Greater":        {run: comparison(isGreater), least: 2, most: 2, elementwise: true},
	"GreaterOrEqual": {run: comparison(isAtLeast), least: 2, most: 2, elementwise: true},
	"Less":           {run: comparison(isLess), least: 2, most: 2, elementwise: true},
	"LessOrEqual":    {run: comparison(isAtMost), least: 2, most: 2, elementwise: true},
	"Where":          {run: where, least: 3, most: 3, elementwise: true},

	"MatMul": {run: matMul, least: 2, most: 2, affine: inOneFactor},
	"Gemm":   {run: gemm, least: 2, most: 3, attributes: "alpha beta transA transB", affine: inOneFactor},
	"BatchNormalization": {run: batchNormalise, least: 5, most: 5, attributes: "epsilon momentum training_mode",
		affine: inFirst},
	"Dropout": {run: dropout, least: 1, most: 3, attributes: "ratio seed", affine: inFirst, elementwise: true},

	"Sigmoid":   {run: unary(logistic), least: 1, most: 1, elementwise: true},
	"Tanh":      {run: unary(math.Tanh), least: 1, most: 1, elementwise: true},
	"Relu":      {run: unary(rectify), least: 1, most: 1, elementwise: true},
	"LeakyRelu": {run: leakyRelu, least: 1, most: 1, attributes: "alpha", elementwise: true},
	"PRelu":     {run: binary(leak), least: 2, most: 2, elementwise: true},
	"Elu":       {run: elu, least: 1, most: 1, attributes: "alpha", elementwise: true},
	"Selu":      {run: selu, least: 1, most: 1, attributes: "alpha gamma", elementwise: true},
	"Celu":      {run: celu, least: 1, most: 1, attributes: "alpha", elementwise: true},
	"Erf":       {run: unary(math.Erf), least: 1, most: 1, elementwise: true},
	"Gelu":      {run: gelu, least: 1, most: 1, attributes: "approximate", elementwise: true},
	"Swish":     {run: swish, least: 1, most: 1, attributes: "alpha", elementwise: true},
	"Softplus":  {run: unary(softplus), least: 1, most: 1, elementwise: true},

	"Softmax":    {run: softmax, least: 1, most: 1, attributes: "axis"},
	"LogSoftmax": {run: logSoftmax, least: 1, most: 1, attributes: "axis"},

	"ArgMax":          {run: argMax, least: 1, most: 1, attributes: "axis keepdims select_last_index"},
	"ReduceL2":        {run: reduce(length), least: 1, most: 2, attributes: reductionAttributes},
	"ReduceSumSquare": {run: reduce(sumOfSquares), least: 1, most: 2, attributes: reductionAttributes},
	"ReduceSum":       {run: reduce(floats.Sum), least: 1, most: 2, attributes: reductionAttributes, affine: inFirst},
	"ReduceMean":      {run: reduce(mean), least: 1, most: 2, attributes: reductionAttributes, affine: inFirst},

	"LpNormalization":    {run: lpNormalise, least: 1, most: 1, attributes: "axis p"},
	"LayerNormalization": {run: layerNormalise, least: 2, most: 3, attributes: "axis epsilon stash_type"},
	"RMSNormalization":   {run: rmsNormalise, least: 2, most: 2, attributes: "axis epsilon stash_type"},

	"Constant": {run: constant, attributes: "value value_float value_floats value_int value_ints value_string value_strings"},
	"Identity": {run: identity, least: 1, most: 1, affine: always, takesText: true, elementwise: true},
	"Cast": {run: cast, least: 1, most: 1, attributes: "to saturate", affine: unlessRounded, takesText: true,
		elementwise: true},
	"CastLike": {run: castLike, least: 2, most: 2, attributes: "saturate", affine: unlessRounded, describesLast: true,
		elementwise: true},
	"Shape":           {run: shapeOf, least: 1, most: 1, attributes: "start end", takesText: true, describesLast: true},
	"Reshape":         {run: reshape, least: 2, most: 2, attributes: "allowzero", affine: inFirst, takesText: true},
	"Flatten":         {run: flatten, least: 1, most: 1, attributes: "axis", affine: always, takesText: true},
	"Squeeze":         {run: squeeze, least: 1, most: 2, attributes: "axes", affine: inFirst, takesText: true},
	"Unsqueeze":       {run: unsqueeze, least: 1, most: 2, attributes: "axes", affine: inFirst, takesText: true},
	"Transpose":       {run: transpose, least: 1, most: 1, attributes: "perm", affine: always},
	"Expand":          {run: expand, least: 2, most: 2, affine: inFirst},
	"Slice":           {run: slice, least: 1, most: 5, attributes: "starts ends axes", affine: inFirst},
	"Split":           {run: split, least: 1, most: 2, attributes: "axis split num_outputs", affine: inFirst},
	"Gather":          {run: gather, least: 2, most: 2, attributes: "axis", affine: inFirst, takesText: true},
	"Concat":          {run: concat, least: 1, most: MaxSteps, attributes: "axis", affine: always},
	"ConstantOfShape": {run: constantOfShape, least: 1, most: 1, attributes: "value"},

	"Scaler":                {run: scaler, least: 1, most: 1, attributes: "offset scale", affine: always},
	"Normalizer":            {run: normalizer, least: 1, most: 1, attributes: "norm"},
	"Imputer":               {run: imputer, least: 1, most: 1, attributes: "imputed_value_floats replaced_value_float"},
	"FeatureVectorizer":     {run: featureVectorizer, least: 1, most: MaxSteps, attributes: "inputdimensions", affine: always},
	"ArrayFeatureExtractor": {run: arrayFeatureExtractor, least: 2, most: 2, affine: inFirst, takesText: true},
	"ZipMap": {run: zipMap, least: 1, most: 1, attributes: "classlabels_int64s classlabels_strings",
		affine: always},
}

// read returns the operands whose elements the operator reads.
func (op operator) read(operands []string) []string {
	if op.describesLast && len(operands) > 0 {
		return operands[:len(operands)-1]
	}
	return operands
}

// These are the conditions under which an operator is affine.

func always(*call, *Tensor) bool { return true }

func inFirst(c *call, _ *Tensor) bool {
	for _, operand := range c.operands[1:] {
		if operand != nil && operand.Varies {
			return false
		}
	}
	return true
}

func inOneFactor(c *call, _ *Tensor) bool { return !c.operands[0].Varies || !c.operands[1].Varies }

// inNumerator allows for the division of integers, which rounds.
func inNumerator(c *call, result *Tensor) bool {
	return !c.operands[1].Varies && result.Type.Floating()
}

func unlessRounded(c *call, result *Tensor) bool { return c.keepsValues(result.Type) }
