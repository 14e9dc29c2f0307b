package columns

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pare/core/table"
	"pare/wasm/ui/on"
)

// newTestEditor returns an editor of the columns c1 to cN, of which c3 is the outcome, and a pointer to the names
// last passed to SetRole.
func newTestEditor(n int) (*Editor, *[]string) {
	summaries := make([]table.Summary, n)
	for j := range summaries {
		summaries[j] = table.Summary{Name: fmt.Sprint("c", j+1), Kind: table.Numeric, Role: table.Feature}
	}
	summaries[2].Role = table.Outcome
	var changed []string
	e := &Editor{SetRole: func(names []string, _ table.Role) { changed = names }}
	e.SetColumns(summaries, 10)
	return e, &changed
}

func TestSelectionMethods(t *testing.T) {
	for name, c := range map[string]struct {
		action   func(e *Editor)
		expected string
	}{
		"a range by name and number": {func(e *Editor) { e.from, e.to = "C7", "5"; e.selectRange() }, "c5 c6 c7"},
		"a range to the end":         {func(e *Editor) { e.from = "c11"; e.selectRange() }, "c11 c12"},
		"a range outlives a search":  {func(e *Editor) { e.setFilter("c1", filterAll); e.from, e.to = "9", "10"; e.selectRange() }, "c9 c10"},
		"a range spares the outcome": {func(e *Editor) { e.to = "c4"; e.selectRange() }, "c1 c2 c4"},
		"an unknown name":            {func(e *Editor) { e.from = "c13"; e.selectRange() }, ""},
		"shift keeps to the search": {func(e *Editor) {
			e.setFilter("1", filterAll)
			e.setSelected(0, true, false)
			e.setSelected(10, true, true)
		}, "c1 c10 c11"},
		"all that match several":      {func(e *Editor) { e.setFilter("C2, 5,", filterAll); e.selectBetween(0, 12, true) }, "c2 c5"},
		"a search drops hidden ticks": {func(e *Editor) { e.setSelected(0, true, false); e.setFilter("c2", filterAll) }, ""},
	} {
		e, changed := newTestEditor(12)
		c.action(e)
		if e.applyRole(table.Ignored); !slices.Equal(*changed, strings.Fields(c.expected)) {
			t.Errorf("%s: left out %v, expected %s", name, *changed, c.expected)
		}
	}
}

func TestThePageDoesNotGrowWithTheColumns(t *testing.T) {
	measureHTML := func(n int) int {
		e, _ := newTestEditor(n)
		return len(on.RenderPage(e.RenderTable()).HTML())
	}
	if few, many := measureHTML(1000), measureHTML(100_000); many > few+100 {
		t.Errorf("the HTML is %d bytes for 1,000 columns and %d for 100,000", few, many)
	}
}
