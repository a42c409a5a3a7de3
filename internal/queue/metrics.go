package queue

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"basislab/internal/store"
)

// metrics times this process's fits.
type metrics struct {
	fitSeconds  *prometheus.HistogramVec
	waitSeconds prometheus.Histogram
}

func newMetrics() *metrics {
	fits := prometheus.HistogramOpts{
		Name:    "basislab_fit_seconds",
		Help:    "How long this process's fits took.",
		Buckets: prometheus.ExponentialBuckets(0.1, 3, 8), // They run from 0.1 s to under 4 minutes.
	}
	waits := prometheus.HistogramOpts{
		Name:    "basislab_wait_seconds",
		Help:    "How long this process's fits had been queued.",
		Buckets: prometheus.ExponentialBuckets(0.01, 4, 9), // They run from 10 ms to 11 minutes.
	}
	return &metrics{
		fitSeconds:  prometheus.NewHistogramVec(fits, []string{"status"}),
		waitSeconds: prometheus.NewHistogram(waits),
	}
}

// Collectors describes the queue and the fits to Prometheus.
func (q *Queue) Collectors() []prometheus.Collector {
	return []prometheus.Collector{
		q.metrics.fitSeconds,
		q.metrics.waitSeconds,
		q.runsGauge(store.Queued),
		q.runsGauge(store.Running),
	}
}

// runsGauge counts the runs of all processes that have a status. It gives NaN while the database is away.
func (q *Queue) runsGauge(status store.Status) prometheus.Collector {
	const countTime = 2 * time.Second // A database that hangs must not hold up the other metrics.
	options := prometheus.GaugeOpts{
		Name:        "basislab_runs",
		Help:        "Runs that have not ended.",
		ConstLabels: prometheus.Labels{"status": string(status)},
	}
	return prometheus.NewGaugeFunc(options, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), countTime)
		defer cancel()
		count, err := q.store.CountRuns(ctx, status)
		if err != nil {
			return math.NaN()
		}
		return float64(count)
	})
}
