package experiments

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments/inspect"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/privacy"
	"basislab/models/table"
)

// Attach readies an imported network for a table, which may be nil. inputs and
// target name its columns; what they and the file leave open is settled from
// the table, with a note, or asked for. The model then learns from the table how
// values are written, their ranges, and what to put in a gap.
func Attach(network *importer.Import, t *table.Table, inputs []string, target string) error {
	m := network.Model
	if len(inputs) > 0 {
		if err := network.NameInputs(inputs); err != nil {
			return err
		}
	}
	if network.ImageShape != nil {
		m.Image = inspect.ImageOfShape(network.ImageShape)
	}
	hasNoTarget := target == NoColumn && (t == nil || t.Find(target) == nil)
	if target != "" && !hasNoTarget {
		m.Target.Name = target
		network.TargetNamed = true
	}
	if t == nil {
		return checkTargetIsNoInput(m, func(name string) string { return name })
	}
	if network.ModelFile {
		t = t.Under(m.Reading)
	}
	if err := assignColumns(network, t, target != "", hasNoTarget); err != nil {
		return err
	}
	if !network.ModelFile {
		learnNotation(m, t)
	}
	p, err := readAllRows(m, t)
	if err != nil {
		return explainClasses(network, t, err)
	}
	for i := range m.Inputs {
		learnRange(&m.Inputs[i].Variable, p.raw.Row(i))
	}
	learnRange(&m.Target, p.y)
	learnGaps(network, p.raw)
	if m.IsShallow() && m.Sphere.Normalises() {
		m.Sphere.Radius = typicalLength(m.Inputs.Features(p.raw))
	}
	if m.Image == nil {
		m.Image = inspect.FindImage(t, m.Target.Name, p.isInput).Over(m.Inputs)
	}
	m.HoldsRows = privacy.HoldsRows(m, p.raw)
	return nil
}

// withAdmittedLink gives a task a model's link, as far as its targets allow. A model that was trained elsewhere may
// meet values at its limits, which only the link's quasi-likelihood can fit, or beyond them, which no link can.
func withAdmittedLink(task fit.Task, m *models.Model) fit.Task {
	quasiFamilies := map[models.Link]models.Family{models.LogLink: models.Poisson, models.LogitLink: models.Binomial}
	given := *m
	for _, family := range []models.Family{m.Target.Family, quasiFamilies[m.Target.Link]} {
		given.Target.Family = family
		if given.Target.Admits(task.Y) {
			return task.WithLinkOf(&given)
		}
	}
	return task.WithoutLink()
}

// typicalLength is the root mean square of the lengths of the columns of x.
func typicalLength(x dense.Matrix) float64 {
	const leastLength = 1e-9 // A sphere needs a positive radius, even if every row is at the origin.
	return max(math.Sqrt(stat.Mean(x.ColumnSquares(), nil)), leastLength)
}

// checkTargetIsNoInput compares the columns that the names stand for.
func checkTargetIsNoInput[T comparable](m *models.Model, column func(name string) T) error {
	for _, in := range m.Inputs {
		if column(in.Name) == column(m.Target.Name) {
			return message.Errorf("%s cannot be both the target and an input", message.Quote(in.Name))
		}
	}
	return nil
}

// explainClasses adds to an error why the network was taken for a classifier, if its target suggests a regression.
func explainClasses(network *importer.Import, t *table.Table, err error) error {
	m := network.Model
	classes, readErr := m.Target.Read(t)
	if network.Unlabelled == "" || readErr != nil || !slices.Contains(classes, models.NewLevel) {
		return err
	}
	return message.Errorf("%v. The network was taken for a classifier since %s; a regression has one output, "+
		"and a sigmoid on it must be scaled to a ceiling other than 1, or be given in plain JSON as the link logit",
		err, network.Unlabelled)
}

// spelledAsBooleans returns a target whose classes 0 and 1 are spelled as a column
// of false and true spells them. ONNX stores scikit-learn's False and True as 0 and 1.
func spelledAsBooleans(target models.Variable, column *table.Column) models.Variable {
	if !slices.Equal(target.Levels, []string{"0", "1"}) || column.Type != table.Category {
		return target
	}
	spellings := []string{"False", "True"}
	for _, level := range column.Levels().Names {
		class := slices.Index([]string{"false", "true"}, strings.ToLower(level))
		if class < 0 {
			return target
		}
		spellings[class] = level
	}
	target.Levels = spellings
	return target
}

