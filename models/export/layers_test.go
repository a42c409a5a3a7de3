package export_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"basislab/internal/message"
	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/export"
	"basislab/models/table"
	"basislab/models/unit"
)

// maker builds the parts of models from random numbers.
type maker struct{ *rand.Rand }

func newMaker() maker { return maker{rand.New(rand.NewPCG(3, 1))} }

// matrix has rows whose length is about 1.
func (mk maker) matrix(rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = mk.NormFloat64() / math.Sqrt(float64(cols))
	}
	return m
}

func (mk maker) affine(outputs, inputs int) *models.Affine {
	return &models.Affine{Weights: mk.matrix(outputs, inputs), Bias: mk.matrix(outputs, 1).Data}
}

func (mk maker) block(kind unit.Kind, units, inputs int) unit.Block {
	b := unit.ZeroBlock(kind, units, inputs)
	for i := range kind.Fields() {
		field := b.Field(i)
		field.Copy(mk.matrix(field.Rows, field.Cols))
	}
	return b
}

// network has a block of so many units for each kind that is listed.
func (mk maker) network(inputs, outputs, units int, kinds ...unit.Kind) models.Network {
	readout := mk.affine(outputs, units*len(kinds))
	n := models.Network{Inputs: inputs, Weights: readout.Weights, Bias: readout.Bias}
	for _, kind := range kinds {
		n.Blocks = append(n.Blocks, mk.block(kind, units, inputs))
	}
	return n
}

// passOn is a network of linear units that changes nothing.
func passOn(width int) models.Network {
	lines := unit.NewBlock(unit.Linear, width, width, dense.Identity(width), dense.New(width, 1))
	return models.Network{Inputs: width, Blocks: []unit.Block{lines}, Weights: dense.Identity(width)}
}

// layeredModels have the inputs of the fitted models. There is a shallow and a deep one for each activation.
var layeredModels = sync.OnceValue(func() map[string]*models.Model {
	const width = 4
	mk := newMaker()
	base := *allModels()["mlp"]
	base.Interval = nil
	features := len(base.Inputs.Owners())
	with := func(layers ...models.Layer) *models.Model { return base.WithLayers(layers) }
	head := func(inputs int) models.Layer { return models.Layer{Network: mk.network(inputs, 1, 1, unit.Linear)} }
	norms := []*models.Sphere{
		{Map: models.LayerNorm, Radius: 1, Epsilon: 0.3},
		{Map: models.RMSNorm, Radius: 1, Epsilon: 0.3},
		{Map: models.Normalise, Radius: 1, Epsilon: 2.3}, // Some rows are shorter than that.
		{Map: models.LayerNorm, Radius: 1},
	}
	clamped := &models.Sphere{Map: models.Lift, Radius: 2.3, Clamp: true}
	identity := &models.Affine{Weights: dense.Identity(width)}

	all := map[string]*models.Model{}
	for i, a := range unit.Activations {
		norm := norms[i%len(norms)]
		all["shallow-"+a.Name] = with(models.Layer{Sphere: norm, Network: mk.network(features, 1, 2, a.Kinds()...)})
		all["deep-"+a.Name] = with(
			models.Layer{Network: mk.network(features, width, 3, a.Ridge), Skip: mk.affine(width, features)},
			models.Layer{Sphere: norm, Network: mk.network(width, width, 2, a.Kinds()...), Skip: identity},
			head(width),
		)
	}
	all["converted"] = with(
		models.Layer{Sphere: clamped, Network: mk.network(features+1, width, 3, unit.Multiscale, unit.Multiscale)},
		models.Layer{Sphere: clamped, Network: mk.network(width+1, width, 1, unit.SphericalGaussian, unit.GatedGaussian)},
		head(width),
	)
	projection := mk.affine(width, features)
	all["projected"] = with(models.Layer{Projection: projection, Network: mk.network(width, 1, 3, unit.ReLU.Ridge)})
	all["passed-on"] = with(models.Layer{Sphere: norms[0], Network: passOn(features)}, head(features))
	all["no-units"] = with(models.Layer{Network: mk.network(features, width, 0), Skip: mk.affine(width, features)}, head(width))
	everyKind := mk.network(2, width, 2, kindsWithFormulas()...)
	all["every-kind"] = with(
		models.Layer{Projection: mk.affine(2, features), Sphere: norms[1], Network: everyKind},
		head(width),
	)
	// A runtime may fold a division into the product beside it, and hold the divisor in single precision.
	rescale := &models.Sphere{Map: models.Rescale, Radius: 2.3}
	unbiased := models.Layer{Sphere: rescale, Network: mk.network(features, 1, 3, unit.Tanh.Ridge)}
	unbiased.Network.Bias = nil
	all["unbiased"] = with(unbiased)

	classifier := *allModels()["grouped-three"]
	classified := len(classifier.Inputs.Owners())
	all["deep-classes"] = classifier.WithLayers([]models.Layer{
		{Network: mk.network(classified, width, 5, unit.SiLU.Gated)},
		{Sphere: norms[0], Network: mk.network(width, 3, 3, unit.Linear)},
	})
	return all
})

