package examples

import (
	"bytes"
	"compress/gzip"
	_ "embed" // the networks, which the scripts in bench/examples train
	"io"
	"slices"
)

// Network is a trained network that can be audited in one click.
type Network struct {
	Name, Title, Summary, Credit string
	// FileName and File are as a user would upload them.
	FileName string
	File     []byte
	// Target is a column of its table. A captured block has neither.
	Target string
	table  []byte
}

var (
	//go:embed networks/digits.onnx
	digitsNetwork []byte
	//go:embed networks/digits.csv.gz
	digitsTable []byte
	//go:embed networks/opticks.safetensors
	opticksBlock []byte
)

// The networks.
var (
	Digits = &Network{
		Name: "digits", Title: "A digit classifier",
		Summary:  "scikit-learn’s default MLP, whose 100 ReLU units turn out to be templates.",
		Credit:   "digits that a program drew",
		FileName: "digits.onnx", File: digitsNetwork, Target: "digit", table: digitsTable,
	}
	Opticks = &Network{ //nolint:gosec // A credit is no credential.
		Name: "opticks", Title: "A transformer’s block",
		Summary:  "256 GELU units of a small model that predicts the next character.",
		Credit:   "Isaac Newton’s Opticks, in the public domain",
		FileName: "Opticks block.safetensors", File: opticksBlock,
	}
	Networks = []*Network{Digits, Opticks}
)

// FindNetwork returns the network of a name, or nil.
func FindNetwork(name string) *Network {
	at := slices.IndexFunc(Networks, func(n *Network) bool { return n.Name == name })
	if at < 0 {
		return nil
	}
	return Networks[at]
}

// CSV returns its table.
func (n *Network) CSV() (io.Reader, error) { return gzip.NewReader(bytes.NewReader(n.table)) }
