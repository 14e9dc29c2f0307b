package worksheet

import (
	"testing"

	"pgregory.net/rapid"

	"pare/core/table/cell"
)

func TestEscapedNumberHasOneValueUnderBothSeparators(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expected := rapid.Float64().Draw(t, "value")
		escaped := EscapeNumber(FormatNumber(expected))
		for _, text := range []string{escaped, unescapeNumbers(escaped)} {
			if actual, _, ok := cell.ParseNumber(text, '.'); !ok || actual != expected {
				t.Fatalf("%q with a point: actual %v, expected %v", text, actual, expected)
			}
		}
		if actual, _, ok := cell.ParseNumber(escaped, ','); !ok || actual != expected {
			t.Fatalf("%q with a comma: actual %v, expected %v", escaped, actual, expected)
		}
	})
}