func kindsWithFormulas() []unit.Kind {
	return slices.DeleteFunc(slices.Clone(unit.Kinds), func(kind unit.Kind) bool { return !kind.HasFormula() })
}

// plainModel has so many numbers as inputs, named x0, x1, …, with no scaling.
func plainModel(inputs int, layers ...models.Layer) *models.Model {
	m := &models.Model{Format: models.Format, Target: models.Variable{Name: "y", Type: table.Number, Scale: 1}}
	for j := range inputs {
		column := models.Variable{Name: fmt.Sprint("x", j), Type: table.Number, Scale: 1}
		m.Inputs = append(m.Inputs, models.Input{Variable: column})
	}
	return m.WithLayers(layers)
}

// plainRunners print the answers of the file m.* for the columns of x.csv, one on a line.
var plainRunners = map[string]func(*testing.T, string) string{
	"python": func(t *testing.T, folder string) string {
		return testenv.Python(t, folder, `
import runpy, numpy as np
columns = {f"x{j}": row for j, row in enumerate(np.loadtxt("x.csv", delimiter=",", ndmin=2))}
print(*runpy.run_path("m.py")["predict"](columns).tolist(), sep="\n")`, "numpy")
	},
	"onnx": func(t *testing.T, folder string) string {
		return testenv.Python(t, folder, `
import onnxruntime, numpy as np
columns = {f"x{j}": row[:, None] for j, row in enumerate(np.loadtxt("x.csv", delimiter=",", ndmin=2))}
print(*onnxruntime.InferenceSession("m.onnx").run(None, columns)[0].ravel().tolist(), sep="\n")`, "onnxruntime")
	},
	"r": func(t *testing.T, folder string) string {
		return testenv.R(t, folder, `
source("m.R")
columns <- lapply(strsplit(readLines("x.csv"), ","), as.numeric)
names(columns) <- paste0("x", seq_along(columns) - 1)
cat(sprintf("%.17g", predict(columns)), sep = "\n")`)
	},
}

// wantScores runs an export of a plain model on the columns of x.
func wantScores(t *testing.T, name string, m *models.Model, x dense.Matrix, tolerance float64) {
	t.Helper()
	folder := t.TempDir()
	format, file, err := export.Write(m, name)
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(folder, "m."+format.Extension), file)
	var text strings.Builder
	for _, row := range x.RowSlices() {
		text.WriteString(strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",") + "\n")
	}
	writeFile(t, filepath.Join(folder, "x.csv"), []byte(text.String()))
	got := strings.Fields(plainRunners[name](t, folder))
	if len(got) != x.Cols {
		t.Fatalf("%s printed %.300q", name, got)
	}
	for r, want := range m.Scores(x).Data {
		value, err := strconv.ParseFloat(got[r], 64)
		agrees := math.Abs(value-want) <= tolerance*max(1, math.Abs(want))
		if err != nil || !agrees {
			t.Fatalf("%s gives %s where x0 is %v, want %v", name, got[r], x.At(0, r), want)
		}
	}
}

func TestEachActivationKeepsItsDigitsFromZeroToTheFarTails(t *testing.T) {
	t.Parallel()
	z := []float64{0, 1e-300, -1e-9, 800, -800, 1e8, -1e8}
	for step := -400; step <= 400; step++ {
		z = append(z, float64(step)/31)
	}
	n := models.NewNetwork(1, 1)
	for _, a := range unit.Activations {
		if a == unit.ReLU2 { // The units are added up, and this one would drown the others.
			continue
		}
		gate := unit.Projections{Weights: dense.Identity(1), Thresholds: []float64{0}}
		n = n.With(unit.Ridges{Activation: a, Gate: gate, Alphas: []float64{0.3}}.Block(), dense.Identity(1))
	}
	for name := range plainRunners {
		wantScores(t, name, plainModel(1, models.Layer{Network: n}), dense.RowVector(z), 1e-13)
	}
}

