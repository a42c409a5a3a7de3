package explorer

import (
	"context"
	"math"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
)

// Part is one section of the explorer. Each sets the fields that it draws.
type Part struct {
	Facts Facts                  `json:"facts"`
	Lines map[string]*plot.Lines `json:"lines"`
	// Levels runs from the sigmoid's low values to its high ones.
	Levels   []Level      `json:"levels,omitempty"`
	Rings    []Ring       `json:"rings,omitempty"`
	Map      *plot.GapMap `json:"map,omitempty"`
	Surfaces []Surface    `json:"surfaces,omitempty"`
	LogC     Float        `json:"log_c"`
}

// Parts computes each section, by its name.
var Parts = map[string]func(context.Context, State) (*Part, error){
	"cut": cut, "profiles": profiles, "scales": scales, "surfaces": surfaces, "reverse": reverse,
}

// Level is where the sigmoid has one value: the plane x·t = Height, which cuts
// the sphere at Distance from t, and at Angle degrees from it.
type Level struct {
	Value    Float `json:"value"`
	Height   Float `json:"height"`
	Distance Float `json:"distance" doc:"Null if the plane misses the sphere."`
	Angle    Float `json:"angle"`
}

func cut(_ context.Context, s State) (*Part, error) {
	ridge, radial := s.unit()
	at := func(degrees float64) []float64 { return onCircle(s.Numbers["angle"]+degrees, s.Numbers["radius"]) }
	around := plot.NewLines("angle from the centre t, in degrees", "value", -180, 180).
		Add("σ(w·x + θ)", "sigmoid", func(a float64) float64 { return sphere.Logistic(ridge.At(at(a))) }).
		Add("its radial form", "over", func(a float64) float64 { return radial.At(at(a)) })
	p := &Part{LogC: Float(radial.LogC), Lines: map[string]*plot.Lines{"around": around}, Facts: Facts{
		"lambda": figure(radial.Lambda), "c": display.FromLog(radial.LogC), "gap": figure(sphere.Gap(radial.LogC)), "off": figure(largestDifference(around)),
	}}
	for tenth := 1.0; tenth < 10; tenth++ {
		height := (math.Log(tenth/(10-tenth)) - ridge.Theta) / ridge.Norm()
		level := Level{Float(tenth / 10), Float(height), Float(math.NaN()), Float(math.Acos(min(max(height, -1), 1)) * 180 / math.Pi)}
		if math.Abs(height) <= 1 {
			level.Distance = Float(math.Sqrt(2 - 2*height))
		}
		p.Levels = append(p.Levels, level)
	}
	return p, nil
}

func profiles(_ context.Context, s State) (*Part, error) {
	ridge, radial := s.unit()
	logC, norm := radial.LogC, ridge.Norm()
	gaussian := func(r float64) float64 { return math.Exp(-r * r) }
	profile := plot.NewLines("r, the distance from t times √λ", "height, scaled to start at 1", 0, 5).
		Add("the sigmoid’s profile", "sigmoid", func(r float64) float64 { return sphere.Profile(logC, r) }).
		Add("the Gaussian", "gaussian", gaussian).
		Add("their difference", "area", func(r float64) float64 { return sphere.Profile(logC, r) - gaussian(r) })
	profile.Marks = []plot.Mark{mark(sphere.WidestAt(logC), sphere.Gap(logC), "gap "+figure(sphere.Gap(logC)))}
	profile.Beyond = &plot.Mark{X: Float(math.Sqrt(2 * norm)), Label: "off the sphere"}

	chosen := ridge.RadialWith(s.Numbers["lambda"] * radial.Lambda)
	family := plot.NewLines("λ", "ln C", 0.25*radial.Lambda, 3*radial.Lambda).Add("ln C of each radial form", "sigmoid", func(lambda float64) float64 { return ridge.RadialWith(lambda).LogC })
	if family.Marks = []plot.Mark{mark(radial.Lambda, logC, "best")}; s.Numbers["lambda"] != 1 {
		family.Marks = append(family.Marks, mark(chosen.Lambda, chosen.LogC, "yours"))
	}
	dummy := "does not exist"
	if _, v, exists := ridge.Dummy(); exists {
		dummy = "exists, with v = " + figure(v[0]) + " or " + figure(v[1])
	}
	return &Part{LogC: Float(logC), Map: new(plot.NewGapMap(10, -14, 8)), Lines: map[string]*plot.Lines{"profile": profile, "family": family}, Facts: Facts{
		"c": display.FromLog(logC), "gap": figure(sphere.Gap(logC)), "gap-on-sphere": figure(sphere.GapOnSphere(logC, norm)), "dummy": dummy,
		"chosen-lambda": figure(chosen.Lambda), "chosen-length": figure(floats.Norm(chosen.Centre, 2)),
		"chosen-c": display.FromLog(chosen.LogC), "chosen-gap": figure(sphere.Gap(chosen.LogC)),
	}}, nil
}

