package lab

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"basislab/internal/store"
)

// Metrics describes the queue and the fits to Prometheus.
type Metrics struct {
	Collectors []prometheus.Collector

	fits  *prometheus.HistogramVec
	waits prometheus.Histogram
}

func newMetrics(db *store.Store) *Metrics {
	m := &Metrics{fits: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "basislab_fit_seconds", Help: "How long this process's fits took.", Buckets: prometheus.ExponentialBuckets(0.1, 3, 8),
	}, []string{"status"})}
	m.waits = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "basislab_wait_seconds", Help: "How long this process's fits had been queued.", Buckets: prometheus.ExponentialBuckets(0.01, 4, 9),
	})
	m.Collectors = append(m.Collectors, m.fits, m.waits)
	for _, status := range []store.Status{store.Queued, store.Running} {
		options := prometheus.GaugeOpts{Name: "basislab_runs", Help: "Runs that have not ended.", ConstLabels: prometheus.Labels{"status": string(status)}}
		m.Collectors = append(m.Collectors, prometheus.NewGaugeFunc(options, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
			defer cancel()
			if count, err := db.CountRuns(ctx, status); err == nil {
				return float64(count)
			}
			return math.NaN()
		}))
	}
	return m
}