func TestARowOfZerosPassesEveryNormalisation(t *testing.T) {
	t.Parallel()
	var layers []models.Layer
	for _, norm := range []models.SphereMap{models.Normalise, models.RMSNorm, models.LayerNorm} {
		layers = append(layers, models.Layer{Sphere: &models.Sphere{Map: norm, Radius: 1}, Network: passOn(3)})
	}
	layers = append(layers, models.Layer{Network: newMaker().network(3, 1, 2, unit.Linear)})
	x := dense.FromRows([]float64{0, 1e-12}, []float64{0, 0}, []float64{0, 3e-12})
	for name := range plainRunners {
		wantScores(t, name, plainModel(3, layers...), x, 1e-9)
	}
}

func TestAScaleThatIsNearlyOneIsApplied(t *testing.T) {
	t.Parallel()
	m := plainModel(1, models.Layer{Network: passOn(1)})
	m.Inputs[0].Scale = 1 + 2e-8
	wantScores(t, "onnx", m, dense.RowVector([]float64{1, 2}), 1e-12)
}

// An array of inputs × units × rows would take 3 GB here.
func TestWideRadialLayersRun(t *testing.T) {
	const inputs, units, rowCount = 784, 500, 1000
	mk := newMaker()
	kinds := slices.Repeat([]unit.Kind{unit.Multiscale}, units)
	lift := &models.Sphere{Map: models.Lift, Radius: 1, Clamp: true}
	m := plainModel(inputs,
		models.Layer{Sphere: lift, Network: mk.network(inputs+1, 10, 2, kinds...)},
		models.Layer{Network: mk.network(10, 1, units, unit.GELU.RadialGated, unit.Gaussian)},
	)
	x := mk.matrix(rowCount, inputs).Transposed()
	for name := range plainRunners {
		t.Run(name, func(t *testing.T) { wantScores(t, name, m, x, 1e-9) })
	}
}

func TestNoFormatWritesAnIdentityOut(t *testing.T) {
	const width, mostBytes = 300, 60_000 // One identity would take 270 kB as text.
	mk := newMaker()
	identity := &models.Affine{Weights: dense.Identity(width)}
	m := plainModel(1,
		models.Layer{Network: mk.network(1, width, 1, unit.ReLU.Ridge)},
		models.Layer{Projection: identity, Network: passOn(width), Skip: identity},
		models.Layer{Network: mk.network(width, 1, 1, unit.Linear)},
	)
	for _, format := range export.Formats {
		_, file, err := export.Write(m, format.Name)
		if err != nil || len(file) > mostBytes {
			t.Errorf("%s has %d bytes, and gives %v", format.Name, len(file), err)
		}
	}
}

func TestADeepFormulaIsMatrixEquations(t *testing.T) {
	gate := unit.Projections{Weights: dense.FromRows([]float64{1.5, -2}), Thresholds: []float64{0.25}}
	block := unit.Ridges{Activation: unit.GELU, Gate: gate}.Block()
	units := models.NewNetwork(2, 2).With(block, dense.From(2, 1, []float64{3, 4}))
	got := latex(t, plainModel(2,
		models.Layer{
			Sphere:  &models.Sphere{Map: models.LayerNorm, Radius: 1, Epsilon: 0.5},
			Network: units,
			Skip:    &models.Affine{Weights: dense.Identity(2)},
		},
		models.Layer{Network: newMaker().network(2, 1, 1, unit.Linear)},
	))
	for _, want := range []string{
		`\text{y} &= h^{(2)}_{1}`,
		`u^{(0)} &= h^{(0)} - \operatorname{mean}(h^{(0)})`,
		`\hat{u}^{(0)} &= u^{(0)} \big/ \sqrt{\lVert u^{(0)}\rVert^2 + 0.5}`,
		`\zeta_{1}^{(0)} &= W^{(0)}\,\hat{u}^{(0)} + \theta^{(0)}`,
		`\phi^{(0)} &= \operatorname{GELU}\bigl(\zeta_{1}^{(0)}\bigr)`,
		`h^{(1)} &= W_{\text{out}}^{(0)}\,\phi^{(0)} + h^{(0)}`,
		`1.5 & -2`, `\theta^{(0)} &= ({0.25})`, `$\operatorname{GELU}(z) = `,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the formula lacks %s:\n%s", want, got)
		}
	}
}

