package results

import (
	"testing"

	"basislab/experiments/classify"
	"basislab/experiments/views"
)

func TestAThresholdIsDescribedInPlainWords(t *testing.T) {
	for want, at := range map[string]views.ThresholdScores{
		"At 0.04 the model catches 3 of the 4 rows of class “1” (recall 75%), with 9 false alarms. " +
			"Where it predicts that class, it is right 25% of the time (precision). Balanced accuracy is 82.5%.": {
			Cutoff: classify.Cutoff{Threshold: 0.04, TruePositives: 3, FalseNegatives: 1, FalsePositives: 9, TrueNegatives: 81},
			Recall: 0.75, Precision: 0.25, BalancedAccuracy: 0.825,
		},
		"At 0.5 the model catches none of the 4 rows of class “1”, since it never predicts that class. " +
			"Balanced accuracy is 50%.": {
			Cutoff:           classify.Cutoff{Threshold: 0.5, FalseNegatives: 4, TrueNegatives: 90},
			BalancedAccuracy: 0.5,
		},
	} {
		got := describeThreshold("1", at)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARecallsIntervalIsRoundedOutwards(t *testing.T) {
	got := recallRangeText(views.ClassScores{Rows: 580, RecallRange: [2]views.Float{0.9954, 1}})
	if got != "99–100%" {
		t.Errorf("got %s", got)
	}
}
