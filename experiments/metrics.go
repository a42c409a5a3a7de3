package experiments

import (
	"context"
	"math"

	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
)

// Metrics are a model's scores, beside the linear model's.
type Metrics struct {
	Train      *Scores     `json:"train,omitempty" doc:"Absent when there is no table."`
	Test       *Scores     `json:"test,omitempty" doc:"Absent when no row was held out."`
	Linear     *Scores     `json:"linear,omitempty" doc:"The linear model on the test rows, or on the training rows if there are none."`
	Baseline   *Scores     `json:"baseline,omitempty" doc:"The training rows' mean, or class shares, on the same rows as linear."`
	LinearLink models.Link `json:"linear_link,omitempty" doc:"The model's link, if the line did better through it than straight."`
	// Others are the model's scores under the ways to hold rows out that the verdict does not quote.
	Others []OtherScores `json:"others,omitempty"`
}

// OtherScores answer another question than [Metrics.Test] does, such as that of a new visit of a known patient.
type OtherScores struct {
	Validation Validation `json:"validation"`
	Test       *Scores    `json:"test"`
}

// Headline returns the test scores, or the training scores if there are none.
func (m Metrics) Headline() *Scores {
	if m.Test != nil {
		return m.Test
	}
	return m.Train
}

// TestShare is the share of the rows that were held out.
func (m Metrics) TestShare() float64 {
	if m.Test == nil {
		return 0
	}
	return float64(m.Test.Rows) / float64(m.Train.Rows+m.Test.Rows)
}

// WithoutCells returns the metrics less the largest error, which is one row's residual.
func (m Metrics) WithoutCells() Metrics {
	shown := Metrics{
		Train:      withoutWorst(m.Train),
		Test:       withoutWorst(m.Test),
		Linear:     withoutWorst(m.Linear),
		Baseline:   withoutWorst(m.Baseline),
		LinearLink: m.LinearLink,
	}
	for _, other := range m.Others {
		shown.Others = append(shown.Others, OtherScores{Validation: other.Validation, Test: withoutWorst(other.Test)})
	}
	return shown
}

func withoutWorst(s *Scores) *Scores {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Worst = nil
	return &copied
}

// Losses returns each row's squared error or, for classes, 1 if it is wrong.
func (r *Result) Losses(rows Rows) []float64 {
	m := r.Model
	predictions := m.Interpret(m.Scores(rows.Raw()))
	return targetKindOf(m.Target).losses(predictions, Cast[float64](rows.Target))
}

// scoreOn scores a model on some of the problem's rows, and gives nil for none.
func (p *problem) scoreOn(ctx context.Context, m *models.Model, rows []int) *Scores {
	if len(rows) == 0 {
		return nil
	}
	trials := validate.Trials{{Split: validate.Split{Test: rows}, Model: m}}
	return p.score(ctx, trials)
}

// score scores some trials on their test rows.
func (p *problem) score(ctx context.Context, trials validate.Trials) *Scores {
	predictions, coverage := trials.PredictAndCover(ctx, p.table(0))
	scores := targetKindOf(p.target).scores(predictions, dense.Pick(p.y, trials.Tested()))
	if !math.IsNaN(coverage) {
		scores.Coverage = new(Float(coverage))
	}
	return scores
}

// scoreHeldOut is score with the uncertainty of the error, for rows that a scheme held out.
func (p *problem) scoreHeldOut(ctx context.Context, t tested) *Scores {
	scores := p.score(ctx, t.trials)
	loss := t.scheme.MeanOver(t.rows, targetKindOf(p.target).losses(t.predictions, dense.Pick(p.y, t.rows)))
	low, high := loss.RootRange()
	if scores.Accuracy != nil {
		fewestWrong, mostWrong := loss.ShareRange()
		low, high = 1-mostWrong, 1-fewestWrong
	}
	scores.Range = &[2]Float{Float(low), Float(high)}
	return scores
}

// judge fills in a result's metrics, its validation and its finding.
func (p *problem) judge(ctx context.Context, r *Result, j *judgement, spec Spec) error {
	metrics := &r.Summary.Metrics
	metrics.Train = p.scoreOn(ctx, r.Model, p.train)
	r.Summary.Validation = new(p.validation(j.quoted, spec))
	for _, other := range j.others {
		scores := OtherScores{Validation: p.validation(other, spec), Test: p.scoreHeldOut(ctx, other)}
		metrics.Others = append(metrics.Others, scores)
	}

	table := p.table(spec.Seed)
	trials := j.quoted.trials
	if trials == nil {
		trials = p.onTrainingRows(r.Model)
	}
	means := trials.WithoutModels()
	metrics.Baseline = p.score(ctx, means)
	metrics.Baseline.markAsGuessing()
	lines, err := fitLines(ctx, table, r.Model, trials)
	if err != nil {
		return err
	}
	for _, line := range lines {
		scores := p.score(ctx, line.trials)
		if metrics.Linear == nil || *scores.MSE < *metrics.Linear.MSE { // only a number has a second line
			metrics.Linear, metrics.LinearLink = scores, line.link
		}
	}
	if j.quoted.trials != nil {
		metrics.Test = p.scoreHeldOut(ctx, j.quoted)
		r.Summary.Finding = p.evidence(ctx, r.Model, j.quoted, lines).Finding()
	}
	return nil
}

// line is the linear model with some link, fitted on the same splits as a network.
type line struct {
	link   models.Link
	trials validate.Trials
}

// fitLines fits the straight line, and the one through the model's link if it has one. The linear model needs neither.
func fitLines(ctx context.Context, table fit.Task, m *models.Model, trials validate.Trials) ([]line, error) {
	if validate.IsLinearBaseline(m) {
		return nil, nil
	}
	tables := []fit.Task{withAdmittedLink(table, m)}
	if m.Target.Link != "" {
		tables = append(tables, table.WithoutLink())
	}
	var lines []line
	for _, table := range tables {
		fitted, err := validate.FitLines(ctx, table, trials.Splits())
		if err != nil {
			return nil, err
		}
		lines = append(lines, line{link: table.Target.Link, trials: fitted})
	}
	return lines, nil
}

// evidence gathers the predictions from which the finding is drawn. It is about the inputs, so no group gets its offset.
func (p *problem) evidence(ctx context.Context, m *models.Model, t tested, lines []line) validate.Evidence {
	table := p.table(0)
	table.Labels = nil
	e := validate.Evidence{
		Scheme:     t.scheme,
		Rows:       t.rows,
		Splits:     t.trials.Splits(),
		Actual:     targetKindOf(p.target).perfectPredictions(dense.Pick(p.y, t.rows)),
		Constant:   t.trials.WithoutModels().Predict(ctx, table),
		Model:      t.trials.Predict(ctx, table),
		IsRelative: m.Target.Link == models.LogLink,
	}
	if lines == nil {
		e.Lines = []dense.Matrix{e.Model}
	}
	for _, line := range lines {
		e.Lines = append(e.Lines, line.trials.Predict(ctx, table))
		flattened := validate.Flatten(table, t.trials, line.trials)
		if flattened != nil {
			e.Flattened = append(e.Flattened, flattened.Predict(ctx, table))
		}
	}
	return e
}
