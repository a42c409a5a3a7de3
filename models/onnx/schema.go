package onnx

// This file has the numbers from onnx.proto that are read or written. Any other field is passed over.

// The fields of ModelProto, which is the whole file.
const (
	modelIRVersion = 1
	modelProducer  = 2
	modelDoc       = 6
	modelGraph     = 7
	modelOpset     = 8
)

// The fields of OperatorSetIdProto.
const (
	opsetDomain  = 1
	opsetVersion = 2
)

// The fields of GraphProto.
const (
	graphNode        = 1
	graphName        = 2
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12
)

// The fields of NodeProto.
const (
	nodeInput     = 1
	nodeOutput    = 2
	nodeName      = 3
	nodeOp        = 4
	nodeAttribute = 5
	nodeDomain    = 7
)

// The fields of AttributeProto.
const (
	attrName    = 1
	attrFloat   = 2
	attrInt     = 3
	attrString  = 4
	attrTensor  = 5
	attrFloats  = 7
	attrInts    = 8
	attrStrings = 9
	attrType    = 20
)

// The values of attrType.
const (
	floatAttribute   = 1
	intAttribute     = 2
	stringAttribute  = 3
	tensorAttribute  = 4
	floatsAttribute  = 6
	intsAttribute    = 7
	stringsAttribute = 8
)

// The fields of TensorProto.
const (
	tensorDims     = 1
	tensorType     = 2
	tensorFloats   = 4
	tensorInt32s   = 5
	tensorStrings  = 6
	tensorInt64s   = 7
	tensorName     = 8
	tensorRaw      = 9
	tensorDoubles  = 10
	tensorLocation = 14
)

// externalLocation is the value of tensorLocation for numbers that are in a second file.
const externalLocation = 1

// The fields of ValueInfoProto, which declares an input or an output, and of the messages within it.
const (
	valueName     = 1
	valueType     = 2
	typeTensor    = 1
	tensorElement = 1
	tensorShape   = 2
	shapeDim      = 1
	dimValue      = 1
	dimParam      = 2
)
