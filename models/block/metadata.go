package block

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/unit"
)

const (
	// longestLabel is in characters.
	longestLabel = 200
	// longestImageShape is in bytes, and ample for three numbers.
	longestImageShape = 200
	// largestSetting bounds alpha and eps far above any in use, so that sums with them stay finite.
	largestSetting = 1e6
)

// activationAliases has the names that PyTorch, Hugging Face and scikit-learn use, as [plainName] writes them.
var activationAliases = map[string]*unit.Activation{
	"logistic":        unit.Logistic,
	"relusquared":     unit.ReLU2,
	"squaredrelu":     unit.ReLU2,
	"relu^2":          unit.ReLU2,
	"geluerf":         unit.GELU,
	"geluexact":       unit.GELU,
	"gelupython":      unit.GELU,
	"gelunew":         unit.GELUTanh,
	"newgelu":         unit.GELUTanh,
	"gelufast":        unit.GELUTanh,
	"geluaccurate":    unit.GELUTanh,
	"geluapproximate": unit.GELUTanh,
	"gelupytorchtanh": unit.GELUTanh,
	"swish":           unit.SiLU,
}

// defaultAlphas are PyTorch's.
var defaultAlphas = map[*unit.Activation]float64{unit.LeakyReLU: 0.01, unit.ELU: 1}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// plainName makes "LeakyReLU" and "leaky_relu" the same.
func plainName(name string) string { return strings.ToLower(separators.Replace(name)) }

// setting returns one of the metadata, or "" if it is absent or is how Python writes None.
func setting(metadata map[string]string, key string) string {
	text := strings.TrimSpace(metadata[key])
	if text == "None" || text == "null" {
		return ""
	}
	return text
}

func readActivation(metadata map[string]string) (*unit.Activation, error) {
	name := setting(metadata, "activation")
	plain := plainName(name)
	if activation, found := activationAliases[plain]; found {
		return activation, nil
	}
	var known []string
	for _, activation := range unit.Activations {
		if plainName(activation.Name) == plain {
			return activation, nil
		}
		known = append(known, activation.Name)
	}
	if name == "" {
		return nil, message.Errorf("the file's metadata name no activation; the known ones are %s", message.ListInWords(known))
	}
	return nil, message.Errorf("the activation %s is unknown; the known ones are %s",
		message.Quote(name), message.ListInWords(known))
}

func readAlpha(metadata map[string]string, activation *unit.Activation) (float64, error) {
	if !activation.HasAlpha() {
		return 0, nil
	}
	return readNumber(metadata, "alpha", defaultAlphas[activation], -largestSetting)
}

// readNumber reads an optional number that lies between least and largestSetting.
func readNumber(metadata map[string]string, key string, absent, least float64) (float64, error) {
	text := setting(metadata, key)
	if text == "" {
		return absent, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || value < least || value > largestSetting {
		return 0, message.Errorf("the metadata %s is %s, and must be a number from %.0f to %.0f",
			key, message.Quote(text), least, largestSetting)
	}
	return value, nil
}

func readImageShape(metadata map[string]string, width int) ([]int, error) {
	text := setting(metadata, "image_shape")
	if text == "" {
		return nil, nil
	}
	var shape []int
	isRead := len(text) <= longestImageShape && json.Unmarshal([]byte(text), &shape) == nil
	if !isRead || len(shape) < 2 || len(shape) > 3 {
		return nil, message.Errorf("the metadata image_shape is %s, and must be like [28, 28] or [3, 32, 32]",
			message.Quote(text))
	}
	pixels := 1.0 // A float64 cannot wrap round.
	for _, length := range shape {
		pixels *= float64(max(length, 0))
	}
	if pixels != float64(width) {
		return nil, message.Errorf("the metadata image_shape is %s, but a row has %s",
			formatShape(shape), message.Count(width, "number"))
	}
	return shape, nil
}

var errLabelsAreNoList = message.Errorf(`the metadata labels must be a JSON list of texts or numbers, such as ["a", "b"]`)

// readLabels reads a list, which may be nested as the inputs' leading axes are. It keeps no more labels than there are rows.
func readLabels(metadata map[string]string, rows int) ([]string, error) {
	text := setting(metadata, "labels")
	if text == "" {
		return nil, nil
	}
	if text[0] != '[' || !json.Valid([]byte(text)) {
		return nil, errLabelsAreNoList
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	labels := make([]string, 0, rows)
	count := 0
	for decoder.InputOffset() < int64(len(text)) {
		token, err := decoder.Token()
		if err != nil || token == nil || token == json.Delim('{') {
			return nil, errLabelsAreNoList
		}
		if _, ok := token.(json.Delim); ok {
			continue
		}
		count++
		if count > mostRows {
			return nil, message.Errorf("the file has more than %d labels for %d rows; it needs one for each row", mostRows, rows)
		}
		if count <= rows {
			labels = append(labels, fmt.Sprintf("%.*s", longestLabel, fmt.Sprint(token)))
		}
	}
	if count != rows {
		return nil, message.Errorf("the file has %s for %d rows; it needs one for each row", message.Count(count, "label"), rows)
	}
	return labels, nil
}
