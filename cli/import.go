package cli

import (
	"os"
	"path/filepath"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/importer"
)

type importCommand struct {
	File   string   `arg:"" help:"A network with one hidden layer of sigmoid or tanh units."`
	Inputs []string `placeholder:"a,b,c" help:"Its input columns, in its order. Most ONNX files name none."`
	Target string   `placeholder:"COLUMN" help:"The name of what it predicts."`
	dataFlags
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
	units := views.DescribeUnits(fit.CountUnits(network.Model.Network))
	inputs := message.Count(len(network.Model.Inputs), "input")
	return c.print("Imported a network of " + units + " on " + inputs + ".")
}
