package result

import (
	"slices"
	"testing"
)

func TestArrangeSectionsKeepsEverySection(t *testing.T) {
	res := &Result{}
	for _, name := range []string{"by_size", "map", "shortlist", "leakage", "detail", "clusters"} {
		res.AddTable(name, name)
	}
	for name, test := range map[string]struct {
		sections      []Section
		leadTable     string
		expectedTabs  []Tab
		expectedOrder []string
	}{
		"version 1, with no tabs": {
			sections: []Section{{Title: "Size", Charts: []Chart{{Table: "by_size"}}}, {Title: "Leakage", Tables: []string{"leakage"}}, {Title: "Trees"},
				{Title: "Which", Tables: []string{"shortlist"}}, {Title: "Diagnostics", Tables: []string{"detail"}}},
			leadTable: "by_size", expectedTabs: []Tab{ColumnsTab, "Trees", DiagnosticsTab}, expectedOrder: []string{"Which", "Trees", "Diagnostics", "Leakage"},
		},
		"more than one chart in AnswerTab": {
			sections:  []Section{{Title: "Which", Tab: ColumnsTab}, {Title: "Groups", Tab: AnswerTab, Charts: []Chart{{Table: "map"}, {Table: "clusters"}}}, {Title: "Tree", Tab: AnswerTab}},
			leadTable: "map", expectedTabs: []Tab{"Groups", ColumnsTab}, expectedOrder: []string{"Groups", "Tree", "Which"},
		},
		"a lead chart whose table was not stored": {
			sections:     []Section{{Title: "Groups", Tab: AnswerTab, Charts: []Chart{{Table: "rows"}}}},
			expectedTabs: []Tab{"Groups"}, expectedOrder: []string{"Groups"},
		},
	} {
		res.Sections = test.sections
		layout, leadTable := res.ArrangeSections(func(Chart) bool { return true }), ""
		if layout.LeadChart != nil {
			leadTable = layout.LeadChart.Table
		}
		var order []string
		for _, tab := range layout.Tabs {
			for _, section := range layout.Sections[tab] {
				order = append(order, section.Title)
			}
		}
		if leadTable != test.leadTable || !slices.Equal(layout.Tabs, test.expectedTabs) || !slices.Equal(order, test.expectedOrder) {
			t.Errorf("%s: the lead table is %q, the tabs are %v and the sections %v", name, leadTable, layout.Tabs, order)
		}
	}
}
