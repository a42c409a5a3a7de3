package block

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/safetensors"
	"basislab/models/unit"
)

// normalisation is what a block does to a row before its gain and bias. The zero value does nothing.
type normalisation struct {
	sphereMap models.SphereMap
	eps       float64
}

// The normalisations, each with the eps that PyTorch gives it by default.
var (
	layerNorm = normalisation{models.LayerNorm, 1e-5}
	rmsNorm   = normalisation{models.RMSNorm, 0x1p-23} // float32's machine epsilon
	l2Norm    = normalisation{models.Normalise, 1e-12}
)

// normalisations has their names, as [plainName] writes them.
var normalisations = map[string]normalisation{
	"layer": layerNorm, "layernorm": layerNorm,
	"rms": rmsNorm, "rmsnorm": rmsNorm,
	"l2":   l2Norm,
	"none": {},
}

func readNormalisation(file *safetensors.File) (normalisation, error) {
	const choices = "layer, rms, l2 or none"
	name := file.Metadata["norm"]
	if name == "" && has(file, normName+weightSuffix) {
		return normalisation{}, message.Errorf("the file has norm.weight, but its metadata do not say which norm it is: %s",
			choices)
	}
	if name == "" {
		return normalisation{}, nil
	}
	norm, found := normalisations[plainName(name)]
	if !found {
		return normalisation{}, message.Errorf("the norm %s is unknown; it must be %s", message.Quote(name), choices)
	}
	eps, err := readNumber(file.Metadata, "eps", norm.eps, 0)
	return normalisation{norm.sphereMap, eps}, err
}

// squaredRadius is R², where R is the length of a normalised row of some width.
func (n normalisation) squaredRadius(width int) float64 {
	if n.sphereMap == models.LayerNorm || n.sphereMap == models.RMSNorm {
		return float64(width)
	}
	return 1
}

// sphere returns the map that gives the normalised row over R, or nil.
func (n normalisation) sphere(width int) *models.Sphere {
	if n.sphereMap == "" {
		return nil
	}
	return &models.Sphere{Map: n.sphereMap, Radius: 1, Epsilon: n.squaredRadius(width) * n.eps}
}

// fold rewrites projections of the norm's output, γ⊙(R·u) + β, as projections of the sphere's, u:
//
//	w′ = R·γ⊙w,  θ′ = θ + w·β.
//
// After a LayerNorm u sums to zero, so w′ may lose its mean. Only then does a unit's centre lie in the rows' subspace.
func (n normalisation) fold(p unit.Projections, gain, shift []float64) {
	width := p.Weights.Cols
	scales := floats.ScaleTo(make([]float64, width), math.Sqrt(n.squaredRadius(width)), gain)
	for k := range p.Weights.Rows {
		w := p.Weights.Row(k)
		p.Thresholds[k] += floats.Dot(w, shift)
		floats.Mul(w, scales)
		if n.sphereMap == models.LayerNorm {
			floats.AddConst(-floats.Sum(w)/float64(width), w)
		}
	}
}
