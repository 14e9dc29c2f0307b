package result

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCSVEscapesFormulas(t *testing.T) {
	table := NewTable("t", "", AsText.NewColumn("=name", ""), AsNumber.NewColumn("v", ""))
	for _, text := range []string{"=1+1", " @SUM(A1)", "-2+3", "-2.5", "+cmd", "plain, text"} {
		table.AddRow(text, -1.5)
	}
	table.AddRow("", math.NaN())
	var output strings.Builder
	if err := table.WriteCSV(&output); err != nil {
		t.Fatal(err)
	}
	expected := "'=name,v\n'=1+1,-1.5\n' @SUM(A1),-1.5\n'-2+3,-1.5\n-2.5,-1.5\n'+cmd,-1.5\n\"plain, text\",-1.5\n,\n"
	if output.String() != expected {
		t.Errorf("actual\n%s\nexpected\n%s", &output, expected)
	}
}

func TestNumbersRoundTripThroughJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := append(Numbers(rapid.SliceOf(rapid.Float64()).Draw(t, "numbers")), math.Inf(1), math.Inf(-1), math.NaN())
		text, err := json.Marshal(numbers)
		var decoded Numbers
		if err != nil || json.Unmarshal(text, &decoded) != nil || len(decoded) != len(numbers) {
			t.Fatalf("%v became %s (%v), then %v", numbers, text, err, decoded)
		}
		for i, v := range numbers {
			if decoded[i] != v && (!math.IsNaN(v) || !math.IsNaN(decoded[i])) {
				t.Fatalf("%v came back as %v", v, decoded[i])
			}
		}
	})
}

func TestRecordsPreserveOrderAndMissingValues(t *testing.T) {
	table := NewTable("t", "", AsText.NewColumn("z", ""), AsScore.NewColumn("a", ""))
	table.AddRow(`say "hi"`, math.NaN())
	var text strings.Builder
	err := table.WriteRecords(&text)
	if expected := `[{"z":"say \"hi\"","a":null}]`; err != nil || text.String() != expected {
		t.Errorf("actual %s (%v), expected %s", &text, err, expected)
	}
}

func TestFormatting(t *testing.T) {
	for actual, expected := range map[string]string{
		FormatCount(1, "row"): "1 row", FormatCount(1234567, "class"): "1,234,567 classes", AsScore.FormatValue(-0.0001): "0.000", AsSeconds.FormatValue(0.25): "250 ms",
		FormatInteger(-123456): "-123,456", AsCount.FormatValue(math.Inf(-1)): "-Inf",
		AsPValue.FormatValue(0): "< 1e-300", AsPValue.FormatValue(2.5e-300): "2.5e-300", AsPValue.FormatValue(1.0 / 10_000): "0.0001", AsPValue.FormatValue(math.NaN()): "–",
		FormatList([]string{"A", "B", "C"}, 3): "A, B and C", FormatList([]string{"A", "B", "C", "D"}, 2): "A, B and 2 more",
	} {
		if actual != expected {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
}
