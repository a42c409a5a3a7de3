package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// starter places some units among the rows, before any training.
type starter func(j *job, d data, units int, rng *rand.Rand) []unit.Block

// trainedRecipe makes a recipe that trains every weight of the units that start places.
func trainedRecipe(name, summary string, start starter, more ...Setting) *Recipe {
	return &Recipe{
		Name: name, Summary: summary, Settings: append([]Setting{unitsSetting, startsSetting}, more...), scaling: warped,
		fit: func(j *job) (*outcome, error) { return trainFrom(j, j.data, start) },
	}
}

func trainFrom(j *job, d data, start starter) (*outcome, error) {
	rng := j.stream(firstMemberStream)
	d = d.sample(rng, 5*maxMemberRows)
	return trainBestSize(j, d, unitsSetting.in(j.settings), func(units int) []unit.Block { return start(j, d, units, rng) })
}

// ridges starts units of a kind whose first fields are w and θ, as sigmoids start but gentler by a factor.
func ridges(kind unit.Kind, factor float64) starter {
	return func(_ *job, d data, units int, rng *rand.Rand) []unit.Block {
		b, from := unit.BlankBlock(kind, units, d.x.Rows), randomSigmoids(d.x, units, rng)
		floats.ScaleTo(b.Params[:len(from.Params)], factor, from.Params)
		return []unit.Block{b}
	}
}

var (
	fourier     = trainedRecipe("fourier", "Sine waves whose directions, frequencies and phases are learned.", ridges(unit.Sine, 1))
	exponential = trainedRecipe("exponential", "Exponentials of projections. They grow fast beyond the data.", ridges(unit.Exponential, 0.2))
	smlp        = trainedRecipe("smlp", "Sigmoids of the inputs and their squares, so that a unit can be a step or a bump.", ridges(unit.SquareSigmoid, 1))

	ppr = trainedRecipe("ppr", "Projection pursuit: a smooth curve of its own along each learned direction.",
		func(j *job, d data, units int, rng *rand.Rand) []unit.Block {
			b := ridges(unit.Curve, 0.6)(j, d, units, rng)[0]
			for i := 2; i < len(b.Kind.Fields()); i++ {
				for k := range units {
					b.Field(i).Data[k] = 0.3 * rng.NormFloat64()
				}
			}
			return []unit.Block{b}
		})

	higherOrder = trainedRecipe("higher-order", "Sigmoids of the inputs and all their pairwise products.",
		func(j *job, d data, units int, rng *rand.Rand) (blocks []unit.Block) {
			for range units {
				blocks = append(blocks, ridges(unit.QuadraticSigmoid, 1)(j, d, 1, rng)...)
			}
			return blocks
		}).limited(func(j *job) error {
		// Many classes take about three units each, and every unit sees every pair on every row.
		if d := j.data; d.y.Rows > maxGrownClasses && min(d.rows(), 5*maxMemberRows)*d.x.Rows*d.x.Rows*d.y.Rows > 2e7 {
			return message.Errorf("would take minutes on %d rows of %d features and %d classes", d.rows(), d.x.Rows, d.y.Rows)
		}
		return fewFeatures(j)
	})

	constrainedMLP = &Recipe{
		Name: "constrained-mlp", Summary: "Sigmoids on the sphere, with thresholds tied so that each is close to a Gaussian.",
		Settings: []Setting{unitsSetting, startsSetting}, scaling: warped,
		fit: func(j *job) (*outcome, error) {
			d, lift := j.data, models.SphereAround(j.data.x)
			d.x = lift.Apply(d.x)
			found, err := trainFrom(j, d, func(_ *job, d data, units int, rng *rand.Rand) []unit.Block {
				b := unit.BlankBlock(unit.ConstrainedSigmoid, units, d.x.Rows)
				for _, w := range b.Field(0).RowSlices() { // centres w/2 near the rows, but spread out, since these units are wide
					for i, v := range d.x.Col(rng.IntN(d.rows())) {
						w[i] = 2*v + 2*rng.NormFloat64()/math.Sqrt(float64(len(w)))
					}
				}
				return []unit.Block{b}
			})
			if err == nil {
				found.sphere = lift
			}
			return found, err
		},
	}
)

// maxPairedFeatures bounds the recipes that have a weight for each pair of features.
const maxPairedFeatures = 64

func fewFeatures(j *job) error {
	if j.data.x.Rows > maxPairedFeatures {
		return message.Errorf("has a weight for each pair of features, and takes %d of them at most, not %d", maxPairedFeatures, j.data.x.Rows)
	}
	return nil
}

