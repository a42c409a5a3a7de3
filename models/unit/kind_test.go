package unit

import (
	"testing"

	"basislab/models/formula"
)

func TestAFieldIsWrittenAsItsSymbolOrElseItsName(t *testing.T) {
	if Sigmoid.Symbol("theta") != "θ" || Sigmoid.Symbol("w") != "w" {
		t.Errorf("got %q and %q", Sigmoid.Symbol("theta"), Sigmoid.Symbol("w"))
	}
}

func TestAShortFormulaIsTheWholeOneUnlessTheKindGivesAnother(t *testing.T) {
	if Sigmoid.ShortFormula().Op != formula.OpLogistic || Curve.ShortFormula().Op != formula.OpNamed {
		t.Errorf("got %+v and %+v", Sigmoid.ShortFormula(), Curve.ShortFormula())
	}
}
