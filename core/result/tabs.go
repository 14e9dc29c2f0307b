package result

import (
	"cmp"
	"slices"
	"strings"
)

// Tab identifies the part of the result page that shows a section. The printed
// report and the command line ignore it, and show every section in order.
type Tab string

// The standard tabs. Any other non-empty value is the title of a further tab.
const (
	// AnswerTab is the first screen, which has space for one chart beside the verdict.
	AnswerTab      Tab = "answer"
	ColumnsTab     Tab = "Columns"
	ModelTab       Tab = "Model"
	DiagnosticsTab Tab = "Diagnostics"
	PipelinesTab   Tab = "All pipelines"
	ExportTab      Tab = "Export"
)

// version1Tabs maps the first table of a section to its tab, for results that were stored before Section.Tab existed.
var version1Tabs = map[string]Tab{
	"by_size": AnswerTab, "shortlist": ColumnsTab, "detail": DiagnosticsTab, "permutations": DiagnosticsTab,
	"leakage": DiagnosticsTab, "leaderboard": PipelinesTab, "scores": PipelinesTab,
}

// Layout is the arrangement of a result's sections on the page.
type Layout struct {
	// LeadChart, if not nil, is shown beside the verdict, and is in no section of Sections.
	LeadChart *Chart
	Tabs      []Tab
	Sections  map[Tab][]Section
	// firstTab holds what LeadChart leaves of AnswerTab.
	firstTab Tab
}

// ArrangeSections returns the layout of r. The lead chart is the first chart of the first section of AnswerTab or, if no
// section has that tab, of the first section, provided that it has its table and canLead accepts it. The rest of that
// section and of AnswerTab is in the first tab, which has its title. A section with no tab is in a tab of its own title.
func (r *Result) ArrangeSections(canLead func(Chart) bool) Layout {
	layout := Layout{Sections: map[Tab][]Section{}}
	leadIndex := max(0, slices.IndexFunc(r.Sections, func(s Section) bool { return s.findTab() == AnswerTab }))
	for index, section := range r.Sections {
		tab := section.findTab()
		if charts := section.Charts; index == leadIndex && len(charts) > 0 && r.Table(charts[0].Table) != nil && canLead(charts[0]) {
			layout.LeadChart, section.Charts = new(charts[0]), charts[1:]
			if len(section.listTableNames())+len(section.Listings) == 0 {
				layout.LeadChart.Note = strings.TrimSpace(section.Text + " " + layout.LeadChart.Note)
				continue
			}
		}
		if tab == AnswerTab || tab == "" && index == leadIndex {
			layout.firstTab = cmp.Or(layout.firstTab, Tab(section.Title))
			tab = layout.firstTab
		}
		tab = cmp.Or(tab, Tab(section.Title))
		position := len(layout.Sections[tab])
		if layout.AddTab(tab); section.Title == string(tab) {
			position = 0
		}
		layout.Sections[tab] = slices.Insert(layout.Sections[tab], position, section)
	}
	return layout
}

func (s Section) findTab() Tab {
	if names := s.listTableNames(); s.Tab == "" && len(names) > 0 {
		return version1Tabs[names[0]]
	}
	return s.Tab
}

// AddTab inserts tab unless it is present. The standard tabs have a fixed order, and others precede DiagnosticsTab.
func (l *Layout) AddTab(tab Tab) {
	if slices.Contains(l.Tabs, tab) {
		return
	}
	order := map[Tab]int{ColumnsTab: -2, ModelTab: -1, DiagnosticsTab: 1, PipelinesTab: 2, ExportTab: 3}
	order[l.firstTab] = -3
	l.Tabs = append(slices.Clip(l.Tabs), tab)
	slices.SortStableFunc(l.Tabs, func(a, b Tab) int { return order[a] - order[b] })
}

// AddWarning adds a notice that changes how the answer must be read. The page shows it beside the verdict, and collapses the other notices.
func (r *Result) AddWarning(notice string) {
	r.AddNotices(notice)
	if !slices.Contains(r.Warnings, notice) {
		r.Warnings = append(r.Warnings, notice)
	}
}