func TestLayeredFormulasNeedFewDigitsAndCompile(t *testing.T) {
	t.Parallel()
	mk := newMaker()
	all := map[string]*models.Model{
		"largest-shallow": plainModel(40, models.Layer{Network: mk.network(40, 1, 235, unit.GELU.Ridge)}),
		"largest-deep": plainModel(90,
			models.Layer{Network: mk.network(90, 10, 95, unit.ReLU.Ridge)},
			models.Layer{Network: mk.network(10, 1, 1, unit.Linear)},
		),
	}
	for name, m := range layeredModels() {
		all["m-"+name] = m
	}
	folder := t.TempDir()
	document := `\documentclass{article}\usepackage{amsmath}\begin{document}`
	twelveDigits := regexp.MustCompile(`[1-9]\d{11}`)
	for name, m := range all {
		got := latex(t, m)
		// A formula that misses its model is written with ever more digits.
		if twelveDigits.MatchString(strings.ReplaceAll(got, ".", "")) {
			t.Errorf("%s: %.600s", name, got)
		}
		writeFile(t, filepath.Join(folder, name+".tex"), []byte(got))
		document += `\input{` + name + "}\n\n"
	}
	log := testenv.LaTeX(t, folder, document+`\end{document}`)
	if !strings.Contains(log, "Output written") {
		t.Errorf("pdflatex wrote no page: %s", log)
	}
}

func TestAFormulaThatIsTooLargeIsRefusedWithItsLimit(t *testing.T) {
	mk := newMaker()
	for name, m := range map[string]*models.Model{
		"shallow": plainModel(784, models.Layer{Network: mk.network(784, 1, 500, unit.Sigmoid)}),
		"shared":  plainModel(100, models.Layer{Network: mk.network(100, 1, 100, unit.Multiscale)}),
		"deep": plainModel(100,
			models.Layer{Network: mk.network(100, 1, 100, unit.ReLU.Ridge)},
			models.Layer{Network: passOn(1)},
		),
	} {
		format, _, err := export.Write(m, "latex")
		if _, ok := errors.AsType[*message.InputError](err); !ok || !strings.Contains(err.Error(), "the limit is 10000") {
			t.Errorf("%s gives %v", name, err)
		}
		if !strings.Contains(strings.Join(format.Needs(m), " "), "too large to print") {
			t.Errorf("the card of %s gives no warning", name)
		}
	}
}

func TestADeepModelsActivationsAreItsHiddenNonLinearUnits(t *testing.T) {
	mk := newMaker()
	layers := []models.Layer{
		{Network: mk.network(2, 2, 2, unit.Linear)},
		{Network: mk.network(2, 2, 1, unit.Linear, unit.Tanh.Ridge), Skip: mk.affine(2, 2)},
		{Sphere: &models.Sphere{Map: models.RMSNorm, Radius: 1}, Network: mk.network(2, 1, 2, unit.SiLU.Gated)},
	}
	x := mk.matrix(2, 3)
	var file strings.Builder
	if err := export.WriteActivations(&file, plainModel(2, layers...), x, []int32{2, 3, 5}, []int{7}); err != nil {
		t.Fatal(err)
	}
	second := layers[1].Network.Values(layers[0].Apply(x))
	third := layers[2].Network.Values(layers[2].Features(models.Through(layers[:2], x)))
	got := must(csv.NewReader(strings.NewReader(file.String())).ReadAll())
	if !slices.Equal(got[0], []string{"line", "layer_0_unit_1", "layer_1_unit_0", "layer_1_unit_1"}) {
		t.Fatalf("the header is %v", got[0])
	}
	for i, want := range []float64{5, second.At(1, 2), third.At(0, 2), third.At(1, 2)} {
		if math.Abs(must(strconv.ParseFloat(got[3][i], 64))-want) > 1e-12 {
			t.Errorf("%s is %s, want %v", got[0][i], got[3][i], want)
		}
	}
}