// learnNotation records how the table writes its values, so that new rows are read the same way.
func learnNotation(m *models.Model, t *table.Table) {
	m.Reading = t.Conventions()
	for i, in := range m.Inputs {
		m.Inputs[i].Unit = t.Find(in.Name).NumberUnit()
	}
	target := t.Find(m.Target.Name)
	if target != nil && !m.Classifies() {
		m.Target.Unit = target.NumberUnit()
	}
}

func learnRange(v *models.Variable, raw []float64) {
	present := dense.Present(raw)
	if v.Levels == nil && !v.HasRange() && len(present) > 0 {
		v.Low, v.High = privacy.Range(present)
	}
}

// learnGaps settles what a gap counts as in the inputs for which the network has no rule.
//
// A model puts an input's Mean in a gap, and the file makes that the value that its
// scaler turns into 0: under MinMaxScaler, the column's minimum. So the column's mean
// takes its place where there are gaps, or where it is not typical of the column.
// Inputs that lie on a sphere stay as they are, since moving them would take them off it.
func learnGaps(network *importer.Import, raw dense.Matrix) {
	m := network.Model
	first := m.Layers()[0]
	mapsInputs := first.Sphere != nil && first.Projection == nil
	onSphere := mapsInputs || models.SphereAround(m.Inputs.Features(raw)).Map == models.Rescale
	var byMean, byScaler []string
	for j, in := range m.Inputs {
		if network.FillsGaps[j] {
			continue
		}
		present := dense.Present(raw.Row(j))
		hasGaps := len(present) < raw.Cols
		movable := !onSphere && len(present) > 0 && floats.Min(present) < floats.Max(present)
		if movable && (hasGaps || isExtreme(in.Mean, present)) {
			recentre(m, j, stat.Mean(present, nil))
		}
		if hasGaps && movable {
			byMean = append(byMean, in.Name)
		} else if hasGaps {
			byScaler = append(byScaler, in.Name)
		}
	}
	const noRule = "The network has no rule for the gaps in %s, so each counts as %s."
	if byMean != nil {
		note(network, noRule, message.QuoteList(byMean), "its column's mean")
	}
	if byScaler != nil {
		note(network, noRule, message.QuoteList(byScaler),
			"the value that the network scales to 0, which may be far from the column's mean")
	}
}

// isExtreme reports whether nearly all of some values lie to one side of x, or on it.
func isExtreme(x float64, values []float64) bool {
	const tail = 0.05 // A side with less than this share of the values counts as empty.
	below := floats.Count(func(v float64) bool { return v < x }, values)
	above := floats.Count(func(v float64) bool { return v > x }, values)
	return float64(min(below, above)) < tail*float64(len(values))
}

// recentre gives input j of an imported network a new mean, and moves the thresholds of all that reads
// it, so that the predictions stay: w·(x − m)/s + θ = w·(x − m′)/s + θ + w·(m′ − m)/s.
func recentre(m *models.Model, j int, mean float64) {
	shift := m.Inputs[j].Standardise(mean)
	m.Inputs[j].Mean = mean
	first := m.Layers()[0]
	for _, affine := range slices.Compact([]*models.Affine{first.Projection, first.Skip}) {
		if affine == nil {
			continue
		}
		if affine.Bias == nil {
			affine.Bias = make([]float64, affine.Weights.Rows)
		}
		floats.AddScaled(affine.Bias, shift, affine.Weights.Col(j))
	}
	if first.Projection != nil {
		return
	}
	for _, units := range first.Network.Blocks {
		// An import's units are ridges, so a field of weights is followed by that of their thresholds.
		for i, field := range units.Kind.Fields() {
			if field.PerInput {
				floats.AddScaled(units.Field(i+1).Data, shift, units.Field(i).Col(j))
			}
		}
	}
}

func note(network *importer.Import, format string, args ...any) {
	network.Notes = append(network.Notes, message.Notef(format, args...))
}
