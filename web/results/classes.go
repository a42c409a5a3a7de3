package results

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/internal/message"
)

// rival is a column of the table of scores.
type rival struct {
	name   string
	scores *experiments.Scores
}

// rivalsOf lists the model, and those of its two yardsticks that the run has.
func rivalsOf(view *views.Classes) []rival {
	rivals := []rival{{"This model", view.Model}, {"Linear", view.Linear}, {"Commonest class", view.Baseline}}
	return slices.DeleteFunc(rivals, func(r rival) bool { return r.scores == nil })
}

func percentOf(score *experiments.Float) string {
	if score == nil {
		return display.Percent(math.NaN())
	}
	return display.Percent(*score)
}

// aucText keeps trailing zeros, so that a row of areas lines up.
func aucText(auc *experiments.Float) string {
	if auc == nil {
		return percentOf(nil)
	}
	return fmt.Sprintf("%.3f", *auc)
}

// recallRangeText rounds outwards, so that no interval shrinks to a point.
func recallRangeText(class views.ClassScores) string {
	if class.Rows == 0 {
		return percentOf(nil)
	}
	lower, upper := class.RecallRange[0], class.RecallRange[1]
	return fmt.Sprintf("%.0f–%.0f%%", math.Floor(100*float64(lower)), math.Ceil(100*float64(upper)))
}

// rowsAreRelated reports whether the tested rows share groups or times, so that an interval for a share is too narrow.
func rowsAreRelated(summary experiments.Summary) bool {
	v := summary.Validation
	return v != nil && (v.Kind == validate.ByGroups || v.Kind == validate.ByTime)
}

// thresholdStop is what the page says at one position of the slider. threshold.js copies it in.
type thresholdStop struct {
	Threshold string `json:"threshold"`
	Sentence  string `json:"sentence"`
	// Counts is the confusion matrix, row by row, with the event first.
	Counts []int `json:"counts"`
}

func thresholdStops(view *views.Classes) []thresholdStop {
	var stops []thresholdStop
	for _, at := range view.Thresholds {
		stops = append(stops, thresholdStop{
			Threshold: strconv.FormatFloat(at.Threshold, 'f', -1, 64),
			Sentence:  describeThreshold(view.Event, at),
			Counts:    slices.Concat(at.Confusion()...),
		})
	}
	return stops
}

func describeThreshold(event string, at views.ThresholdScores) string {
	name := "“" + message.Shorten(event) + "”"
	events := message.Count(at.TruePositives+at.FalseNegatives, "row") + " of class " + name
	balanced := "Balanced accuracy is " + display.Percent(at.BalancedAccuracy) + "."
	if at.TruePositives+at.FalsePositives == 0 {
		return fmt.Sprintf("At %v the model catches none of the %s, since it never predicts that class. %s",
			at.Threshold, events, balanced)
	}
	return fmt.Sprintf("At %v the model catches %d of the %s (recall %s), with %s. "+
		"Where it predicts that class, it is right %s of the time (precision). %s",
		at.Threshold, at.TruePositives, events, display.Percent(at.Recall), message.Count(at.FalsePositives, "false alarm"),
		display.Percent(at.Precision), balanced)
}

// evenThreshold is where the event becomes the likelier class.
const evenThreshold = 0.5

// firstStop is the slider's position for the threshold in the page's address, or else for the likelier class.
func (p *Page) firstStop(view *views.Classes) int {
	wanted := evenThreshold
	threshold, err := p.Threshold(p.thresholdChoice())
	if err == nil && threshold != nil && p.Model.Target.Levels[threshold.Event] == view.Event {
		wanted = threshold.Probability
	}
	stop := slices.IndexFunc(view.Thresholds, func(at views.ThresholdScores) bool { return at.Threshold >= wanted })
	if stop < 0 {
		return len(view.Thresholds) - 1
	}
	return stop
}

// predictPath leads to the Predict tab, with a threshold filled in.
func (p *Page) predictPath(event, threshold string) string {
	return p.tabPath(predictTab) + "&" + url.Values{"event": {event}, "threshold": {threshold}}.Encode()
}

// otherClass is the one of two classes that is not the event.
func otherClass(view *views.Classes) string {
	if view.ByClass[0].Class == view.Event {
		return view.ByClass[1].Class
	}
	return view.ByClass[0].Class
}
