package explorer

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"basislab/internal/message"
)

func parse(query string) (State, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return State{}, err
	}
	return ParseState(values)
}

func TestAQueryChangesOnlyWhatItNames(t *testing.T) {
	s, err := parse("theta=1.5&scheme=free")
	if err != nil || s.Scheme != "free" {
		t.Fatalf("got %v and %v", s, err)
	}
	for _, c := range Controls {
		want := c.Default
		if c.Name == "theta" {
			want = 1.5
		}
		if s.Numbers[c.Name] != want {
			t.Errorf("%s is %v, want %v", c.Name, s.Numbers[c.Name], want)
		}
	}
}

func TestABadQueryIsNamed(t *testing.T) {
	for query, want := range map[string]string{
		"norm=0":              `norm must be a number from 0.1 to 10, not "0"`,
		"theta=NaN":           "theta must be a number",
		"count=many":          "count must be a number",
		"scheme=":             "scheme must be one of ratio, free, constant",
		"activation=step":     "activation must be one of sigmoid, tanh, relu, leaky_relu, relu2, elu, gelu, silu, softplus",
		"normalisation=batch": "normalisation must be one of layer, rms",
	} {
		_, err := parse(query)
		if _, ok := errors.AsType[*message.InputError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", query, err, want)
		}
	}
}
