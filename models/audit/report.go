package audit

import (
	"math"

	"basislab/models"
	"basislab/models/match"
)

// Report is what an audit finds. It holds no row.
type Report struct {
	Layers []Layer `json:"layers" doc:"The hidden layers that have units like the sigmoid or the ReLU."`
	Head   *Head   `json:"head,omitempty" doc:"A classifier's softmax."`
}

// Layer is the audit of one hidden layer.
type Layer struct {
	Number int `json:"layer" doc:"Its place among the hidden layers, from 0."`
	// Activation names several, with a plus between them, if the units differ.
	Activation string `json:"activation"`
	IsGated    bool   `json:"gated,omitempty"`
	Sphere     Sphere `json:"sphere"`
	Rows       int    `json:"rows" doc:"How many rows the units' errors are measured on."`
	// Cost is nil if there are too few rows to hold some out.
	Cost      *Cost    `json:"cost,omitempty"`
	Trained   Summary  `json:"summary"`
	Untrained *Summary `json:"untrained,omitempty" doc:"Units of the same kind with fresh random weights, on the same inputs."`
	Units     []Unit   `json:"units"`
}

// Sphere says how a layer's inputs come to lie on a sphere.
type Sphere struct {
	Map models.SphereMap `json:"map" enum:"layer-norm,rms-norm,normalise,rescale,lift"`
	// Radius divides the inputs under a lift or a rescaling.
	Radius float64 `json:"radius"`
	// Length and Deviation describe the inputs' lengths over the radius: after a normalisation, and before a lift.
	Length    float64 `json:"length"`
	Deviation float64 `json:"deviation"`
	Reason    string  `json:"reason"`
}

// Unit is the audit of one unit. Each error is a root mean square over all the rows, over the unit's standard deviation.
type Unit struct {
	Index     int       `json:"index" doc:"Its place in the file, from 0."`
	Verdict   Verdict   `json:"verdict" enum:"dead,linear,gaussian,multiscale,other"`
	LineError float64   `json:"line_error"`
	Errors    []float64 `json:"errors" doc:"With a constant and at most 1, 2, … Gaussians."`
	On        float64   `json:"on" doc:"The share of the rows on which w·x + θ is positive."`
	Width     float64   `json:"width" doc:"That of its one Gaussian, in radii of the sphere. It is 0 for a dead unit."`
	Share     float64   `json:"share" doc:"The deviation of what it adds to the layer's output, over the sum of those."`
	Norm      float64   `json:"norm" doc:"|w| on the unit sphere."`
	Theta     float64   `json:"theta"`
	Mirrored  bool      `json:"mirrored,omitempty" doc:"Whether its Gaussian is centred on −w, as a sigmoid's may be."`
}

// Summary sums up the units of a layer.
type Summary struct {
	Units    int             `json:"units"`
	Verdicts map[Verdict]int `json:"verdicts" doc:"How many units have each verdict."`
	// LineError and Errors are the medians of the units that are not dead.
	LineError float64   `json:"line_error"`
	Errors    []float64 `json:"errors"`
}

// Cost is how a network fares when every audited unit of one layer is replaced.
type Cost struct {
	Rows     int     `json:"rows" doc:"How many rows judge it. None fitted the replacements that it judges."`
	Measure  Measure `json:"measure" enum:"accuracy,rmse,agreement,rms_change,kept"`
	Original float64 `json:"original" doc:"The network's own score on them."`
	Steps    []Step  `json:"steps"`
}

// Measure is what a score is.
type Measure string

// The measures.
const (
	// Accuracy and RMSE are against a table's target.
	Accuracy Measure = "accuracy"
	RMSE     Measure = "rmse"
	// Agreement and RMSChange are those against the network's own answers, where there is no target.
	Agreement Measure = "agreement"
	RMSChange Measure = "rms_change"
	// ShareKept is a step's Kept, for a captured block, which has no task.
	ShareKept Measure = "kept"
)

// IsShare reports whether a score runs up to 1, which is best. Any other is an error in the target's units.
func (m Measure) IsShare() bool { return m != RMSE && m != RMSChange }

// Step is one way to replace the units.
type Step struct {
	Replacement string  `json:"replacement" enum:"constant,line,gaussians"`
	Gaussians   int     `json:"gaussians,omitempty"`
	Kept        float64 `json:"kept" doc:"The share that is kept of the variance of what the units add to the layer's output."`
	Score       float64 `json:"score"`
}

// The replacements.
const (
	ByConstant  = "constant"
	ByLine      = "line"
	ByGaussians = "gaussians"
)

// Head is a softmax as a normalised Gaussian classifier: p_k ∝ exp(LogHeight_k − r_k²/(2·Width_k²)).
type Head struct {
	Sphere     Sphere      `json:"sphere"`
	Prototypes []Prototype `json:"prototypes" doc:"One for each class, in order."`
}

// Prototype is the Gaussian of one class.
type Prototype struct {
	Width     float64 `json:"width" doc:"In radii of the sphere. It is 0 for a class whose score is constant."`
	LogHeight float64 `json:"log_height" doc:"The class's score at its own centre."`
	Distance  float64 `json:"distance" doc:"The mean distance from its centre of the rows that are given the class, or 0 for none."`
}

// Result is a report with what pages draw beside it. Its lists follow the report's layers, and their units.
type Result struct {
	Report
	Cards [][]Card `json:"cards"`
	// Rows is all that tells of single rows.
	Rows *Rows `json:"rows,omitempty"`
	// PointsAtRows says that some unit's weights give back the direction of one of its layer's inputs.
	PointsAtRows bool `json:"-"`
}

// Card is what it takes to draw a unit.
type Card struct {
	Activation string  `json:"activation"`
	Alpha      float64 `json:"alpha,omitempty"`
	// Span encloses the rows' distances from the centre.
	Span [2]float64 `json:"span"`
	// One is the best single Gaussian, and Several the best of any number.
	One     match.Sum `json:"one"`
	Several match.Sum `json:"several"`
	// Outside says that the centre lies outside the data.
	Outside bool `json:"outside,omitempty"`
}

// Rows says where single rows lie.
type Rows struct {
	Layers [][]Neighbours `json:"layers"`
	Head   []Neighbours   `json:"head,omitempty"`
}

// Neighbours are rows as seen from one centre.
type Neighbours struct {
	// Nearest lists some columns of the audited inputs, the nearest first.
	Nearest []int `json:"nearest"`
	// Marks places those and some others within the card's span, from 0 to 255.
	Marks []byte `json:"marks,omitempty"`
}

// finite keeps a number within what JSON can hold. Only weights that overflow give any other, and it then counts as huge.
func finite(v float64) float64 {
	if math.IsNaN(v) {
		return math.MaxFloat32
	}
	return min(max(v, -math.MaxFloat32), math.MaxFloat32)
}
