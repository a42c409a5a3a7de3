package explorer

import (
	"context"
	"math"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
)

// Ring is a circle on which a Gaussian has one value. The centre lies along the first axis.
type Ring struct {
	Stretched bool  `json:"stretched"`
	Centre    Float `json:"centre"`
	Radius    Float `json:"radius"`
}

// reverse goes from a Gaussian on the sphere to ridge units. Each of its four steps adds its own plot and facts.
func reverse(_ context.Context, s State) (*Part, error) {
	g := sphere.Gaussian{Height: 1, Scale: s.Numbers["scale"], Centre: []float64{s.Numbers["offset"], 0}}
	p := &Part{Lines: map[string]*plot.Lines{}, Facts: Facts{}}
	p.addProjection(g)
	if err := p.addSigmoid(g, s.Numbers["digits"]); err != nil {
		return nil, err
	}
	p.addExponential(sphere.Ridge{W: onCircle(0, s.Numbers["norm"]), Theta: s.Numbers["theta"]})
	p.addStretch(g, s.Numbers["spare"])
	return p, nil
}

// addProjection shows that on the sphere a Gaussian depends only on the projection of x on its centre.
func (p *Part) addProjection(g sphere.Gaussian) {
	ridge := sphere.DistanceAsRidge(g.Centre)
	lines := plot.NewLines("the projection x·t/|t|", "value", -1, 1)
	lines.Add("the ridge unit", "sigmoid", func(projection float64) float64 {
		return math.Exp(2 * g.Scale * ridge.At([]float64{projection, 0}))
	})
	lines.Add("the Gaussian, by distance", "over", func(projection float64) float64 {
		across := math.Sqrt(max(1-projection*projection, 0))
		return g.At([]float64{projection, across})
	})
	p.Lines["projected"] = lines
	p.Facts["ridge-theta"] = figure(ridge.Theta)
}

// addSigmoid shows the tail of a sigmoid that matches a Gaussian to so many digits.
func (p *Part) addSigmoid(g sphere.Gaussian, digits float64) error {
	logC := sphere.LogCFor(math.Pow(10, -digits))
	height, ridge, bound, err := g.Sigmoid(logC)
	if err != nil {
		return err
	}
	lines := aroundCircle()
	lines.Add("the sigmoid", "sigmoid", byAngle(func(x []float64) float64 { return height * sphere.Logistic(ridge.At(x)) }))
	lines.Add("the Gaussian", "over", byAngle(g.At))
	p.Lines["imitated"] = lines
	p.Facts["sigmoid-c"] = display.FromLog(logC)
	p.Facts["sigmoid-height"] = figure(height)
	p.Facts["sigmoid-theta"] = figure(ridge.Theta)
	p.Facts["bound"] = figure(bound)
	p.Facts["measured"] = figure(largestDifference(lines))
	return nil
}

// addExponential shows that on the sphere an exponential ridge unit is exactly a Gaussian.
func (p *Part) addExponential(ridge sphere.Ridge) {
	twin := ridge.Exponential(1)
	lines := aroundCircle()
	lines.Add("exp(w·x + θ)", "sigmoid", byAngle(func(x []float64) float64 { return math.Exp(ridge.At(x)) }))
	lines.Add("the Gaussian on w", "over", byAngle(twin.At))
	p.Lines["exponential"] = lines
	p.Facts["twin-height"] = figure(twin.Height)
}

// ringAngles are the places on the unit circle, in degrees, through which both Gaussians' rings are drawn.
var ringAngles = []float64{20, 45, 70}

// addStretch shows another Gaussian, with its centre moved along its line, that has the same values on the sphere.
func (p *Part) addStretch(g sphere.Gaussian, spare float64) {
	stretched := g.Stretch(spare)
	for _, degrees := range ringAngles {
		value := g.At(onCircle(degrees, 1))
		moved := ringAt(stretched, value)
		moved.Stretched = true
		p.Rings = append(p.Rings, ringAt(g, value), moved)
	}
	p.Facts["spare-length"] = figure(stretched.Centre[0])
	p.Facts["spare-scale"] = figure(stretched.Scale)
	p.Facts["spare-height"] = figure(stretched.Height)
}

// ringAt solves height·exp(−scale·r²) = value for r.
func ringAt(g sphere.Gaussian, value float64) Ring {
	radius := math.Sqrt(math.Log(g.Height/value) / g.Scale)
	return Ring{Centre: Float(g.Centre[0]), Radius: Float(radius)}
}

func aroundCircle() *plot.Lines {
	return plot.NewLines("angle from the centre, in degrees", "value", -180, 180)
}

// byAngle turns a function of the plane into one of the angle, in degrees, along the unit circle.
func byAngle(f func(x []float64) float64) func(float64) float64 {
	return func(degrees float64) float64 { return f(onCircle(degrees, 1)) }
}
