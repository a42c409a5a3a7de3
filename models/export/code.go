package export

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/formula"
	"basislab/models/unit"
)

//go:embed templates
var templates embed.FS

// dialect is what differs between languages. In both, x has a row for each
// feature and a unit's values are a row, as they are here. Users' text enters
// the code only through quote, and a comment only through message.Quote.
type dialect struct {
	template string
	// operations holds a format for each operation, over its arguments.
	operations map[formula.Op]string
	// These take the name of a field of the block b, and give its one column, its column j, and its product with x.
	field, fieldAt, product string
	// list takes the elements; matrix takes them row by row, and then the number of rows.
	list, matrix string
	yes, no      string
	// larger and smaller take an array and a number.
	larger, smaller string
	// dates and gaps name the language's own values for those.
	dates, gaps string
}

var python = dialect{
	template: "python.tmpl",
	operations: map[formula.Op]string{
		formula.OpFeature:   "x[j]",
		formula.OpSumInputs: "sum(%s for j in range(len(x)))",
		formula.OpSquare:    "%s ** 2",
		formula.OpExp:       "np.exp(%s)",
		formula.OpLogistic:  "_logistic(%s)",
		formula.OpLog:       "np.log(%s)",
		formula.OpSine:      "np.sin(%s)",
		formula.OpMix:       `sum(b["%s"][j, i] * (lambda j: %s)(i) for i in range(len(x)))`,
		formula.OpShare:     "(lambda z: np.exp(z - np.logaddexp.reduce(z, axis=0)))(%s)",
	},
	field:   `b["%s"]`,
	fieldAt: `b["%s"][:, [j]]`,
	product: `(b["%s"] @ x)`,
	list:    "[%s]",
	matrix:  "np.array([%s]).reshape(%d, -1)",
	yes:     "True",
	no:      "False",
	larger:  "np.maximum(%s, %s)",
	smaller: "np.minimum(%s, %s)",
	dates:   "a datetime",
	gaps:    `None, NaN or ""`,
}

var rLanguage = dialect{
	template: "r.tmpl",
	operations: map[formula.Op]string{
		formula.OpFeature:   "each(x[j, ])",
		formula.OpSumInputs: "total(function(j) %s)",
		formula.OpSquare:    "%s^2",
		formula.OpExp:       "exp(%s)",
		formula.OpLogistic:  "plogis(%s)",
		formula.OpLog:       "log(%s)",
		formula.OpSine:      "sin(%s)",
		formula.OpMix:       "total(function(i) b$%s[j, i] * (function(j) %s)(i))",
		formula.OpShare:     "(function(z) proportions(exp(sweep(z, 2, apply(z, 2, max))), 2))(%s)",
	},
	field:   `b$%s[, 1]`,
	fieldAt: `b$%s[, j]`,
	product: `each(b$%s %%*%% x)`,
	list:    "c(%s)",
	matrix:  "matrix(c(%s), nrow = %d, byrow = TRUE)",
	yes:     "TRUE",
	no:      "FALSE",
	larger:  "pmax(%s, %s)",
	smaller: "pmin(%s, %s)",
	dates:   "a Date or a time",
	gaps:    `NA or ""`,
}

// infix holds the operations that both languages write alike.
var infix = map[formula.Op]string{formula.OpAdd: "(%s + %s)", formula.OpSub: "(%s - %s)", formula.OpMul: "(%s * %s)"}

func (d dialect) write(r request) ([]byte, error) {
	functions := template.FuncMap{
		"quote":   quote,
		"number":  number,
		"boolean": d.writeBoolean,
		"numbers": func(values []float64) string { return fmt.Sprintf(d.list, joinNumbers(values)) },
		"strings": d.writeStrings,
		"matrix":  d.writeMatrix,
		"formula": func(b unit.Block) string { return d.expression(b.Kind.Formula(), b) },

		"prediction":        d.prediction,
		"header":            func() string { return r.comment("#") },
		"gapMarks":          func() []string { return gapMarks(r.Model) },
		"asCategory":        asCategory,
		"offsetsByLabel":    offsetsByLabel,
		"largestExactLevel": func() string { return number(largestExactLevel) },
		"periods":           periods,
		"isNumbered":        isNumbered,
		"looseKeys":         looseKeys,
		"numberPattern":     func() string { return numberPattern },
		"variantCharacters": func() string { return variantCharacters },
	}
	page, err := template.New(d.template).Funcs(functions).ParseFS(templates, "templates/"+d.template)
	if err != nil {
		return nil, err
	}
	var code bytes.Buffer
	err = page.Execute(&code, r.Model)
	return code.Bytes(), err
}

func periods(cycles []models.Cycle) []float64 {
	days := make([]float64, len(cycles))
	for i, cycle := range cycles {
		days[i] = float64(cycle)
	}
	return days
}

func (d dialect) writeBoolean(b bool) string {
	if b {
		return d.yes
	}
	return d.no
}

func (d dialect) writeStrings(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	const stringsPerLine = 40 // so that only a long list, such as that of the groups, is broken
	return fmt.Sprintf(d.list, joinInLines(quoted, stringsPerLine))
}

// expression writes the formula of a block's units.
func (d dialect) expression(e formula.Expr, b unit.Block) string {
	switch e.Op {
	case formula.OpConstant:
		return number(e.Value)
	case formula.OpParam:
		field, _ := b.FieldNamed(e.Name)
		if field.PerInput {
			return fmt.Sprintf(d.fieldAt, e.Name)
		}
		return fmt.Sprintf(d.field, e.Name)
	case formula.OpSumInputs:
		if param, ok := e.Product(); ok {
			return fmt.Sprintf(d.product, param)
		}
	}
	var args []any
	if e.Op == formula.OpMix {
		args = append(args, e.Name)
	}
	for _, arg := range e.Args {
		args = append(args, d.expression(arg, b))
	}
	return fmt.Sprintf(cmp.Or(d.operations[e.Op], infix[e.Op]), args...)
}

func (d dialect) writeMatrix(m dense.Matrix) string {
	return fmt.Sprintf(d.matrix, joinNumbers(m.Clone().Data), m.Rows)
}

func joinNumbers(values []float64) string {
	const numbersPerLine = 4
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = number(v)
	}
	return joinInLines(texts, numbersPerLine)
}

// joinInLines writes a short list on one line. A longer one starts on a new line, and is indented.
func joinInLines(texts []string, perLine int) string {
	const newLine = "\n        "
	var lines []string
	for chunk := range slices.Chunk(texts, perLine) {
		lines = append(lines, strings.Join(chunk, ", "))
	}
	text := strings.Join(lines, ","+newLine)
	if len(lines) > 1 {
		return newLine + text
	}
	return text
}

// quote writes a string literal that Python and R read alike, in ASCII alone.
func quote(text string) string {
	var literal strings.Builder
	for _, r := range strings.ReplaceAll(text, "\x00", "") {
		switch {
		case r == '"' || r == '\\':
			literal.WriteString(`\` + string(r))
		case r >= ' ' && r <= '~':
			literal.WriteRune(r)
		default:
			fmt.Fprintf(&literal, `\U%08x`, r)
		}
	}
	return `"` + literal.String() + `"`
}
