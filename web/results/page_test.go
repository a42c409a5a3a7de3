package results

import "testing"

func TestAnEditedLinkStillOpens(t *testing.T) {
	result := fitted(t, "rbf-kmeans")
	p := pageAt(t, result, Holder, "tab=none&x=time&y=none&off=2&off=none&unit=99")
	if p.chosenUnit != result.Summary.Units {
		t.Errorf("unit %d is chosen, want the last of %d", p.chosenUnit, result.Summary.Units)
	}
	got := p.unitPath(p.tab, 1)
	if got != "/s/ID?off=2&x=time&tab=fit&unit=1#unit-1" {
		t.Errorf("the first unit is at %s", got)
	}
}
