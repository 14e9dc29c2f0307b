package registry

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

func implementsModel[T any](model estimator.Model) bool {
	_, ok := model.(T)
	return ok
}

func isOfKind(model estimator.Model, kind estimator.Kind) bool {
	return map[estimator.Kind]bool{
		estimator.TransformerKind: implementsModel[estimator.Transformer](model), estimator.SelectorKind: implementsModel[estimator.Selector](model),
		estimator.ResamplerKind: implementsModel[estimator.Resampler](model), estimator.ClustererKind: implementsModel[estimator.Partition](model),
		estimator.PredictorKind: implementsModel[estimator.Predictor](model),
	}[kind]
}

// requireValue fails the test on an error: must(f())(t).
func requireValue[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// applyModel applies a model to rows without their outcome, checks its contract, and
// returns the numbers that it gave for each row.
func applyModel(t *testing.T, model estimator.Model, d *dataset.Dataset) [][]float64 {
	t.Helper()
	d = d.CloneUncached() // as new rows, which a model cannot recognise as its training rows
	switch model := model.(type) {
	case estimator.Transformer:
		out := requireValue(model.Transform(t.Context(), d.Features))(t)
		if out.RowCount != d.RowCount {
			t.Fatalf("%d rows became %d", d.RowCount, out.RowCount)
		}
		checkSelection(t, model, d, d.WithFeatures(out))
		return checkCells(t, d.WithFeatures(out), d.InputTags())
	case estimator.Predictor:
		return checkPrediction(t, requireValue(model.Predict(t.Context(), d.Features))(t), d)
	case estimator.Partition:
		rows := make([][]float64, d.RowCount)
		if fuzzy, ok := model.(estimator.Fuzzy); ok {
			rows = checkProbabilities(t, requireValue(fuzzy.ComputeMemberships(t.Context(), d.Features))(t), d.RowCount, model.ClusterCount())
		}
		for i, label := range requireValue(model.AssignClusters(t.Context(), d.Features))(t) {
			if label < 0 || label >= model.ClusterCount() {
				t.Fatalf("row %d is in cluster %d of %d", i, label, model.ClusterCount())
			}
			rows[i] = append(rows[i], float64(label))
		}
		return rows
	}
	return make([][]float64, d.RowCount)
}

// checkResampling checks the contract of a resampler on its training rows, and returns what it made.
func checkResampling(t *testing.T, model estimator.Model, d *dataset.Dataset) [][]float64 {
	t.Helper()
	resampler, ok := model.(estimator.Resampler)
	if !ok {
		return nil
	}
	out := requireValue(resampler.Resample(t.Context(), d))(t)
	if len(out.Labels)+len(out.Values) != out.RowCount || len(out.SourceRowIndex) != out.RowCount || d.Groups != nil && len(out.Groups) != out.RowCount {
		t.Fatal("the classes, origins or groups do not match the resampled rows")
	}
	rows := checkCells(t, out, d.InputTags())
	for i := range rows {
		if !(out.RowWeight(i) > 0) || math.IsInf(out.RowWeight(i), 0) {
			t.Fatalf("row %d weighs %v", i, out.RowWeight(i))
		}
		if rows[i] = append(rows[i], out.RowWeight(i)); out.Labels != nil {
			rows[i] = append(rows[i], float64(out.Labels[i]))
		}
	}
	return rows
}

func checkProbabilities(t *testing.T, probabilities []float64, rows, width int) [][]float64 {
	t.Helper()
	if len(probabilities) != rows*width {
		t.Fatalf("%d values for %d rows of %d", len(probabilities), rows, width)
	}
	byRow := slices.Collect(slices.Chunk(probabilities, width))
	for i, row := range byRow {
		total := 0.0
		for _, probability := range row {
			total += probability
		}
		if !(math.Abs(total-1) < 1e-6) || slices.Min(row) < 0 {
			t.Fatalf("row %d has %v, which do not sum to 1", i, row)
		}
	}
	return byRow
}

// checkCells returns the rows of valid data, which has missing values only if its source had.
func checkCells(t *testing.T, d *dataset.Dataset, source dataset.InputTags) [][]float64 {
	t.Helper()
	if names := slices.Sorted(slices.Values(d.ColumnNames())); len(names) == 0 || len(slices.Compact(names)) < len(d.Columns) {
		t.Fatalf("the columns are none, or share names: %q", d.ColumnNames())
	}
	rows := make([][]float64, d.RowCount)
	for _, c := range d.Columns {
		if c.Kind == table.Text {
			continue
		}
		if c.Role != table.Feature || !slices.IsSorted(c.Index) || len(c.DenseValues(d.RowCount)) != d.RowCount {
			t.Fatalf("%s is not a feature with a value for each row", c.Name)
		}
		for i, v := range c.DenseValues(d.RowCount) {
			isMissing := math.IsNaN(v)
			badLevel := c.Kind == table.Categorical && !isMissing && (v != math.Trunc(v) || v < 0 || int(v) >= len(c.Levels))
			if math.IsInf(v, 0) || isMissing && source&dataset.MissingValues == 0 || badLevel {
				t.Fatalf("%s has %v in row %d", c.Name, v, i)
			}
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

func checkSelection(t *testing.T, model estimator.Model, in, out *dataset.Dataset) {
	t.Helper()
	selector, ok := model.(estimator.Selector)
	if !ok {
		return
	}
	if formatDataset(out) != formatDataset(in.SelectColumns(selector.KeptColumns())) {
		t.Fatalf("the output is not columns %v, unchanged", selector.KeptColumns())
	}
	ranking, ok := model.(estimator.Ranking)
	if !ok {
		return
	}
	scores := ranking.Scores()
	if len(scores) != len(in.Columns) || slices.ContainsFunc(scores, math.IsNaN) {
		t.Fatalf("%d columns have the scores %v", len(in.Columns), scores)
	}
	if first, best := scores[ranking.KeptColumns()[0]], slices.Max(scores); first < best-1e-9*math.Abs(best) {
		t.Fatalf("the first column kept scores %v, and the best %v", first, best)
	}
}

// checkExplanation checks what a model tells the user.
func checkExplanation(t *testing.T, model estimator.Model) {
	t.Helper()
	for _, notice := range model.Notices() {
		if !sentencePattern.MatchString(notice) {
			t.Errorf("the notice %q is not a whole sentence", notice)
		}
	}
	explainer, ok := model.(estimator.Explainer)
	if !ok {
		return
	}
	e := explainer.Explain()
	requireValue(json.Marshal(e))(t)
	for _, chart := range e.Charts {
		index := slices.IndexFunc(e.Tables, func(tab *result.Table) bool { return tab.Name == chart.Table })
		if index < 0 {
			t.Fatalf("the chart %q has no table", chart.Title)
		}
		for _, name := range []string{chart.X, chart.Y, chart.Z, chart.Low, chart.High, chart.Series, chart.Label, chart.Facet, chart.Pick} {
			if name != "" && e.Tables[index].Column(name) == nil {
				t.Errorf("the chart %q has no column %q", chart.Title, name)
			}
		}
	}
}

// checkPrediction checks that a prediction suits the target of d, and returns its rows.
func checkPrediction(t *testing.T, p estimator.Prediction, d *dataset.Dataset) [][]float64 {
	t.Helper()
	if (p.Kind == estimator.NumericValues) != (d.Values != nil) || p.Width != max(1, len(d.Classes)) {
		t.Fatalf("the prediction has kind %d and width %d, for %d classes", p.Kind, p.Width, len(d.Classes))
	}
	if p.Kind == estimator.Probabilities {
		return checkProbabilities(t, p.Values, d.RowCount, p.Width)
	}
	if len(p.Values) != d.RowCount*p.Width || slices.ContainsFunc(p.Values, math.IsNaN) {
		t.Fatalf("%d rows have the predictions %v", d.RowCount, p.Values)
	}
	return slices.Collect(slices.Chunk(p.Values, p.Width))
}
