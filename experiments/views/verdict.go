package views

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/table"
)

// Verdict says in one sentence how good a model is, beside the linear one.
func Verdict(target models.Variable, s experiments.Summary) string {
	scores, linear, rows := s.Metrics.Headline(), s.Metrics.Linear, "held-out row"
	if s.Metrics.Test == nil {
		rows = "training row"
	}
	network, rows := "A network of "+DescribeUnits(s.Kinds), table.Count(scores.Rows, rows)
	if linear == nil {
		network = "The linear model"
	}
	var verdict, yardstick string
	if scores.Accuracy != nil {
		verdict = fmt.Sprintf("%s gets %s right for %s of %s", network, target.Name, Percent(*scores.Accuracy), rows)
		if linear != nil {
			yardstick = "; a linear model gets " + Percent(*linear.Accuracy)
		}
	} else {
		verdict = fmt.Sprintf("%s predicts %s with a typical error of %s on %s", network, target.Name, amount(target, *scores.RMSE), rows)
		if linear != nil {
			yardstick = "; a linear model’s is " + amount(target, *linear.RMSE)
		}
	}
	return verdict + yardstick + "."
}

func amount(of models.Variable, v Float) string {
	return strings.TrimSpace(Number(v, 3) + " " + of.Unit)
}

// DescribeUnits writes "3 sigmoids and 1 Gaussian".
func DescribeUnits(kinds map[string]int) string {
	var parts []string
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(kinds))) {
		parts = append(parts, table.Count(kinds[kind], KindLabel(kind)))
	}
	return strings.Join(parts, " and ")
}

// KindLabel is a kind's name as prose writes it.
func KindLabel(kind string) string {
	return strings.NewReplacer("gaussian", "Gaussian", "linear", "linear unit").Replace(kind)
}

// Number rounds to significant digits, with an exponent only for the very large or small.
func Number[F ~float64](value F, digits int) string {
	v := float64(value)
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return "–"
	}
	text := strconv.FormatFloat(v, 'g', digits, 64)
	if size := math.Abs(v); size >= 1 && size < 1e10 {
		rounded, _ := strconv.ParseFloat(text, 64)
		text = strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return text
}

// Percent writes a share to a tenth of a percent.
func Percent[F ~float64](share F) string {
	if math.IsNaN(float64(share)) {
		return "–"
	}
	return strings.TrimSuffix(strconv.FormatFloat(100*float64(share), 'f', 1, 64), ".0") + "%"
}