func scales(ctx context.Context, s State) (_ *Part, err error) {
	_, radial := s.unit()
	count, lambda, label, end := int(s.Numbers["count"]), 1.0, "r, the distance from t times √λ", math.Sqrt(max(-radial.LogC, 0))+3
	var sum sphere.Sum
	switch s.Scheme {
	case "constant":
		lambda, label, end = radial.Lambda, "the distance from t", 2
		sum = sphere.OnSphere(radial.LogC, lambda).WithScales(sphere.ConstantScales(count))
	case "free":
		sum, err = sphere.Unbounded(radial.LogC).WithFreeScales(ctx, count, 1)
	default:
		sum = sphere.Unbounded(radial.LogC).WithRatio(count, 1)
	}
	floats.Scale(1/sphere.Logistic(-radial.LogC), sum.Heights)
	target := func(r float64) float64 { return sphere.Profile(radial.LogC, r*math.Sqrt(lambda)) }
	parts, listed := plot.NewLines(label, "height", 0, end), make([]string, count)
	for j, scale := range sum.Scales {
		parts.Add("Gaussian "+strconv.Itoa(j+1), "part", func(r float64) float64 { return sum.Heights[j] * math.Exp(-scale*r*r) })
		listed[j] = figure(scale)
	}
	return &Part{LogC: Float(radial.LogC), Lines: map[string]*plot.Lines{
		"sum":      plot.NewLines(label, "height, scaled to start at 1", 0, end).Add("the sigmoid’s profile", "sigmoid", target).Add("the sum of Gaussians", "over", func(r float64) float64 { return sum.At(r * r) }),
		"parts":    parts,
		"residual": plot.NewLines(label, "profile less sum", 0, end).Add("residual", "area", func(r float64) float64 { return target(r) - sum.At(r*r) }),
	}, Facts: Facts{"epsilon": display.Number(sum.Epsilon, 2), "scales": strings.Join(listed, ", "), "largest": figure(floats.Norm(sum.Heights, math.Inf(1)))}}, err
}

// Surface is log₁₀ ε with some constant scales. Its grid runs along log₁₀ C first, then |w|.
type Surface struct {
	Count  int     `json:"count"`
	LogCs  []Float `json:"log10_c"`
	Norms  []Float `json:"norms"`
	Errors []Float `json:"log10_epsilon"`
}

var allSurfaces = sync.OnceValue(func() (all []Surface) {
	decades, norms := floats.Span(make([]float64, 41), -8, 2), floats.Span(make([]float64, 34), 0.1, 10)
	for count := 3; count <= 5; count++ {
		surface := Surface{Count: count, LogCs: experiments.Cast[Float](decades), Norms: experiments.Cast[Float](norms)}
		for _, norm := range norms {
			for _, decade := range decades {
				epsilon := sphere.OnSphere(decade*math.Ln10, norm/2).WithScales(sphere.ConstantScales(count)).Epsilon
				surface.Errors = append(surface.Errors, Float(math.Round(100*math.Log10(epsilon))/100))
			}
		}
		all = append(all, surface)
	}
	return all
})

func surfaces(context.Context, State) (*Part, error) { return &Part{Surfaces: allSurfaces()}, nil }

// Ring is a circle on which a Gaussian has one value. The centre lies along the first axis.
type Ring struct {
	Stretched bool  `json:"stretched"`
	Centre    Float `json:"centre"`
	Radius    Float `json:"radius"`
}

func reverse(_ context.Context, s State) (*Part, error) {
	g := sphere.Gaussian{Height: 1, Scale: s.Numbers["scale"], Centre: []float64{s.Numbers["offset"], 0}}
	around := func() *plot.Lines { return plot.NewLines("angle from the centre, in degrees", "value", -180, 180) }
	gaussian := func(a float64) float64 { return g.At(onCircle(a, 1)) }

	asRidge := sphere.DistanceAsRidge(g.Centre)
	projected := plot.NewLines("the projection x·t/|t|", "value", -1, 1).
		Add("the ridge unit", "sigmoid", func(p float64) float64 { return math.Exp(2 * g.Scale * asRidge.At([]float64{p, 0})) }).
		Add("the Gaussian, by distance", "over", func(p float64) float64 { return g.At([]float64{p, math.Sqrt(max(1-p*p, 0))}) })

	logC := sphere.LogCFor(math.Pow(10, -s.Numbers["digits"]))
	height, unit, bound, err := g.Sigmoid(logC)
	imitated := around().Add("the sigmoid", "sigmoid", func(a float64) float64 { return height * sphere.Logistic(unit.At(onCircle(a, 1))) }).Add("the Gaussian", "over", gaussian)

	ridge := sphere.Ridge{W: onCircle(0, s.Numbers["norm"]), Theta: s.Numbers["theta"]}
	twin := ridge.Exponential(1)
	exponential := around().Add("exp(w·x + θ)", "sigmoid", func(a float64) float64 { return math.Exp(ridge.At(onCircle(a, 1))) }).
		Add("the Gaussian on w", "over", func(a float64) float64 { return twin.At(onCircle(a, 1)) })

	stretched := g.Stretch(s.Numbers["spare"])
	p := &Part{Lines: map[string]*plot.Lines{"projected": projected, "imitated": imitated, "exponential": exponential}, Facts: Facts{
		"ridge-theta": figure(asRidge.Theta), "sigmoid-c": display.FromLog(logC), "sigmoid-height": figure(height), "sigmoid-theta": figure(unit.Theta),
		"bound": figure(bound), "measured": figure(largestDifference(imitated)), "twin-height": figure(twin.Height),
		"spare-length": figure(stretched.Centre[0]), "spare-scale": figure(stretched.Scale), "spare-height": figure(stretched.Height),
	}}
	for _, degrees := range []float64{20, 45, 70} { // the rings of both through the same points of the circle
		for i, each := range []sphere.Gaussian{g, stretched} {
			p.Rings = append(p.Rings, Ring{i == 1, Float(each.Centre[0]), Float(math.Sqrt(math.Log(each.Height/gaussian(degrees)) / each.Scale))})
		}
	}
	return p, err
}

func mark(x, y float64, label string) plot.Mark {
	return plot.Mark{X: Float(x), Y: Float(y), Label: label}
}
