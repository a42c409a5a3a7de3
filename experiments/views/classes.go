package views

import (
	"cmp"
	"slices"

	"basislab/experiments"
	"basislab/experiments/classify"
	"basislab/models"
)

// Classes judges a classifier beyond its accuracy, on all the rows behind its headline scores. It shows no single row.
type Classes struct {
	Model    *experiments.Scores `json:"model"`
	Linear   *experiments.Scores `json:"linear,omitempty"`
	Baseline *experiments.Scores `json:"baseline,omitempty"`

	ByClass []ClassScores `json:"by_class"`

	Event       string            `json:"event,omitempty" doc:"The rarer of two classes, which calibration and thresholds are for."`
	Calibration []CalibrationBin  `json:"calibration,omitempty" doc:"For more than two classes, it is of the likeliest class."`
	Thresholds  []ThresholdScores `json:"thresholds,omitempty" doc:"The ROC curve of two classes, at fixed thresholds that rise."`
}

// ClassScores say how well one class is found.
type ClassScores struct {
	Class       string   `json:"class"`
	Rows        int      `json:"rows"`
	Predicted   int      `json:"predicted" doc:"The rows for which it is the likeliest class."`
	Recall      Float    `json:"recall"`
	RecallRange [2]Float `json:"recall_range" doc:"Wilson's 90% interval, which takes the rows to be independent."`
	Precision   Float    `json:"precision"`
}

// CalibrationBin sets the probability that some rows were given beside how often it came true.
type CalibrationBin struct {
	classify.Bin
	Observed Float `json:"observed" doc:"Events over rows."`
	Lower    Float `json:"lower" doc:"With upper, Wilson's 90% interval, which takes the rows to be independent."`
	Upper    Float `json:"upper"`
}

// ThresholdScores are those of the rule that predicts the event wherever its probability is at least a threshold.
type ThresholdScores struct {
	classify.Cutoff
	Recall            Float `json:"recall"`
	FalsePositiveRate Float `json:"false_positive_rate"`
	Precision         Float `json:"precision"`
	BalancedAccuracy  Float `json:"balanced_accuracy"`
}

// Classes returns nil for a regression, and for a network without a table. For a run of the first release it has only what
// follows from the confusion matrix.
func (s *Source) Classes() *Classes {
	metrics := s.Summary.Metrics
	if !s.Model.Classifies() || metrics.Headline() == nil {
		return nil
	}
	view := &Classes{
		Model:    metrics.Headline().WithClassScores(),
		Linear:   metrics.Linear.WithClassScores(),
		Baseline: metrics.Baseline.WithClassScores(),
		ByClass:  scoresByClass(s.Model.Target.Levels, metrics.Headline().Confusion),
		Event:    s.Event(),
	}
	report := s.result.Classes
	if report == nil {
		return view
	}
	for _, bin := range report.Calibration {
		view.Calibration = append(view.Calibration, newCalibrationBin(bin))
	}
	hasBothClasses := !slices.ContainsFunc(view.ByClass, func(c ClassScores) bool { return c.Rows == 0 })
	if hasBothClasses {
		for _, cutoff := range report.Cutoffs {
			view.Thresholds = append(view.Thresholds, newThresholdScores(cutoff))
		}
	}
	return view
}

// Event names the class that a threshold is for, unless the user names the other: the rarer of two in the training rows.
// It is "" if there are not two classes, or nothing tells which is the rarer.
func (s *Source) Event() string {
	train := s.Summary.Metrics.Train
	if s.Model.Event != "" || !s.Model.HasTwoClasses() || train == nil {
		return s.Model.Event
	}
	return s.Model.Target.Levels[classify.Rarer(classify.Confusion(train.Confusion).Actual())]
}

// Threshold checks a user's choice. Unlike the model alone, it knows the event of a run of the first release.
func (s *Source) Threshold(choice models.ThresholdChoice) (*models.Threshold, error) {
	if choice.Probability != "" {
		choice.Event = cmp.Or(choice.Event, s.Event())
	}
	return s.Model.ParseThreshold(choice)
}

func scoresByClass(names []string, confusion classify.Confusion) []ClassScores {
	predicted := confusion.Predicted()
	recall := confusion.Recall()
	precision := confusion.Precision()
	var scores []ClassScores
	for class, rows := range confusion.Actual() {
		lower, upper := classify.ShareInterval(confusion[class][class], rows)
		scores = append(scores, ClassScores{
			Class:       names[class],
			Rows:        rows,
			Predicted:   predicted[class],
			Recall:      Float(recall[class]),
			RecallRange: [2]Float{Float(lower), Float(upper)},
			Precision:   Float(precision[class]),
		})
	}
	return scores
}

func newCalibrationBin(bin classify.Bin) CalibrationBin {
	lower, upper := classify.ShareInterval(bin.Events, bin.Rows)
	return CalibrationBin{Bin: bin, Observed: Float(bin.Events) / Float(bin.Rows), Lower: Float(lower), Upper: Float(upper)}
}

func newThresholdScores(cutoff classify.Cutoff) ThresholdScores {
	confusion := cutoff.Confusion()
	return ThresholdScores{
		Cutoff:            cutoff,
		Recall:            Float(confusion.Recall()[0]),
		FalsePositiveRate: Float(cutoff.FalsePositives) / Float(cutoff.FalsePositives+cutoff.TrueNegatives),
		Precision:         Float(confusion.Precision()[0]),
		BalancedAccuracy:  Float(confusion.BalancedAccuracy()),
	}
}
