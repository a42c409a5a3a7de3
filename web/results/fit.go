package results

import (
	"fmt"
	"strconv"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/web/ui"
)

// stat is one figure in a list of scores.
type stat struct {
	label string
	value string
	// aside is set small, beside the value.
	aside string
}

// statsOf lists the headline scores, each beside the linear baseline's, and then the sizes of the model and of its table.
// The summary must have headline scores.
func statsOf(summary experiments.Summary) []stat {
	headline := summary.Metrics.Headline()
	classifies := headline.Accuracy != nil
	stats := errorStats(headline, classifies)
	if summary.Metrics.Linear != nil {
		for i, linear := range errorStats(summary.Metrics.Linear, classifies) {
			stats[i].aside = "linear: " + linear.value
		}
	}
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
		trainingRows := summary.Metrics.Train.Rows
		stats = append(stats, stat{
			label: "Training rows",
			value: strconv.Itoa(trainingRows),
			aside: fmt.Sprintf("%d held out", summary.Rows-trainingRows),
		})
	}
	return stats
}

func errorStats(scores *experiments.Scores, classifies bool) []stat {
	if classifies {
		return []stat{
			{label: "Accuracy", value: display.Percent(*scores.Accuracy)},
			{label: "Log loss", value: ui.Score(scores.LogLoss, 3)},
		}
	}
	return []stat{
		{label: "Typical error (RMSE)", value: ui.Score(scores.RMSE, 3)},
		{label: "MSE ÷ variance", value: ui.Score(scores.SMSE, 2)},
	}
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