var (
	metricSetting = Setting{Name: "metric", Default: "diagonal", Choices: []string{"diagonal", "full"}, Help: "Whether the learned distance only weighs the inputs, or also turns them."}
	scalesSetting = Setting{Name: "scales", Default: "free", Choices: []string{"free", "constant", "ratio"}, Help: "Each centre's three scales are its own, the same for all centres, or in the ratio 1 : 2 : 4."}

	grbf = trainedRecipe("grbf", "Gaussians of one width, whose centres move.", func(_ *job, d data, units int, rng *rand.Rand) []unit.Block {
		return []unit.Block{onClusters(unit.EqualGaussian, d, units, rng)}
	})

	hyperBF = trainedRecipe("hyperbf", "Moving Gaussians that share a learned distance.", func(j *job, d data, units int, rng *rand.Rand) []unit.Block {
		kind := map[string]unit.Kind{"diagonal": unit.MetricGaussian, "full": unit.RotatedGaussian}[metricSetting.choice(j.settings)]
		return []unit.Block{onClusters(kind, d, units, rng)}
	}, metricSetting).limited(func(j *job) error {
		if metricSetting.choice(j.settings) == "full" {
			return fewFeatures(j)
		}
		return nil
	})

	multiscale = trainedRecipe("multiscale", "Three Gaussians of different widths on each moving centre.", func(j *job, d data, units int, rng *rand.Rand) []unit.Block {
		kind := map[string]unit.Kind{"free": unit.FreeScales, "constant": unit.CommonScales, "ratio": unit.RatioScales}[scalesSetting.choice(j.settings)]
		b := onClusters(kind, d, units, rng)
		for i, f := range kind.Fields()[2:] {
			floats.AddConst(map[string]float64{"a": 0.3, "b": 0.1, "p": 2, "q": 4}[f.Name], b.Field(i+2).Data)
		}
		return []unit.Block{b}
	}, scalesSetting)
)

// onClusters starts radial units on k-means centres, wide enough to overlap.
func onClusters(kind unit.Kind, d data, units int, rng *rand.Rand) unit.Block {
	centres := startingCentres("kmeans", d, units, rng)
	return radials(kind, dense.FromRows(centres...), 1.5/spreadOf(d.x)*math.Pow(float64(len(centres))/2, 1/float64(d.x.Rows+1)))
}

// radials makes a unit on each row of centres, with the same scale along every input.
func radials(kind unit.Kind, centres dense.Matrix, scale float64) unit.Block {
	b := unit.BlankBlock(kind, centres.Rows, centres.Cols)
	b.Field(1).Copy(centres)
	if scales := b.Field(0); kind.Fields()[0].Square {
		floats.ScaleTo(scales.Data, scale, dense.Identity(centres.Cols).Data)
	} else {
		scales.Fill(slices.Repeat([]float64{scale}, scales.Rows))
	}
	return b
}

// spreadOf returns the root mean squared distance between two columns of x.
func spreadOf(x dense.Matrix) float64 { return math.Sqrt(2 * totalVariance(x)) }

var twoStage = &Recipe{
	Name: "two-stage", Summary: "Gaussians on k-means centres first, then sigmoids on what they leave.",
	Settings: []Setting{unitsSetting, startsSetting}, scaling: warped,
	fit: func(j *job) (*outcome, error) {
		first, err := fitPlaced(j, 0, placer{place: clustered})
		if err != nil {
			return nil, err
		}
		// The first stage enters as fixed values, of which only the scale can change.
		d, inputs, outputs := j.data, j.data.x.Rows, j.data.outputs()
		d.x = d.x.Above(first.network.Evaluate(d.x))
		found, err := trainFrom(j, d, func(_ *job, d data, units int, rng *rand.Rand) []unit.Block {
			return []unit.Block{{Kind: given{}, Units: outputs, Inputs: d.x.Rows}, randomSigmoids(d.x.RowRange(0, inputs), units, rng)}
		})
		if err != nil {
			return nil, err
		}
		second, radial := found.network, first.network
		mix, weights, bias := second.Weights.ColRange(0, outputs), dense.New(outputs, radial.Units()), dense.From(outputs, 1, second.Bias)
		weights.AddProduct(1, mix, radial.Weights)
		bias.AddProduct(1, mix, dense.From(outputs, 1, radial.Bias))
		radial.Weights, radial.Bias = weights, bias.Data
		found.network = radial.With(second.Blocks[1], second.Weights.ColRange(outputs, second.Units()))
		return found, nil
	},
}

var additive = &Recipe{
	Name: "additive", Summary: "A smooth curve of each input, added up, with no interactions.", scaling: warped,
	fit: func(j *job) (*outcome, error) {
		d, terms := j.data.sample(j.stream(foldStream), 5*maxMemberRows), len(unit.CurveKnots)+1
		j.progress.advance("Fitting the curves", 0)
		// curves gives each input the same set of curves, whose coefficients are the rows of a.
		curves := func(count int, a func(input, curve, term int) float64) unit.Block {
			b := unit.BlankBlock(unit.Curve, d.x.Rows*count, d.x.Rows)
			for k := range b.Units {
				b.Field(0).Set(k, k/count, 1)
				for term := range terms {
					b.Field(2 + term).Data[k] = a(k/count, k%count, term)
				}
			}
			return b
		}
		basis := curves(terms, func(_, curve, term int) float64 { return map[bool]float64{true: 1}[curve == term] })
		best := leastSquares(basis.Values(d.x), d.labels(), 1e-4, 1e-2, 0.1, 1, 10, 100)
		if notFinite(best.risk) {
			return nil, errOverflow
		}
		outputs, weights := d.outputs(), best.weights
		best.units = []unit.Block{curves(outputs, func(input, output, term int) float64 { return weights.At(output, input*terms+term) })}
		best.weights = dense.New(outputs, d.x.Rows*outputs)
		for k := range best.weights.Cols {
			best.weights.Set(k%outputs, k, 1)
		}
		return best.outcome(d), nil
	},
	limit: func(j *job) error {
		if j.data.x.Rows > 200 {
			return message.Errorf("has ten weights for each feature, and takes 200 features at most, not %d", j.data.x.Rows)
		}
		return nil
	},
}
