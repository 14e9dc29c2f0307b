package preprocess

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"pgregory.net/rapid"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/table"
)

func TestImpute(t *testing.T) {
	train := makeDataset([]float64{1, 2, 90, missingValue}, []float64{2, 0, 2, 1}, []float64{missingValue, missingValue, missingValue, missingValue})
	test := makeDataset([]float64{missingValue, 5}, []float64{missingValue, 0}, []float64{missingValue, 3})
	setLevels(train, 1, "x", "y", "z")
	setLevels(test, 1, "x", "y", "z")
	out, notices := fitAndTransform(t, Impute, estimator.Settings{"indicators": "true"}, train, test)
	assertColumns(t, out, "a [2 5]; b [2 0]; c [0 3]; a is missing [1 0]; c is missing [1 0]")
	if !strings.Contains(notices, "no value for c") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestDropIncomplete(t *testing.T) {
	d := makeDataset([]float64{1, missingValue, 3}, []float64{4, 5, 6})
	out, _ := fitAndTransform(t, DropIncomplete, nil, d, d)
	assertColumns(t, out, "b [4 5 6]")

	rows := estimator.Settings{"what": "rows"}
	assertColumns(t, fitAndResample(t, DropIncomplete, rows, d), "a [1 3]; b [4 6]")
	out, _ = fitAndTransform(t, DropIncomplete, rows, d, d)
	assertColumns(t, out, "a [1 NaN 3]; b [4 5 6]")

	for _, what := range []string{"rows", "columns"} {
		if _, err := testkit.TryFit(t.Context(), DropIncomplete, makeDataset([]float64{missingValue}), estimator.Settings{"what": what}); err == nil || !strings.Contains(err.Error(), "use impute") {
			t.Errorf("dropping all %s gives the error %v", what, err)
		}
	}
}

func TestOneHot(t *testing.T) {
	d := makeDataset([]float64{0, 2, missingValue}, []float64{1, 0, 1}, []float64{7, 8, 9})
	setLevels(d, 0, "x", "y", "z")
	setLevels(d, 1, "no", "yes")
	out, _ := fitAndTransform(t, OneHot, nil, d, d)
	assertColumns(t, out, "a=x [1 0 0]; a=y [0 0 0]; a=z [0 1 0]; b=yes [1 0 1]; c [7 8 9]")

	setLevels(d, 0, make([]string, 5000)...)
	out, _ = fitAndTransform(t, OneHot, nil, d, d)
	if out.Shape().CellCount != 8 || out.Columns[2].At(1) != 1 {
		t.Errorf("5,000 levels give the shape %v", out.Shape())
	}
}

func TestDenseRejectsOversizedTable(t *testing.T) {
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: 20_000, Columns: slices.Repeat([]table.Column{{Kind: table.Numeric, Sparse: true}}, 50_000)}}
	if _, err := MakeDense(d.Features); err == nil || !strings.Contains(err.Error(), "select or reduce") {
		t.Errorf("the error is %v", err)
	}
}

func TestAdapters(t *testing.T) {
	for _, c := range []struct {
		present, accepts dataset.InputTags
		expected         string
	}{
		{dataset.AnyInput, 0, "[bag-of-words impute one-hot dense]"},
		{dataset.AnyInput, dataset.AnyInput, "[]"},
		{dataset.Text, dataset.Sparse, "[bag-of-words]"},
		{dataset.Text | dataset.MissingValues, dataset.MissingValues, "[bag-of-words dense]"},
		{0, 0, "[]"},
	} {
		var ids []string
		for _, step := range Adapters.ListAdapters(c.present, c.accepts) {
			ids = append(ids, step.Method.ID)
		}
		if fmt.Sprint(ids) != c.expected {
			t.Errorf("%04b into %04b takes %v, expected %s", c.present, c.accepts, ids, c.expected)
		}
	}
}

func makeTextDataset(cells ...string) *dataset.Dataset {
	return &dataset.Dataset{Features: &dataset.Features{RowCount: len(cells), Columns: []table.Column{{Name: "note", Kind: table.Text, Text: cells}}}}
}

func TestBagOfWords(t *testing.T) {
	train := makeTextDataset("The dog's WALKING; dogs walked!", "", "It’s a 'café', walks… 東京 24")
	for _, c := range []struct {
		settings estimator.Settings
		test     *dataset.Dataset
		expected string
	}{
		{nil, train, "24 [0 0 1]; café [0 0 1]; dog [2 0 0]; walk [2 0 1]; 京 [0 0 1]; 東 [0 0 1]"},
		{estimator.Settings{"min-rows": "2"}, makeTextDataset("unseen walk, Walk"), "walk [2]"},
		{estimator.Settings{"min-rows": "2", "weighting": "binary"}, train, "walk [1 0 1]"},
		// The inverse document frequencies are 1 + ln 2 and 1 + ln 4/3, as in scikit-learn.
		{estimator.Settings{"weighting": "tf-idf"}, makeTextDataset("dog walk"), "24 [0]; café [0]; dog [0.796]; walk [0.6053]; 京 [0]; 東 [0]"},
	} {
		out, _ := fitAndTransform(t, BagOfWords, c.settings, train, c.test)
		assertColumns(t, out, c.expected)
	}
	plain := makeTextDataset("The dogs")
	out, _ := fitAndTransform(t, BagOfWords, estimator.Settings{"stem": "false", "stop-words": "false"}, plain, plain)
	assertColumns(t, out, "dogs [1]; the [1]")
}

func TestSkippingTheStemmerChangesNoWord(t *testing.T) {
	stemmer := snowballstem.NewEnv("")
	rapid.Check(t, func(r *rapid.T) {
		spellings := rapid.SliceOfN(rapid.StringMatching(`[a-z0-9é]{1,9}(ing|ed|ational|ize|s|ly|er|ic|ism|ent|ion|i|'s|)`), 1, 300).Draw(r, "spellings")
		c, err := TokenizerOptions{Stem: true}.tokenizeTexts(t.Context(), spellings)
		if err != nil || !slices.IsSorted(c.words) || len(slices.Compact(slices.Clone(c.words))) < len(c.words) {
			r.Fatalf("the words are %q (%v)", c.words, err)
		}
		for i, token := range spellings {
			stemmer.SetCurrent(token)
			if english.Stem(stemmer); c.words[c.tokens[i]] != stemmer.Current() {
				r.Fatalf("%q became %q, expected %q", token, c.words[c.tokens[i]], stemmer.Current())
			}
		}
	})
}

func TestAWordDoesNotTakeAColumnsName(t *testing.T) {
	d := makeTextDataset("low price")
	d.Columns = append(d.Columns, dataset.NewNumericColumn("price", []float64{9}))
	out, _ := fitAndTransform(t, BagOfWords, nil, d, d)
	assertColumns(t, out, "low [1]; note: price [1]; price [9]")
}

func TestTextWithoutWordsIsRefused(t *testing.T) {
	s, _ := BagOfWords.Params.CompleteSettings(nil)
	if _, err := testkit.TryFit(t.Context(), BagOfWords, makeTextDataset("the", "?!"), s); err == nil || !strings.Contains(err.Error(), "no words") {
		t.Errorf("the error is %v", err)
	}
}

func fitAndResample(t *testing.T, m *estimator.Method, s estimator.Settings, d *dataset.Dataset) *dataset.Dataset {
	t.Helper()
	out, err := testkit.FitMethod[estimator.Resampler](t, m, d, s).Resample(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return out
}
