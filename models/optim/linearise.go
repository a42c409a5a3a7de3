package optim

import (
	"context"
	"slices"

	"basislab/models/dense"
)

// fewParams is the size up to which sorting out the negligible parameters costs more than it saves.
const fewParams = 48

// Linearise forms JᵀJ and Jᵀr at Params, unless it has them. Its only error is ctx's.
func (s *Solver) Linearise(ctx context.Context) error {
	if s.linearised && !s.lacksPrecision() {
		return ctx.Err()
	}
	s.lineariseAt(ctx, s.Params)
	s.linearised = ctx.Err() == nil
	return ctx.Err()
}

// RelineariseInFloat64 forms the latest linearisation again in float64, if it was
// in float32 and Float32Gram is now off. Its only error is ctx's.
func (s *Solver) RelineariseInFloat64(ctx context.Context) error {
	if s.linearised {
		return s.Linearise(ctx)
	}
	if s.lacksPrecision() {
		s.lineariseAt(ctx, s.candidate) // That is the point which the last step left.
	}
	return ctx.Err()
}

// lacksPrecision reports whether the latest JᵀJ is in float32, while float64 is wanted.
func (s *Solver) lacksPrecision() bool { return s.normal.inFloat32 && !s.Float32Gram }

func (s *Solver) lineariseAt(ctx context.Context, params []float64) {
	parts := partsOf(s.problem, params)
	s.normal.inFloat32 = s.Float32Gram
	coupled := s.coupledParams(ctx, parts)
	s.normal.form(ctx, parts, len(s.Params), coupled)
}

// coupledParams lists the parameters that are not negligible. It goes by the curvatures
// of the linearisation before. The first time, it makes a pass for the diagonal alone.
func (s *Solver) coupledParams(ctx context.Context, parts []RowBlocks) []int {
	all := dense.Indices(len(s.Params))
	if s.NegligibleCurvature <= 0 || len(all) <= fewParams {
		return all
	}
	if s.normal.diagonal == nil {
		s.normal.form(ctx, parts, len(all), nil)
	}
	return slices.DeleteFunc(all, func(i int) bool { return s.normal.diagonal[i] < s.NegligibleCurvature*s.Penalty[i] })
}
