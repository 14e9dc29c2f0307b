package components

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/result"
	"pare/wasm/ui/on"
)

func TestSortingPutsUndefinedNumbersLastAndEndsInTheTablesOwnOrder(t *testing.T) {
	scores := result.NewTable("scores", "Scores", result.AsScore.NewColumn("score", "Score"))
	for _, v := range []float64{2, math.NaN(), 3, 1, 2} {
		scores.AddRow(v)
	}
	var state TableState
	for click, expected := range [][]int{{2, 0, 4, 3, 1}, {3, 0, 4, 2, 1}, {0, 1, 2, 3, 4}} {
		on.RenderPage(RenderTable(scores, &state)).Handlers[0](nil)
		if actual := state.getRowOrder(scores); !slices.Equal(actual, expected) {
			t.Errorf("after click %d the order is %v, expected %v", click+1, actual, expected)
		}
	}
}

func TestATablePagesOnlyWithAState(t *testing.T) {
	names := result.NewTable("names", "Names", result.AsText.NewColumn("name", "Name"))
	for range 2*tablePageSize + 1 {
		names.AddRow("<b>")
	}
	countCells := func(state *TableState) int {
		return strings.Count(on.RenderPage(RenderTable(names, state)).HTML(), "<td>&lt;b&gt;</td>")
	}
	all, first, past := countCells(nil), countCells(new(TableState)), countCells(&TableState{Pager: Pager{PageIndex: 9}})
	if all != names.Len() || first != tablePageSize || past != 1 {
		t.Errorf("%d rows are shown without a state, %d on the first page and %d past the last", all, first, past)
	}
}
