package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/models/exchange"
	"basislab/models/fit"
	"basislab/models/table"
)

// withData is a command that can take a table, and writes a model.
type withData struct {
	Data    string        `placeholder:"FILE" help:"A table of rows like those that the network is used on."`
	Out     string        `required:"" placeholder:"MODEL" help:"Write the model file here."`
	Reading table.Options `embed:"" group:"Reading the table"`
}

// table checks the output, and returns the table or nil.
func (w withData) table(source string) (*table.Table, error) {
	if err := checkOutput(w.Out, source, w.Data); err != nil || w.Data == "" {
		return nil, err
	}
	return readTable(w.Data, w.Reading)
}

type importCommand struct {
	File   string   `arg:"" help:"A network with one hidden layer of sigmoid or tanh units."`
	Inputs []string `placeholder:"a,b,c" help:"Its input columns, in its order. ONNX files name none."`
	Target string   `placeholder:"COLUMN" help:"The name of what it predicts."`
	withData
}

func (i *importCommand) Run(c console) error {
	t, err := i.table(i.File)
	if err != nil {
		return err
	}
	file, err := os.ReadFile(filepath.Clean(i.File))
	if err != nil {
		return err
	}
	network, err := exchange.Read(file)
	if err == nil {
		err = experiments.Attach(network, t, i.Inputs, i.Target)
	}
	if err == nil {
		err = writeModel(i.Out, network.Model)
	}
	if err != nil {
		return err
	}
	if c.notes(network.Notes); !network.Named {
		c.tell("note: The inputs are named x1, x2 and so on; --inputs gives them your columns' names.")
	}
	m := network.Model
	_, err = fmt.Fprintf(c.out, "Imported a network of %s on %s.\n", views.DescribeUnits(fit.CountUnits(m.Network)), table.Count(len(m.Inputs), "input"))
	return err
}
