package results

import (
	"cmp"
	"math"
	"net/url"
	"strconv"
	"strings"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/table"
	"basislab/models/table/notation"
)

const (
	// The significant digits of what a field holds at first, of a prediction, and of the ends of its interval.
	typicalDigits    = 3
	predictionDigits = 6
	intervalDigits   = 4

	// shownClasses is how many of the likeliest classes are shown for a row.
	shownClasses = 4
)

// InputField is the name of the field for one of the model's inputs, in the form that predicts a row.
func InputField(index int) string { return "input-" + strconv.Itoa(index) }

// ThresholdChoiceOf reads the Predict tab's fields. Its menu always names an event, which without a threshold means nothing.
func ThresholdChoiceOf(fields url.Values) models.ThresholdChoice {
	probability := strings.TrimSpace(fields.Get("threshold"))
	if probability == "" {
		return models.ThresholdChoice{}
	}
	return models.ThresholdChoice{Probability: probability, Event: fields.Get("event")}
}

// thresholdChoice is the threshold in the page's address, where the Fit tab puts it, and the class that it is for.
func (p *Page) thresholdChoice() models.ThresholdChoice {
	query, _ := url.ParseQuery(p.query) // It keeps what it could read.
	choice := ThresholdChoiceOf(query)
	choice.Event = cmp.Or(choice.Event, p.Event())
	return choice
}

// typicalValue is what an input's field holds at first. It has the training table's decimal mark, by which it will be read.
func typicalValue(model *models.Model, input models.Input) string {
	typical := input.Restore(0) // A standardised input is centred on 0.
	if input.Type == table.Date {
		return notation.FormatDate(math.Round(typical))
	}
	text := display.Cell(input.Variable, typical, typicalDigits)
	if model.Reading.Decimal == "comma" {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}

// predictionStats describes the prediction for one row: the likeliest classes, or a number with its interval.
func predictionStats(model *models.Model, row *models.Predictions) []stat {
	target := model.Target
	answers := row.Answers.Data
	if model.Classifies() {
		var stats []stat
		for _, class := range plot.Largest(answers, shownClasses) {
			stats = append(stats, stat{label: target.Levels[class], value: display.Percent(answers[class])})
		}
		return stats
	}
	prediction := stat{label: target.Label(), value: display.Cell(target, answers[0], predictionDigits)}
	if row.Lower != nil {
		lower := display.Cell(target, row.Lower[0], intervalDigits)
		upper := display.Cell(target, row.Upper[0], intervalDigits)
		prediction.aside = "90% within " + lower + " to " + upper
	}
	return []stat{prediction}
}
