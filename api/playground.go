package api

import (
	"context"

	"basislab/experiments/playground"
	"basislab/internal/lab"
	"basislab/internal/limiter"
)

func (s *server) playground() {
	answer(s, s.getPlayground, operation{
		route:   "GET /playground",
		id:      "get-playground",
		summary: "Train an MLP, a GRBF and a hybrid on a formula or on points",
		access:  keyless,
	})
}

func (s *server) getPlayground(ctx context.Context, _ lab.Workspace, in *playground.Setup) ([]playground.Lane, error) {
	train := func() ([]playground.Lane, error) { return playground.Run(ctx, *in) }
	return limiter.Do(ctx, s.lab.Trainings, train)
}
