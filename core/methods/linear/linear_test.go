package linear

import (
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/kernel"
	"pare/core/methods/preprocess"
)

// generateRegression returns 5 columns in different units, with the target 7 + 0.02 × x2 − 300 × x4 plus a little noise.
func generateRegression(rowCount int) *dataset.Dataset {
	rows, values := testkit.GenerateNoise(1, rowCount, 6), make([]float64, rowCount)
	for i, row := range rows {
		row[1], row[3] = 5000+100*row[1], row[3]/100
		rows[i], values[i] = row[:5], 7+0.02*row[1]-300*row[3]+1e-6*row[5]
	}
	d := dataset.FromRows(rows)
	d.Values = values
	return d
}

type explainedModel interface {
	estimator.Model
	estimator.Explainer
	estimator.ImportanceModel
}

func TestCoefficientsAreInColumnUnits(t *testing.T) {
	d := generateRegression(80)
	for method, settings := range map[*estimator.Method]estimator.Settings{Ridge: nil, Lasso: {"penalty": "1e-6"}, PLS: {"components": "5"}} {
		model := testkit.FitMethod[explainedModel](t, method, d, settings)
		tables := model.Explain().Tables
		table := tables[len(tables)-1]
		names, coefficients := table.Column("column").Text, table.Column("coefficient").Numbers
		if last := len(names) - 1; !slices.Equal([]string{names[0], names[1], names[last]}, []string{"x4", "x2", "(intercept)"}) {
			t.Errorf("%s lists %v", method.ID, names)
		}
		testkit.AssertNear(t, method.ID, []float64{coefficients[0] / -300, coefficients[1] / 0.02, coefficients[len(names)-1] / 7}, []float64{1, 1, 1}, 1e-3)
		importances := model.FeatureImportances()
		if rest := importances[0] + importances[2] + importances[4]; !(importances[3] > importances[1] && importances[1] > 1e6*rest) {
			t.Errorf("%s has the importances %v", method.ID, importances)
		}
	}
}

func TestClassifiersHandleAbsentClassesAndRankInformativeColumnsFirst(t *testing.T) {
	for _, classCount := range []int{2, 3} {
		d := estimatortest.MakeBlobs(1, 150, 8, classCount, 5)
		d.Classes = append([]string{"absent"}, d.Classes...)
		for i := range d.Labels {
			d.Labels[i]++
		}
		for _, method := range []*estimator.Method{Logistic, Ridge, Lasso, PLS, LDA} {
			model := testkit.FitMethod[explainedModel](t, method, d, nil)
			prediction, err := model.(estimator.Predictor).Predict(t.Context(), d.Features)
			if err != nil {
				t.Fatal(err)
			}
			labels := make([]int, d.RowCount)
			for i := range labels {
				labels[i] = prediction.DecideLabel(i)
			}
			if accuracy := estimatortest.ComputeAgreement(labels, d.Labels); accuracy < 0.97 {
				t.Errorf("%s, %d classes: accuracy = %v", method.ID, classCount, accuracy)
			}
			if importances := model.FeatureImportances(); slices.Min(importances[:classCount]) <= slices.Max(importances[classCount:]) {
				t.Errorf("%s, %d classes: importances = %v", method.ID, classCount, importances)
			}
			tables := model.Explain().Tables
			if classes := tables[len(tables)-1].Column("class").Text; slices.Contains(classes, "absent") || classes[len(classes)-1] != d.Classes[classCount] {
				t.Errorf("%s, %d classes: the coefficients are of %v", method.ID, classCount, classes)
			}
		}
	}
}

func TestSelectorsKeepACategoricalColumnWhole(t *testing.T) {
	source := generateRegression(120)
	levels := make([]float64, source.RowCount)
	for i := range levels {
		levels[i] = float64(i % 4)
		source.Values[i] += []float64{0, 0, 0, 50}[i%4]
	}
	columns := append(slices.Clone(source.Columns), estimatortest.MakeCategoricalColumn("site", []string{"a", "b", "c", "d"}, levels...))
	source = source.WithFeatures(dataset.NewFeatures(source.RowCount, columns))
	encoded, err := testkit.FitMethod[estimator.Transformer](t, preprocess.OneHot, source, nil).Transform(t.Context(), source.Features)
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range []*estimator.Method{Forward, LassoSelector} {
		model := testkit.FitMethod[estimator.Path](t, method, source.WithFeatures(encoded), estimator.Settings{"keep": "3"})
		for keep, expected := range map[int][]int{1: {5, 6, 7, 8}, 3: {5, 6, 7, 8, 3, 1}} {
			if actual := model.ModelAt(keep).(estimator.Selector).KeptColumns(); !slices.Equal(actual, expected) {
				t.Errorf("%s at keep=%d keeps %v, expected %v", method.ID, keep, actual, expected)
			}
		}
	}
}

func TestSelectorsReportWhenFewerColumnsAreKept(t *testing.T) {
	d := dataset.FromRows([][]float64{{1, 5, 2}, {2, 5, 4}, {4, 5, 8}, {3, 5, 6}, {7, 5, 14}})
	d.Values = []float64{1, 3, 4, 3, 8}
	for _, method := range []*estimator.Method{Forward, LassoSelector} {
		model := testkit.FitMethod[estimator.Selector](t, method, d, estimator.Settings{"keep": "3"})
		if !slices.Equal(model.KeptColumns(), []int{0}) || !strings.Contains(strings.Join(model.Notices(), ""), "1 column, not the 3") {
			t.Errorf("%s keeps %v, with the notices %q", method.ID, model.KeptColumns(), model.Notices())
		}
	}
}

func TestPLSFindsTheNumberOfLatentFactors(t *testing.T) {
	const rowCount, columnCount, factorCount = 100, 60, 3
	rows, factors := testkit.GenerateNoise(1, rowCount, columnCount), testkit.GenerateNoise(2, rowCount, factorCount+1)
	loadings, values := testkit.GenerateNoise(3, factorCount, columnCount), make([]float64, rowCount)
	for i, row := range rows {
		kernel.ScaleVector(0.01, row)
		for k, scale := range []float64{10, 3, 1} {
			kernel.Axpy(scale*factors[i][k], loadings[k], row)
		}
		values[i] = kernel.SumVector(factors[i][:factorCount]) + 0.3*factors[i][factorCount]
	}
	d := dataset.FromRows(rows)
	d.Values = values
	if count := testkit.FitMethod[*plsPredictor](t, PLS, d, nil).Components.ComponentCount(); count != factorCount {
		t.Errorf("%d components, expected %d", count, factorCount)
	}
}
