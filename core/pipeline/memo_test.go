package pipeline_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"pare/core/pipeline"
	"pare/core/registry"
)

func TestMemoReplacesTheFitsOfAnElimination(t *testing.T) {
	d := makeSignal(1, 120, 12)
	selectColumns := func(text string, memo pipeline.Memo) []string {
		fitted, err := pipeline.Fitter{Resolver: registry.Resolver, Train: d, Seed: 3, Memo: memo}.FitOne(t.Context(), parsePipelines(t, text)[0])
		if err != nil {
			t.Fatal(err)
		}
		return fitted.Output.ColumnNames()
	}
	var memo pipeline.Memo
	recorded := pipeline.Memo{}
	selectColumns("rfe:keep=2", recorded)
	text, err := json.Marshal(recorded)
	if err != nil || json.Unmarshal(text, &memo) != nil || len(memo) == 0 || !reflect.DeepEqual(memo, recorded) {
		t.Fatalf("the memo after JSON is %v, expected %v: %v", memo, recorded, err)
	}
	// Only the first shares its fits with the recorded elimination.
	for k, text := range []string{"rfe:keep=9", "rfe:keep=9,model=random-forest", "rfe:keep=9,step=1", "anova:keep=10+rfe:keep=9", "anova:keep=11+rfe:keep=9"} {
		entryCount := len(memo)
		if actual, expected := selectColumns(text, memo), selectColumns(text, nil); !slices.Equal(actual, expected) || (len(memo) == entryCount) != (k == 0) {
			t.Errorf("%s selects %v, expected %v, and adds %d entries to the memo", text, actual, expected, len(memo)-entryCount)
		}
	}
	for _, values := range memo {
		slices.Reverse(values)
	}
	if actual := selectColumns("rfe:keep=9", memo); slices.Equal(actual, selectColumns("rfe:keep=9", nil)) {
		t.Errorf("a changed memo still selects %v, so it was not read", actual)
	}
}
