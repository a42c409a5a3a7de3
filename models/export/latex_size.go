package export

// This file decides, before any work, whether a model is too large to print.

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
)

// mostPrintedNumbers is the limit of a formula. So many fill about seventy pages.
const mostPrintedNumbers = 10_000

// sizeLimit follows the words "this model" in a refusal.
const sizeLimit = "is too large to print: its formula has %d numbers, and the limit is %d"

func checkPrintable(m *models.Model) error {
	count := printedNumbers(m)
	if count > mostPrintedNumbers {
		return message.Errorf("this model "+sizeLimit+"; Python, R and ONNX have no limit", count, mostPrintedNumbers)
	}
	return nil
}

// latexNeeds warns of a refusal before the file is asked for.
func latexNeeds(m *models.Model) []string {
	count := printedNumbers(m)
	if count > mostPrintedNumbers {
		return []string{fmt.Sprintf("This model "+sizeLimit+".", count, mostPrintedNumbers)}
	}
	return nil
}

// printedNumbers is about how many numbers the equations have.
func printedNumbers(m *models.Model) int {
	count := len(m.Inputs.Owners())
	if m.IsShallow() {
		return count + numbersInSums(m.Network)
	}
	for _, layer := range m.Layers() {
		count += numbersInMatrices(layer)
	}
	return count
}

// numbersInSums counts for a network that is written unit by unit. That leaves zeros out, and repeats shared fields.
func numbersInSums(n models.Network) int {
	count := n.NeededSize()
	for _, b := range n.Blocks {
		for i, field := range b.Kind.Fields() {
			if field.Shared {
				count += (b.Units - 1) * countNonZero(b.Field(i))
			}
		}
	}
	return count
}

func countNonZero(m dense.Matrix) (count int) {
	for _, row := range m.RowSlices() {
		count += floats.Count(isNonZero, row)
	}
	return count
}

// numbersInMatrices counts for a layer that is written as matrices. That keeps zeros, and leaves identities out.
func numbersInMatrices(l models.Layer) (count int) {
	add := func(m dense.Matrix) {
		if !m.IsIdentity() {
			count += m.Rows * m.Cols
		}
	}
	for _, a := range []*models.Affine{l.Projection, readout(l.Network), l.Skip} {
		if a != nil {
			add(a.Weights)
			count += len(a.Bias)
		}
	}
	for _, b := range l.Network.Blocks {
		for i := range b.Kind.Fields() {
			add(b.Field(i))
		}
	}
	return count
}
