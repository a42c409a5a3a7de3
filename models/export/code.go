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
	// squaredLength takes such a name too, and gives the sum of the squares in each of the field's rows.
	squaredLength string
	// sphereActions holds the new x after each, with NUMBER for the step's number.
	sphereActions map[sphereAction]string
	// list and column take the elements; matrix takes them row by row, and then the number of rows.
	list, column, matrix string
	// identity and empty, which has no columns, take the number of rows.
	identity, empty string
	// entry takes a name and a value, record some entries, and records some records.
	entry, record, records string
	// assign and matrixProduct stand between their operands.
	assign, matrixProduct string
	// helperPrefix starts the name of a function that is not for the user, and constantName spells that of a constant.
	helperPrefix string
	constantName func(string) string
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
		formula.OpTanh:      "np.tanh(%s)",
		formula.OpMix:       `sum(b["%s"][j, i] * (lambda j: %s)(i) for i in range(len(x)))`,
		formula.OpShare:     "(lambda z: np.exp(z - np.logaddexp.reduce(z, axis=0)))(%s)",
	},
	field:         `b["%s"]`,
	fieldAt:       `b["%s"][:, [j]]`,
	product:       `(b["%s"] @ x)`,
	squaredLength: `(b["%s"] ** 2).sum(axis=1, keepdims=True)`,
	sphereActions: map[sphereAction]string{
		subtractMean:     "x - x.mean(axis=0)",
		divideByNumber:   "x / NUMBER",
		divideByLength:   "x / np.maximum(np.sqrt((x**2).sum(axis=0)), NUMBER)",
		divideByRoot:     "x / np.sqrt((x**2).sum(axis=0) + NUMBER)",
		appendCoordinate: "np.vstack([x, np.sqrt(np.maximum(1 - (x**2).sum(axis=0), 0))])",
	},
	list:          "[%s]",
	column:        "np.array([%s])[:, None]",
	matrix:        "np.array([%s]).reshape(%d, -1)",
	identity:      "np.eye(%d)",
	empty:         "np.zeros((%d, 0))",
	entry:         `"%s": %s`,
	record:        "{%s}",
	records:       "[%s\n]",
	assign:        " = ",
	matrixProduct: " @ ",
	helperPrefix:  "_",
	constantName:  strings.ToUpper,
	yes:           "True",
	no:            "False",
	larger:        "np.maximum(%s, %s)",
	smaller:       "np.minimum(%s, %s)",
	dates:         "a datetime",
	gaps:          `None, NaN or ""`,
}

var rLanguage = dialect{
	template: "r.tmpl",
	operations: map[formula.Op]string{
		formula.OpFeature:   "each(b, x[j, ])",
		formula.OpSumInputs: "total(x, function(j) %s)",
		formula.OpSquare:    "%s^2",
		formula.OpExp:       "exp(%s)",
		formula.OpLogistic:  "plogis(%s)",
		formula.OpLog:       "log(%s)",
		formula.OpSine:      "sin(%s)",
		formula.OpTanh:      "tanh(%s)",
		formula.OpMix:       "total(x, function(i) b$%s[j, i] * (function(j) %s)(i))",
		formula.OpShare:     "(function(z) proportions(exp(sweep(z, 2, apply(z, 2, max))), 2))(%s)",
	},
	field:         `b$%s[, 1]`,
	fieldAt:       `b$%s[, j]`,
	product:       `each(b, b$%s %%*%% x)`,
	squaredLength: `rowSums(b$%s^2)`,
	sphereActions: map[sphereAction]string{
		subtractMean:     "sweep(x, 2, colMeans(x))",
		divideByNumber:   "x / NUMBER",
		divideByLength:   `sweep(x, 2, pmax(sqrt(colSums(x^2)), NUMBER), "/")`,
		divideByRoot:     `sweep(x, 2, sqrt(colSums(x^2) + NUMBER), "/")`,
		appendCoordinate: "rbind(x, sqrt(pmax(1 - colSums(x^2), 0)))",
	},
	list:          "c(%s)",
	column:        "c(%s)",
	matrix:        "matrix(c(%s), nrow = %d, byrow = TRUE)",
	identity:      "diag(%d)",
	empty:         "matrix(0, %d, 0)",
	entry:         "%s = %s",
	record:        "list(%s)",
	records:       "list(%s\n  )",
	assign:        " <- ",
	matrixProduct: " %*% ",
	constantName:  strings.ToLower,
	yes:           "TRUE",
	no:            "FALSE",
	larger:        "pmax(%s, %s)",
	smaller:       "pmin(%s, %s)",
	dates:         "a Date or a time",
	gaps:          `NA or ""`,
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
		"formula": func(kind unit.Kind) string { return d.expression(kind.Formula(), kind) },

		"layers":    d.writeLayers,
		"kinds":     kindsOf,
		"functions": functionsOf,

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

func (d dialect) helper(name string) string { return d.helperPrefix + name }

// expression writes a kind's formula, for all the units of the block b.
func (d dialect) expression(e formula.Expr, kind unit.Kind) string {
	switch e.Op {
	case formula.OpConstant:
		return number(e.Value)
	case formula.OpParam:
		if fieldOf(kind, e.Name).PerInput {
			return fmt.Sprintf(d.fieldAt, e.Name)
		}
		return fmt.Sprintf(d.field, e.Name)
	case formula.OpSumInputs:
		if param, ok := e.Product(); ok {
			return fmt.Sprintf(d.product, param)
		}
		if param, ok := squaredLengthOf(e); ok {
			return fmt.Sprintf(d.squaredLength, param)
		}
	}
	if f, ok := definitionOf(e.Op); ok {
		return d.helper(f.Name) + "(" + d.expression(e.Args[0], kind) + ")"
	}
	var args []any
	if e.Op == formula.OpMix {
		args = append(args, e.Name)
	}
	for _, arg := range e.Args {
		args = append(args, d.expression(arg, kind))
	}
	return fmt.Sprintf(cmp.Or(d.operations[e.Op], infix[e.Op]), args...)
}

func (d dialect) writeMatrix(m dense.Matrix) string {
	if m.Cols == 0 {
		return fmt.Sprintf(d.empty, m.Rows)
	}
	if m.Rows > 1 && m.IsIdentity() {
		return fmt.Sprintf(d.identity, m.Rows)
	}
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
