package cli

import (
	"bufio"
	"os"
	"path/filepath"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/internal/message"
	"basislab/models/block"
	"basislab/models/importer"
	"basislab/models/table"
)

type importCommand struct {
	File string `arg:"" help:"A network of dense layers, as ONNX or plain JSON."`
	columnFlags
	dataFlags
}

// columnFlags match a network to a table's columns.
type columnFlags struct {
	Inputs []string `placeholder:"a,b,c" help:"Its input columns, in its order. Most ONNX files name none."`
	Target string   `placeholder:"COLUMN" help:"The name of what it predicts, or none if the table has only inputs."`
}

// readAttached reads a network, and readies it for a table, which may be nil.
func (f columnFlags) readAttached(path string, t *table.Table) (*importer.Import, error) {
	network, err := readNetwork(path)
	if err != nil {
		return nil, err
	}
	return network, experiments.Attach(network, t, f.Inputs, f.Target)
}

func readNetwork(path string) (*importer.Import, error) {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	buffered := bufio.NewReader(file)
	if block.Starts(buffered) {
		return nil, block.ErrNoModel
	}
	return importer.ReadFrom(buffered, nil)
}

func (i *importCommand) Run(c console) error {
	t, err := i.readData(c, i.File)
	if err != nil {
		return err
	}
	network, err := i.readAttached(i.File, t)
	if err != nil {
		return err
	}
	if err := writeModel(i.Out, network.Model); err != nil {
		return err
	}
	c.notes(network.Notes)
	if !network.Named {
		c.tell("note: The inputs are named x1, x2 and so on; --inputs gives them your columns' names.")
	}
	units := views.DescribeUnits(experiments.CountUnits(network.Model))
	inputs := message.Count(len(network.Model.Inputs), "input")
	return c.print("Imported a network of " + units + " on " + inputs + ".")
}
