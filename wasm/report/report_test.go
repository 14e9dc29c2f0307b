package report

import (
	"html"
	"strings"
	"testing"
	"time"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/table"
)

const markupText = `</title></style><script src="//x.invalid">alert(1)</script>`

func newTestInput() Input {
	res := &result.Result{Title: "Title " + markupText, Verdict: []string{"Verdict " + markupText}, Notices: []string{"Notice " + markupText}, Methods: "Methods " + markupText,
		References: []string{"Reference " + markupText}}
	scores := res.AddTable("scores", "Scores", result.AsText.NewColumn("name", "Heading "+markupText).WithHelp("Help "+markupText), result.AsScore.NewColumn("score", "Score"))
	for i := range 400 {
		scores.AddRow("Cell "+markupText+strings.Repeat("!", i%8), 0.77639)
	}
	rows := res.AddTable("rows", "Rows", result.AsText.NewColumn("id", "Patient"))
	rows.PerRow = true
	rows.AddRow("patient-17")
	res.Sections = []result.Section{{
		Title: "Section", Tables: []string{"scores", "rows"}, Listings: []result.Listing{{Title: "Tree", Text: "Listing " + markupText}},
		Charts: []result.Chart{{Title: "By name", Table: "scores", Pick: "name"}, {Title: "Each patient", Table: "rows"}},
	}}
	r := recipe.New("compare")
	r.Seed, r.Exclude, r.Roles = 42, []int{3, 9}, map[string]table.Role{"Column " + markupText: table.Outcome}
	return Input{
		Result: res, Recipe: r, Data: Data{"File " + markupText, "abc123", 1700, 124}, Version: "1.2.3", CreatedAt: time.Date(2030, 3, 4, 0, 0, 0, 0, time.UTC),
		RenderChart: func(_ *result.Result, spec result.Chart, _ string) (string, error) {
			return `<svg id="` + spec.Table + `"></svg>`, nil
		},
	}
}

func TestReportContainsEveryPartEscaped(t *testing.T) {
	page := string(RenderHTML(newTestInput()))
	expected := []string{"0.776", "1,700 rows × 124 columns", "abc123", "<dd>42</dd>", "<dd>3 and 9</dd>", "Pare 1.2.3", "4 March 2030", "Rows 21 to 300 of 400", "first 6 of 8"}
	for _, part := range []string{"Title", "Verdict", "Notice", "Methods", "Reference", "Heading", "Help", "Cell", "Listing", "Column", "File"} {
		expected = append(expected, part+" "+html.EscapeString(markupText))
	}
	for _, text := range expected {
		if !strings.Contains(page, text) {
			t.Errorf("the report lacks %q", text)
		}
	}
	for _, text := range []string{"<script", ` src="`, "href=", "url(", "@import"} {
		if strings.Contains(page, text) {
			t.Errorf("the report has %q", text)
		}
	}
}

func TestRowDataIsOmittedByDefault(t *testing.T) {
	for _, withRows := range []bool{false, true} {
		in := newTestInput()
		in.WithRows = withRows
		page := string(RenderHTML(in))
		if strings.Contains(page, "patient-17") != withRows || strings.Contains(page, `<svg id="rows">`) != withRows || strings.Contains(page, "is left out") == withRows {
			t.Errorf("WithRows = %v, but the presence of row data in the report differs", withRows)
		}
	}
}
