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

// levelTable is what a graph makes of an input of strings.
type levelTable struct {
	model *models.Model
	in    models.Input
	// input is the tensor of strings.
	input string
	// rows has a row for each level, one for a gap, and one for a new level.
	rows dense.Matrix
	// gapIsLikeNew says that those two rows are the same.
	gapIsLikeNew bool
}

// lookUp gives each string its row of a table.
//
// A graph cannot fold letter case or spaces as predict does. So the usual other
// spellings are listed, and any that remains in doubt asks for a row beyond the
// table. The runtime then stops with the step's name, which says why.
func (g *graph) lookUp(t levelTable) string {
	g.Opset = regexOpset
	newLevelRow := len(t.in.Levels) + 1
	text := g.Op("Squeeze", t.input, g.Indices(1))
	spellings, rows := spellingsOf(t.model, t.in)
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
	refused := g.Op("And", isUnlisted, g.inDoubt(t, text))
	rowOrBeyond := g.Op("Where", refused, g.Indices(newLevelRow+1), row)
	return g.Add(onnx.Node{
		Op:       "Gather",
		Name:     "a value of " + t.input + " must be spelled as in the training table",
		Operands: []string{g.matrix(t.rows), rowOrBeyond},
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
func (g *graph) inDoubt(t levelTable, text string) string {
	shortestNumber := `0|-?[1-9]\d*`
	if t.model.Reading.Decimal != notation.Comma {
		shortestNumber += `|-?(0|[1-9]\d*)\.\d*[1-9]`
	}
	if isNumbered(t.in) && t.gapIsLikeNew { // a word is a gap or new, and is no number in disguise
		return g.Op("Not", g.matches(text, shortestNumber+`|(?s:[A-Za-z].*)`))
	}
	if isNumbered(t.in) { // only a number in its shortest form is surely new
		return g.Op("Not", g.matches(text, shortestNumber))
	}

	doubt := g.matches(text, `(?s).*`+variantCharacters+`.*`)
	for likes := range slices.Chunk(likeSpellings(t.model, t.in), likesPerPattern) {
		doubt = g.Op("Or", doubt, g.matches(text, ` *(`+strings.Join(likes, "|")+`) *`))
	}
	isDressed := func(level string) bool { return notation.IsNumber(level) && !isPlainNumber(level) }
	if slices.ContainsFunc(t.in.Levels, isDressed) { // the shortest form of a level such as 5% is not listed
		return doubt
	}
	return g.Op("And", doubt, g.Op("Not", g.matches(text, shortestNumber)))
}

// likesPerPattern keeps a pattern within the 8 MB that RE2 allows it, however many levels there are.
const likesPerPattern = 1000

func (g *graph) matches(text, pattern string) string {
	return g.OpWith("RegexFullMatch", onnx.Text("pattern", pattern), text)
}

// likeSpellings lists patterns that together match every spelling of a level or a gap.
func likeSpellings(m *models.Model, in models.Input) (likes []string) {
	for _, key := range looseKeys(in.Levels) {
		likes = append(likes, `(?i:`+strings.ReplaceAll(regexp.QuoteMeta(key), " ", " +")+`)\.?`)
	}
	for _, mark := range gapMarks(m) {
		likes = append(likes, regexp.QuoteMeta(mark))
	}
	if slices.ContainsFunc(in.Levels, notation.IsNumber) {
		likes = append(likes, numberPattern)
	}
	return likes
}
