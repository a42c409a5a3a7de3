package results

import (
	"fmt"
	"strconv"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/internal/message"
	"basislab/web/ui"
)

// stat is one figure in a list of scores.
type stat struct {
	label string
	value string
	// aside is set small, beside the value.
	aside string
}

// furtherStats lists the scores that follow [Page.rivalStats], and then the sizes of the model and of its table.
// The summary must have headline scores.
func (p *Page) furtherStats() []stat {
	summary := p.Summary
	headline := summary.Metrics.Headline()
	stats := []stat{secondStat(summary.Metrics)}
	if headline.Coverage != nil {
		stats = append(stats, stat{
			label: "Inside the 90% interval",
			value: display.Percent(*headline.Coverage),
			aside: fmt.Sprintf("of %d rows", headline.Rows),
		})
	}
	stats = append(stats, stat{
		label: "Units",
		value: strconv.Itoa(summary.Units),
		aside: fmt.Sprintf("%d parameters", summary.Parameters),
	})
	if !summary.TrainedElsewhere {
		stats = append(stats, p.trainingStat())
	}
	return stats
}

// rivalStats gives the typical error or the accuracy of the model, the linear model and the baseline, as far as they are known,
// and then the model's on other kinds of row.
func (p *Page) rivalStats() []stat {
	metrics := p.Summary.Metrics
	measure := "Typical error (RMSE)"
	if p.Model.Classifies() {
		measure = "Accuracy"
	}
	stats := []stat{p.statWithRange(measure, metrics.Headline())}
	if metrics.Linear != nil {
		linear := stat{label: "A linear model’s", value: p.WriteScore(metrics.Linear)}
		if metrics.LinearLink != "" {
			linear.aside = string(metrics.LinearLink) + " link"
		}
		stats = append(stats, linear)
	}
	if metrics.Baseline != nil {
		label := ui.Capital(display.Baseline(p.Summary.Task)) + "’s"
		stats = append(stats, stat{label: label, value: p.WriteScore(metrics.Baseline)})
	}
	for _, other := range metrics.Others {
		stats = append(stats, p.statWithRange("On "+views.DescribeOtherValidation(p.Summary, other.Validation), other.Test))
	}
	return stats
}

func (p *Page) statWithRange(label string, scores *experiments.Scores) stat {
	s := stat{label: label, value: p.WriteScore(scores)}
	interval := p.WriteRange(scores)
	if interval != "" {
		s.aside = "90% CI " + interval
	}
	return s
}

// secondStat is the score that has no unit, beside the linear model's.
func secondStat(metrics experiments.Metrics) stat {
	label := "MSE ÷ variance"
	write := func(scores *experiments.Scores) string { return ui.Score(scores.SMSE, 2) }
	if metrics.Headline().Accuracy != nil {
		label = "Log loss"
		write = func(scores *experiments.Scores) string { return ui.Score(scores.LogLoss, 3) }
	}
	second := stat{label: label, value: write(metrics.Headline())}
	if metrics.Linear != nil {
		second.aside = "linear: " + write(metrics.Linear)
	}
	return second
}

func (p *Page) trainingStat() stat {
	trained := p.Summary.Metrics.Train.Rows
	aside := fmt.Sprintf("%d held out", p.Summary.Rows-trained)
	if p.IsCrossValidated() {
		aside = "all; tested in " + message.Count(p.Summary.Validation.Folds, "fold")
	}
	return stat{label: "Training rows", value: strconv.Itoa(trained), aside: aside}
}

func (p *Page) hasScores() bool { return p.Summary.Metrics.Headline() != nil }

// fitShowsSlice reports whether the fit tab draws the model over its inputs. It does if a slice shows the whole model,
// and for a regression that has no rows to plot. A report leaves the slice to its chapter on regions.
func (p *Page) fitShowsSlice(view views.Fit) bool {
	if p.offline {
		return false
	}
	showsWholeModel := len(p.Model.Inputs) <= 2
	hasNoOtherPlot := view.Answers == nil && !p.Model.Classifies()
	return showsWholeModel || hasNoOtherPlot
}

// canResize reports whether the owner can ask for another number of units.
func (p *Page) canResize() bool {
	return p.Run != nil && !p.Run.Adopted && p.Run.Spec.Settings["units"] != nil
}
