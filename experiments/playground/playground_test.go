package playground

import (
	"errors"
	"strings"
	"testing"

	"basislab/internal/message"
)

func TestEachLaneLearnsTheFormula(t *testing.T) {
	for formula, surface := range map[string]bool{"sin(3*x) + 1/2": false, "x*y": true, "x > 0 ? x^2 : 0": false} {
		lanes, err := Run(t.Context(), Setup{Formula: formula, Noise: 0.05, Rows: 100, Units: 5})
		if err != nil {
			t.Fatal(err)
		}
		for _, lane := range lanes {
			if !(*lane.Error < 0.05) || len(lane.Replay.Steps) < 3 || (lane.Replay.Y != nil) != surface {
				t.Errorf("%s, %s: error %v after %d steps", formula, lane.Recipe, *lane.Error, len(lane.Replay.Steps))
			}
		}
	}
}

func TestBadSetupsAreNamed(t *testing.T) {
	for setup, want := range map[Setup]string{
		{Formula: "sin(z)"}:                       "unknown name z",
		{Formula: "log(x)"}:                       "no finite value",
		{Formula: "2"}:                            "never varies",
		{Formula: `"a" matches "b" ? 1 : x`}:      "only numbers",
		{Formula: strings.Repeat("x+", 90) + "x"}: "more than 100",
		{Points: "0,0 1,1"}:                       "from 3",
		{Points: "0,0 1,1 2,NaN"}:                 "two numbers",
	} {
		setup.Rows, setup.Units = 20, 2
		_, err := Run(t.Context(), setup)
		if _, ok := errors.AsType[*message.InputError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", setup, err, want)
		}
	}
}

func TestAStepWithoutNoiseIsFittedAsANumber(t *testing.T) {
	lanes, err := Run(t.Context(), Setup{Formula: "x > 0 ? 1 : 0", Rows: 40, Units: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, lane := range lanes {
		if lane.Error == nil {
			t.Errorf("%s has no distance from the formula", lane.Recipe)
		}
	}
}
