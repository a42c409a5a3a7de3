package models

import (
	"errors"
	"fmt"
	"slices"

	"basislab/internal/message"
	"basislab/models/table"
)

// validate checks that the parts of a model fit one another, so that it can predict.
func (m *Model) validate() error {
	for _, in := range m.Inputs {
		if err := in.validate(); err != nil {
			return err
		}
	}
	hasBadSphere := func(l Layer) bool { return l.Sphere != nil && !l.Sphere.isValid() }
	switch {
	case !m.layersFit():
		return errors.New("the network does not match the columns")
	case slices.ContainsFunc(m.Layers(), hasBadSphere):
		return errors.New("the sphere map is not valid")
	case m.Classifies() && (len(m.Target.Levels) < 2 || m.Interval != nil):
		return errors.New("a classifier has two classes or more, and no interval")
	case m.Interval != nil && !m.Interval.fits(m.Inputs):
		return errors.New("the interval does not match the inputs")
	case !m.Groups.fits(m.Network.Outputs()):
		return errors.New("the offsets do not match the groups")
	case !m.Image.fits(len(m.Inputs)):
		return errors.New("the image does not match the inputs")
	case !m.Target.linkIsValid():
		return errors.New("the target has no valid link and limits")
	}
	return m.Target.validate()
}

func (m *Model) layersFit() bool {
	width := len(m.Inputs.Owners())
	for _, layer := range m.Layers() {
		if !layer.accepts(width) {
			return false
		}
		width = layer.Network.Outputs()
	}
	outputs := 1 // Two classes need one score, as a number does.
	if len(m.Target.Levels) > 2 {
		outputs = len(m.Target.Levels)
	}
	return len(m.Inputs) > 0 && width == outputs && m.Skip == nil
}

func (s *Sphere) isValid() bool {
	return s.Radius > 0 && s.Epsilon >= 0 && (s.Map == Lift || s.Map == Rescale || s.Normalises())
}

func (in Input) validate() error {
	if err := in.Variable.validate(); err != nil {
		return err
	}
	for _, cycle := range in.Cycles {
		if in.Type != table.Date || !slices.Contains(Cycles, cycle) {
			return fmt.Errorf("input %s cannot have a cycle of %v days", message.Quote(in.Name), cycle)
		}
	}
	if len(in.Shares) != len(in.Levels) {
		return fmt.Errorf("input %s needs a share for each level", message.Quote(in.Name))
	}
	return nil
}

func (v Variable) validate() error {
	typeIsKnown := v.Type == table.Number || v.Type == table.Date || v.Type == table.Category
	levelsFitType := (v.Type == table.Category) == (len(v.Levels) > 0)
	scalingIsValid := v.Scale > 0 && (v.Warp == nil || v.Warp.Width > 0)
	if !typeIsKnown || !levelsFitType || !scalingIsValid {
		return fmt.Errorf("column %s has no valid type and scaling", message.Quote(v.Name))
	}
	return nil
}
