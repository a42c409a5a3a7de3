package unit

import "testing"

func TestEveryKindIsFoundByItsName(t *testing.T) {
	for _, kind := range Kinds {
		if kind.Name() == "" || kind.Label() == "" || KindNamed(kind.Name()) != kind {
			t.Errorf("the kind %q, labelled %q, lacks a name of its own or a label", kind.Name(), kind.Label())
		}
	}
	if KindNamed("no such kind") != nil {
		t.Error("an unknown name has a kind")
	}
}
