package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/table"
)

// withData is a command that can take a table, and writes a model.
type withData struct {
	Data    string        `placeholder:"FILE" help:"A table of rows like those that the network is used on."`
	Out     string        `required:"" placeholder:"MODEL" help:"Write the model file here."`
	Reading table.Options `embed:"" group:"Reading the table"`
}

// readData checks the output, and returns the table or nil.
func (w withData) readData(c console, source string) (*table.Table, error) {
	if err := checkOutput(w.Out, source, w.Data); err != nil || w.Data == "" {
		return nil, err
	}
	return c.readTable(w.Data, table.Reader{Options: w.Reading})
}

type importCommand struct {
	File   string   `arg:"" help:"A network with one hidden layer of sigmoid or tanh units."`
	Inputs []string `placeholder:"a,b,c" help:"Its input columns, in its order. Most ONNX files name none."`
	Target string   `placeholder:"COLUMN" help:"The name of what it predicts."`
	withData
}

func readNetwork(path string) (*importer.Import, error) {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return importer.ReadFrom(file, nil)
}

func (i *importCommand) Run(c console) error {
	t, err := i.readData(c, i.File)
	if err != nil {
		return err
	}
	network, err := readNetwork(i.File)
	if err != nil {
		return err
	}
	if err := experiments.Attach(network, t, i.Inputs, i.Target); err != nil {
		return err
	}
	if err := writeModel(i.Out, network.Model); err != nil {
		return err
	}
	c.notes(network.Notes)
	if !network.Named {
		c.tell("note: The inputs are named x1, x2 and so on; --inputs gives them your columns' names.")
	}
	m := network.Model
	_, err = fmt.Fprintf(c.out, "Imported a network of %s on %s.\n", views.DescribeUnits(fit.CountUnits(m.Network)), message.Count(len(m.Inputs), "input"))
	return err
}
