package table

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ARFF is Weka's format: @attribute lines that name and type the columns, then @data.

const arffQuoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	arffStart     = regexp.MustCompile(`^(?i)(\s*%.*)*\s*@relation\s`)
	arffAttribute = regexp.MustCompile(`^(?i)@attribute\s+(` + arffQuoted + `|[^\s{]+)\s*(.*)$`)
	arffCell      = regexp.MustCompile(`^\s*((?:\d+\s+)?(?:` + arffQuoted + `)|[^,]*)\s*(,|$)`)
	arffEscape    = regexp.MustCompile(`\\(.)`)
)

func (job *reading) openARFF(text io.Reader) (*source, error) {
	job.table.storesNumbers = true
	lines := &lineReader{from: text}
	scanner, line := bufio.NewScanner(lines), 0
	scanner.Buffer(nil, 2*maxLineBytes)
	nextLine := func() (string, error) {
		for scanner.Scan() {
			line++
			lines.endRecord(line)
			if content := strings.TrimSpace(scanner.Text()); content != "" && content[0] != '%' {
				return content, nil
			}
		}
		return "", cmp.Or(scanner.Err(), io.EOF)
	}
	s := new(source)
	var zeros []string // what a sparse row leaves out
	for {
		content, err := nextLine()
		if errors.Is(err, io.EOF) || len(s.columns) > MaxColumns {
			return nil, Errorf("the ARFF file has no @data line, or more than %d attributes", MaxColumns)
		} else if err != nil {
			return nil, err
		}
		if strings.HasPrefix(strings.ToLower(content), "@data") && len(s.columns) > 0 {
			break
		}
		if match := arffAttribute.FindStringSubmatch(content); match != nil {
			declared, zero := Type(""), "0"
			if levels, nominal := strings.CutPrefix(match[2], "{"); nominal {
				declared, zero = Category, unquote(arffCells(strings.TrimSuffix(levels, "}"))[0])
			}
			s.columns, zeros = append(s.columns, declaration{name: unquote(match[1]), as: declared}), append(zeros, zero)
		}
	}
	s.next = func() (record, error) {
		content, err := nextLine()
		if err != nil {
			return record{}, err
		}
		if sparse, ok := strings.CutPrefix(content, "{"); ok {
			return sparseRow(strings.TrimSuffix(sparse, "}"), zeros, line)
		}
		cells := arffCells(content)
		for i, cell := range cells {
			cells[i] = unquote(cell)
		}
		return record{cells: cells, line: line}, nil
	}
	return s, nil
}

func arffCells(content string) (cells []string) {
	if !strings.ContainsAny(content, `'"`) {
		return strings.Split(content, ",")
	}
	for {
		match := arffCell.FindStringSubmatch(content)
		if cells, content = append(cells, match[1]), content[len(match[0]):]; match[2] == "" {
			return cells
		}
	}
}

func sparseRow(content string, zeros []string, line int) (record, error) {
	cells := slices.Clone(zeros)
	for _, pair := range arffCells(content) {
		index, value, _ := strings.Cut(strings.TrimSpace(pair), " ")
		if at, err := strconv.Atoi(index); err == nil && at >= 0 && at < len(cells) {
			cells[at] = unquote(value)
		} else if index != "" {
			return record{}, Errorf("line %d: %s is not the index of an attribute", line, Quote(index))
		}
	}
	return record{cells: cells, line: line}, nil
}

func unquote(cell string) string {
	if cell = strings.TrimSpace(cell); len(cell) >= 2 && (cell[0] == '\'' || cell[0] == '"') && cell[len(cell)-1] == cell[0] {
		return arffEscape.ReplaceAllString(cell[1:len(cell)-1], "$1")
	}
	return cell
}
