package supervised_test

import (
	"slices"
	"strings"
	"testing"

	"pare/core/result"
	"pare/core/run/runtest"
)

func runSizeGrid(t *testing.T, settings ...string) *result.Result {
	t.Helper()
	return runComparisonOn(t, runtest.MakePlantedCSV(200), append(settings, "pipeline=none", "pipeline=anova:keep=1", "pipeline=anova:keep=3", "pipeline=anova:keep=8",
		"model=logistic", "model=naive-bayes", "folds=5", "repeats=1")...)
}

func TestAChosenSizeIsLabelledCorrectedAndExported(t *testing.T) {
	recommended, chosen := runSizeGrid(t), runSizeGrid(t, "size=1")
	if answer := chosen.Answer; answer.Size != 1 || answer.RecommendedSize != recommended.Answer.Size || answer.RecommendedSize == 1 || len(answer.ColumnNames) != 1 {
		t.Fatalf("the answer is %+v", answer)
	}
	runtest.AssertContains(t, chosen.Verdict[:1], "You chose 1 of your 12 columns")
	runtest.AssertContains(t, []string{chosen.Methods}, "after seeing the score at each size")
	if preview := recommended.Answer.FindSizeOption(1).ScoreLines; !slices.Equal(preview, chosen.Verdict[1:result.AnswerLineCount]) {
		t.Errorf("the precomputed lines are %q, and the verdict is %q", preview, chosen.Verdict)
	}
	getNumber := func(table, column string) float64 { return chosen.Table(table).Column(column).Numbers[0] }
	if getNumber("recommendation", "corrected") >= getNumber("size_curve", "mean") || getNumber("recommendation", "low") >= getNumber("size_curve", "low") {
		t.Errorf("the corrected score and its lower limit are not below the curve's: %q", chosen.Verdict)
	}
	for _, export := range chosen.Exports {
		if export.Columns == nil && !strings.Contains(export.Pipeline, "keep=1") {
			t.Errorf("the export %s has the pipeline %s", export.Name, export.Pipeline)
		}
	}
	// The report shows the first model of this table.
	if actual, expected := chosen.Table("by_size").Column("model").Text[0], chosen.Table("alternatives").Column("model").Text[0]; actual != expected {
		t.Errorf("the chart by size opens on %s, expected the chosen model %s", actual, expected)
	}
}

func TestAChosenSizeRespectsTheLimit(t *testing.T) {
	res := runSizeGrid(t, "size=8", "most=3")
	if res.Answer.Size != 3 || res.Answer.FindSizeOption(8) != nil {
		t.Errorf("the answer is %+v", res.Answer)
	}
	runtest.AssertContains(t, res.Warnings, "no point to choose at 8 columns")
}

func TestACountOfOneIsSingular(t *testing.T) {
	verdict := runComparisonOn(t, "text,class\n"+strings.Repeat("win it now,spam\nsee it now,ham\nwin today,spam\nlunch today,ham\n", 10),
		"pipeline=info-gain:keep=1", "model=naive-bayes", "twins=apart", "folds=4", "repeats=1").Verdict
	if text := strings.Join(verdict, " "); strings.Contains(text, "One words") || strings.Contains(text, "1 words") || !strings.Contains(text, "predicts") {
		t.Errorf("the verdict is %q", verdict)
	}
}
