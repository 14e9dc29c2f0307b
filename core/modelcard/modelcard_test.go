package modelcard_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/inference"
	"pare/core/internal/linearmodel"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/modelcard"
)

// loadBinaryData returns the reference table with two classes, and an equation with all of its terms.
func loadBinaryData(t *testing.T) (*dataset.Dataset, *modelcard.Equation) {
	d, equation := reference.LoadEvidenceData(t), new(modelcard.Equation)
	d.Labels, d.Classes = reference.Load[struct{ Labels []int }](t, "evidence", "two classes").Labels, []string{"no", "yes"}
	for j := range d.Columns {
		equation.Columns = append(equation.Columns, modelcard.ColumnTerms{ColumnIndex: j, Terms: []modelcard.Term{{Level: -1}}})
	}
	equation.Columns[4].Terms = []modelcard.Term{{Level: 1}, {Level: 2}}
	return d, equation
}

func listLimits(interval inference.Interval) []float64 {
	return []float64{interval.Mean, interval.Low, interval.High}
}

func TestOddsRatiosMatchStatsmodels(t *testing.T) {
	d, equation := loadBinaryData(t)
	for key, groups := range map[string][]int{"odds ratios": nil, "clustered odds ratios": reference.Load[struct{ Groups []int }](t, "evidence", "data").Groups} {
		d.Groups = groups
		actual, err := modelcard.FitOddsRatios(t.Context(), equation, d, 1)
		if err != nil {
			t.Fatal(err)
		}
		expected := reference.Load[struct{ Ratios, Low, High, P []float64 }](t, "evidence", key)
		for k, ratio := range expected.Ratios {
			a := actual.Ratios[k]
			testkit.AssertNear(t, key+" over the reference", []float64{a.Mean / ratio, a.Low / expected.Low[k], a.High / expected.High[k], a.P / expected.P[k]}, []float64{1, 1, 1, 1}, 1e-7)
		}
	}
}

func TestOddsRatiosAreRefusedWithoutAFiniteEstimate(t *testing.T) {
	for name, c := range map[string]struct {
		modifyRow func(d *dataset.Dataset, i int)
		expected  error
	}{
		"complete separation": {func(d *dataset.Dataset, i int) { d.Columns[0].Values[i] += 100 * float64(d.Labels[i]) }, linearmodel.ErrSeparated},
		"level without cases": {func(d *dataset.Dataset, i int) { d.Labels[i] *= 1 - int(d.Columns[4].Values[i])/2 }, linearmodel.ErrSeparated},
		"copied column":       {func(d *dataset.Dataset, i int) { d.Columns[1].Values[i] = 2 * d.Columns[0].Values[i] }, linearmodel.ErrCollinear},
	} {
		d, equation := loadBinaryData(t)
		for i := range d.RowCount {
			c.modifyRow(d, i)
		}
		if _, err := modelcard.FitOddsRatios(t.Context(), equation, d, 1); !errors.Is(err, c.expected) {
			t.Errorf("%s: error %v, expected %v", name, err, c.expected)
		}
	}
}

func TestAUCAndProportionIntervalsMatchReferences(t *testing.T) {
	d, _ := loadBinaryData(t)
	var scores []float64
	for _, value := range d.Columns[0].Values {
		scores = append(scores, 0, math.RoundToEven(value))
	}
	sample := modelcard.NewSample(d)
	testkit.AssertNear(t, "AUC", listLimits(sample.EstimateAUC(estimator.NewDecisionScores(scores, 2), []int{1})), reference.Load[[]float64](t, "evidence", "auc of rounded column 0"), 1e-8)
	proportion := sample.EstimateProportion(func(int) bool { return true }, func(i int) bool { return i < 7 })
	testkit.AssertNear(t, "proportion", listLimits(proportion), reference.Load[[]float64](t, "evidence", "wilson 7 of 60"), 1e-8)
	for i, label := range d.Labels {
		scores[2*i+1] = float64(label)
	}
	if perfect := sample.EstimateAUC(estimator.NewDecisionScores(scores, 2), []int{1}); perfect.Mean != 1 || !(perfect.Low < 0.9) {
		t.Errorf("a perfect ranking of 24 cases gives %+v, expected 1 with a lower limit below 0.9", perfect)
	}
}

// Each of 80 subjects has three identical rows, so intervals that count rows would be too narrow by √3.
func TestIntervalsCoverTheTruthOnRepeatedRows(t *testing.T) {
	const trialCount, rowCount = 500, 240
	rng, missRates := rand.New(rand.NewPCG(1, 1)), map[string]float64{}
	for range trialCount {
		d := &dataset.Dataset{Features: dataset.NewFeatures(rowCount, nil)}
		var predicted, scores []float64
		for subject := range rowCount / 3 {
			signal, noise := rng.NormFloat64(), rng.NormFloat64()
			for range 3 {
				d.Groups, d.Labels, d.Values = append(d.Groups, subject), append(d.Labels, subject%2), append(d.Values, signal+noise)
				predicted, scores = append(predicted, signal), append(scores, 0, signal+float64(subject%2))
			}
		}
		sample := modelcard.NewSample(d)
		countMiss := func(name string, interval inference.Interval, truth float64) {
			if !(interval.Low < truth && truth < interval.High) {
				missRates[name] += 1.0 / trialCount
			}
		}
		rSquared, rmse, mae := sample.EstimateErrors(predicted)
		countMiss("R²", rSquared, 0.5)
		countMiss("RMSE", rmse, 1)
		countMiss("MAE", mae, math.Sqrt(2/math.Pi))
		countMiss("AUC", sample.EstimateAUC(estimator.NewDecisionScores(scores, 2), []int{1}), math.Erfc(-0.5)/2)
		countMiss("proportion", sample.EstimateProportion(func(int) bool { return true }, func(i int) bool { return predicted[i] > 0 }), 0.5)
	}
	t.Log(missRates)
	for _, name := range []string{"R²", "RMSE", "MAE", "AUC", "proportion"} {
		if math.Abs(missRates[name]-0.05) > 0.034 { // 3.5 standard errors
			t.Errorf("the 95 %% interval of %s misses the true value in %.3f of the trials", name, missRates[name])
		}
	}
}

func TestOperatingPointCountsRows(t *testing.T) {
	sample := modelcard.Sample{Target: dataset.Target{Labels: []int{1, 1, 1, 0, 0, 0, 0, 0}}}
	p := sample.ComputeOperatingPoint([]float64{0.9, 0.5, 0.1, 0.7, 0.3, 0.2, 0.1, 0.1}, 1, 0.2)
	testkit.AssertNear(t, "sensitivity, specificity, PPV, NPV and net benefit",
		[]float64{p.Sensitivity, p.Specificity, p.PPV, p.NPV, p.NetBenefit}, []float64{2.0 / 3, 3.0 / 5, 2.0 / 4, 3.0 / 4, (2 - 2*0.25) / 8}, 1e-12)
}
