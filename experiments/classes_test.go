package experiments

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"basislab/experiments/classify"
	"basislab/internal/testenv"
	"basislab/models/dense"
)

// The probabilities are ratios of small integers, so many are tied.
const scikitLearnScores = `
import json
import numpy as np
from sklearn import metrics

rng = np.random.default_rng(0)
cases = []
for shares in [0.97, 0.03], [0.3, 0.7], [0.5, 0.3, 0.15, 0.05]:
    y = rng.choice(len(shares), 500, p=shares)
    p = rng.integers(1, 6, (500, len(shares))) + 2 * np.eye(len(shares))[y]
    p /= p.sum(axis=1, keepdims=True)
    predicted = p.argmax(axis=1)
    cases.append({"Probabilities": p.T.tolist(), "Y": y.tolist(), "Want": {
        "commonest_share": np.bincount(y).max() / len(y),
        "recall": metrics.recall_score(y, predicted, average=None).tolist(),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
        "auc": metrics.roc_auc_score(y, p[:, 1] if len(shares) == 2 else p, multi_class="ovr"),
    }})
print(json.dumps(cases))
`

func TestClassScoresAreScikitLearns(t *testing.T) {
	var cases []struct {
		Probabilities [][]float64
		Y             []float64
		Want          Scores
	}
	printed := testenv.Python(t, t.TempDir(), scikitLearnScores, "sklearn")
	if err := json.Unmarshal([]byte(printed), &cases); err != nil || len(cases) == 0 {
		t.Fatal(err, printed)
	}
	for _, c := range cases {
		got := classTarget{classes: len(c.Probabilities)}.scores(dense.FromRows(c.Probabilities...), c.Y)
		wantFigure(t, "the commonest share", got.Commonest, float64(*c.Want.Commonest))
		wantFigure(t, "the balanced accuracy", got.BalancedAccuracy, float64(*c.Want.BalancedAccuracy))
		wantFigure(t, "the AUC", got.AUC, float64(*c.Want.AUC))
		for class, recall := range c.Want.Recall {
			wantFigure(t, "a recall", &got.Recall[class], float64(recall))
		}
	}
}

func TestRowsOfOneClassHaveOneRecallAndNoAUC(t *testing.T) {
	probabilities := dense.FromRows([]float64{0.9, 0.4}, []float64{0.1, 0.6})
	s := classTarget{classes: 2}.scores(probabilities, []float64{0, 0})
	text, err := json.Marshal(s)
	if err != nil || !strings.HasSuffix(string(text), `"commonest_share":1,"recall":[0.5,null],"balanced_accuracy":0.5}`) {
		t.Errorf("the scores are %s, %v", text, err)
	}
}

func TestAStoredConfusionMatrixGivesAllButTheAUC(t *testing.T) {
	stored := &Scores{Rows: 10, Accuracy: new(Float(0.7)), Confusion: [][]int{{6, 2}, {1, 1}}}
	s := stored.WithClassScores()
	wantFigure(t, "the commonest share", s.Commonest, 0.8)
	wantFigure(t, "the balanced accuracy", s.BalancedAccuracy, 0.625)
	if !reflect.DeepEqual(s.Recall, []Float{0.75, 0.5}) || s.AUC != nil || stored.Recall != nil {
		t.Errorf("%+v became %+v", stored, s)
	}
	number := &Scores{RMSE: new(Float(math.Pi))}
	if number.WithClassScores() != number {
		t.Error("a regression's scores changed")
	}
}

func TestTheReportIsOfTheEventWhicheverComesFirst(t *testing.T) {
	rare := []float64{0.9, 0.3, 0.2, 0.1, 0.1, 0.1, 0.1, 0.1, 0.05, 0.05}
	common := []float64{0.1, 0.7, 0.8, 0.9, 0.9, 0.9, 0.9, 0.9, 0.95, 0.95}
	first := judgeClasses(dense.FromRows(rare, common), []float64{0, 1, 0, 1, 1, 1, 1, 1, 1, 1}, 0)
	second := judgeClasses(dense.FromRows(common, rare), []float64{1, 0, 1, 0, 0, 0, 0, 0, 0, 0}, 1)
	if !reflect.DeepEqual(first, second) {
		t.Errorf("the reports are %+v and %+v", first, second)
	}
	want := classify.Cutoff{Threshold: 0.2, TruePositives: 2, FalsePositives: 1, TrueNegatives: 7}
	if !slices.Contains(first.Cutoffs, want) || len(first.Calibration) != 1 || first.Calibration[0].Events != 2 {
		t.Errorf("the report is %+v", first)
	}
	wantFigure(t, "the mean probability", new(Float(first.Calibration[0].Predicted)), 0.2)
}

func TestMoreClassesAreCalibratedByTheLikeliest(t *testing.T) {
	constant := func(p float64) []float64 { return slices.Repeat([]float64{p}, 10) }
	probabilities := dense.FromRows(constant(0.25), constant(0.25), constant(0.5))
	got := judgeClasses(probabilities, []float64{0, 0, 0, 0, 1, 1, 1, 2, 2, 2}, -1)
	want := &ClassReport{Calibration: []classify.Bin{{Rows: 10, Events: 3, Predicted: 0.5}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the report is %+v", got)
	}
}
