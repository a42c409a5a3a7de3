package export

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/onnx"
	"basislab/models/table/notation"
)

// levelFeatures looks a string up in a table with a row for each level, one for a gap, and one for a new level.
//
// A graph cannot fold letter case or spaces as predict does. So the usual other
// spellings are listed, and any that remains in doubt asks for a row beyond the
// table. The runtime then stops with the step's name, which says why.
func (g *graph) levelFeatures(m *models.Model, in models.Input, input string) string {
	g.Opset = regexOpset
	newLevelRow := len(in.Levels) + 1
	text := g.Op("Squeeze", input, g.Indices(1))
	spellings, rows := spellingsOf(m, in)
	row := g.Add(onnx.Node{
		Op:       "LabelEncoder",
		Domain:   onnx.MachineLearning,
		Operands: []string{text},
		Attributes: []onnx.Attribute{
			onnx.Int("default_int64", newLevelRow),
			onnx.Texts("keys_strings", spellings...),
			onnx.Ints("values_int64s", rows...),
		},
	})
	isUnlisted := g.Op("Equal", row, g.Indices(newLevelRow))
	refused := g.Op("And", isUnlisted, g.inDoubt(m, in, text))
	features := g.matrix(featuresByLevel(in))
	rowOrBeyond := g.Op("Where", refused, g.Indices(newLevelRow+1), row)
	return g.Add(onnx.Node{
		Op:       "Gather",
		Name:     "a value of " + input + " must be spelled as in the training table",
		Operands: []string{features, rowOrBeyond},
	})
}

// featuresByLevel returns a category's features, with a row for each level, then for a gap, then for a new level.
func featuresByLevel(in models.Input) dense.Matrix {
	var codes []float64
	for level := range in.Levels {
		codes = append(codes, float64(level))
	}
	codes = append(codes, math.NaN(), models.NewLevel)
	return models.Inputs{in}.Features(dense.FromRows(codes)).Transposed()
}

// spellingsOf lists texts with the row that each stands for. A level comes before a mark, and both before another spelling.
func spellingsOf(m *models.Model, in models.Input) (spellings []string, rows []int) {
	listed := map[string]bool{}
	add := func(row int, texts ...string) {
		for _, text := range texts {
			if !listed[text] {
				listed[text] = true
				spellings = append(spellings, text)
				rows = append(rows, row)
			}
		}
	}
	for level, name := range in.Levels {
		add(level, name)
	}
	gapRow := len(in.Levels)
	add(gapRow, gapMarks(m)...)
	if isNumbered(in) {
		for _, mark := range m.Reading.MissingNumbers() {
			add(gapRow, otherSpellings(number(mark))...)
		}
	}
	keys := looseKeys(in.Levels)
	sharing := map[string]int{}
	for _, key := range keys {
		sharing[key]++
	}
	for level, key := range keys {
		if sharing[key] == 1 {
			add(level, otherSpellings(key)...)
		}
	}
	return spellings, rows
}

// otherSpellings lists what programs usually make of a level: 1.0 for 1, and True or TRUE for true.
func otherSpellings(level string) []string {
	key := looseKey(level)
	if key == "" {
		return nil
	}
	letters := []rune(key)
	capitalised := strings.ToUpper(string(letters[:1])) + string(letters[1:])
	spellings := []string{key, key + ".0", strings.ToUpper(key), capitalised}
	return slices.DeleteFunc(spellings, func(spelling string) bool { return looseKey(spelling) != key })
}

// inDoubt marks the texts that predict might take for a level or a gap.
func (g *graph) inDoubt(m *models.Model, in models.Input, text string) string {
	matches := func(pattern string) string { return g.OpWith("RegexFullMatch", onnx.Text("pattern", pattern), text) }
	if isNumbered(in) { // only a number in its shortest form is surely new
		if m.Reading.Decimal == notation.Comma {
			return g.Op("Not", matches(`0|-?[1-9]\d*`))
		}
		return g.Op("Not", matches(`0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9]`))
	}
	var likes []string
	for _, key := range looseKeys(in.Levels) {
		likes = append(likes, `(?i:`+strings.ReplaceAll(regexp.QuoteMeta(key), " ", " +")+`)\.?`)
	}
	for _, mark := range gapMarks(m) {
		likes = append(likes, regexp.QuoteMeta(mark))
	}
	if slices.ContainsFunc(in.Levels, notation.IsNumber) {
		likes = append(likes, numberPattern)
	}
	return matches(`(?s) *(` + strings.Join(likes, "|") + `) *|.*` + variantCharacters + `.*`)
}
