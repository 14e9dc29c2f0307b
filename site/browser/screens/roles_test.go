package screens

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/site/browser"
)

// makeCSV returns header and rowCount rows, in which each # is replaced by a random measurement.
func makeCSV(header string, rowCount int, formatRow func(i int) string) string {
	rng := rand.New(rand.NewPCG(5, 0))
	text := header
	for i := range rowCount {
		text += "\n" + formatRow(i)
	}
	for strings.Contains(text, "#") {
		text = strings.Replace(text, "#", fmt.Sprintf("%.3f", rng.NormFloat64()), 1)
	}
	return text
}

func waitForRole(p *browser.Page, columnNumber int, role string) {
	p.T.Helper()
	p.WaitForElement(fmt.Sprintf("#column-%d[data-role=%s]", columnNumber, role))
}

func excludeInExplore(p *browser.Page, list string) {
	p.T.Helper()
	p.NavigateTo("#/explore")
	p.SetFieldValue("#explore-find", list)
	p.ClickElement("#explore-exclude")
}

// The steps share one tab, since starting it takes most of their time.
func TestRolesAndLabelFiles(t *testing.T) {
	p := browser.OpenPage(t, "")
	checkRolesFollowTheOutcome(p)
	checkTypeChangeKeepsTheOutcome(p)
	checkLabelFileQuestions(p)
	checkProseLeavesTheTableOpen(p)
	checkChoicesBelongToTheirSheet(t, p)
	checkChoicesAreRestored(p)
}

func checkRolesFollowTheOutcome(p *browser.Page) {
	openFile(p, "orchard.csv", makeCSV("a,b,tree,grp,grp_code,yield,class", 80, func(i int) string {
		return fmt.Sprintf("#,#,t%d,%c,%d,#,%c", i/4, "pq"[i/4%2], i/4%2, "uv"[i%2])
	}))
	p.WaitForText("6 columns used · outcome: class")
	p.SetFieldValue("#outcome", "grp")
	p.WaitForText("3 columns used · outcome: grp")
	waitForRole(p, 3, "group")
	waitForRole(p, 5, "ignored")
	p.WaitForText("“tree” was taken as the group")
	p.AssertAccessible()
	p.ClickElement("#notices [data-setting=feature]")
	waitForRole(p, 3, "feature")
	p.WaitForNoText("“tree” was taken as the group")
	p.SetFieldValue("#outcome", "yield")
	waitForElementText(p, "#outcome-help", "a number")
	waitForRole(p, 5, "feature")
}

func checkTypeChangeKeepsTheOutcome(p *browser.Page) {
	for name, firstCells := range map[string][]string{"outcome.csv": {"F", "M"}, "no-outcome.csv": {"#", "#"}} {
		openFile(p, name, makeCSV("first,a,b,hospital", 12, func(i int) string { return fmt.Sprintf("%s,#,#,%d", firstCells[i%2], 101+i%3*103) }))
		expected := browser.EvaluateScript[string](p, `document.querySelector("#outcome").value`)
		p.SetFieldValue("#column-4-type", "categorical")
		waitForElementText(p, "#column-4 .values", "101 (4)")
		if actual := browser.EvaluateScript[string](p, `document.querySelector("#outcome").value`); actual != expected {
			p.T.Errorf("%s: the outcome changed from %q to %q", name, expected, actual)
		}
	}
}

func checkLabelFileQuestions(p *browser.Page) {
	openFile(p, "wells.csv", makeCSV("sample,well,a,b", 12, func(i int) string { return fmt.Sprintf("s%d,w%d,#,#", i, i) }))
	p.UploadFiles("#add-labels", p.WriteTempFile("sheet.csv", makeCSV("sample,well,patient,condition", 12, func(i int) string {
		return fmt.Sprintf("s%d,w%d,p%d,%s", i, 11-i, i/2, []string{"Contr\xf4le", "Trait\xe9"}[i%2])
	})))
	p.ClickElement("#read-failure .row .button") // Windows-1252, for the label file only
	p.ClickLabel("Join “sample” to “sample”")
	waitForElementText(p, "#outcome-help", "Contrôle (6 rows)")
	p.WaitForText("“patient” was taken as the group")
	p.WaitUntil(`document.querySelector("#import-labels-encoding").value === "windows-1252" && document.querySelector("#import-encoding").value === "utf-8"`)
}

func checkProseLeavesTheTableOpen(p *browser.Page) {
	const prose = "Meeting notes\n\nThe samples go to the lab on Monday.\nThe reagents have to be ordered again.\nThe next meeting is in two weeks.\n"
	p.UploadFiles("#open-files", p.WriteTempFile("notes.txt", prose))
	waitForElementText(p, "#read-failure", "notes.txt")
	pasteText(p, prose)
	waitForElementText(p, "#read-failure", "Pasted cells")
	waitForElementText(p, "h1", "wells.csv")
}

func checkChoicesBelongToTheirSheet(t *testing.T, p *browser.Page) {
	book := excelize.NewFile()
	_, err := book.NewSheet("2024")
	requireNoError(t, err)
	for sheet, header := range map[string]string{"Sheet1": "id,x,y,dose", "2024": "id,x,y,z"} {
		for i, line := range strings.Split(makeCSV(header, 12, func(i int) string { return fmt.Sprintf("%d,#,#,%d", 12-i, 60+i*i%7) }), "\n") {
			requireNoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), new(strings.Split(line, ","))))
		}
	}
	content, err := book.WriteToBuffer()
	requireNoError(t, err)
	openFile(p, "years.xlsx", content.String())
	p.SetFieldValue("#column-4-type", "text")
	waitForElementText(p, "#column-4 .values", "different values")
	excludeInExplore(p, "1")
	p.WaitForText("here and in later runs: row 12.") // the row whose id is 1
	p.NavigateTo("#/data")
	p.SetFieldValue("#import-sheet", "2024")
	waitForElementText(p, "#column-4 th", "z")
	p.WaitForNoText("· 1 row excluded")
	p.SetFieldValue("#import-sheet", "Sheet1")
	p.WaitForText("· 1 row excluded")
	waitForElementText(p, "#column-4 .values", "different values")
}

func checkChoicesAreRestored(p *browser.Page) {
	const chosen = "3 columns used · 2 rows excluded"
	content := makePatientsCSV(40, 1)
	openFile(p, "patients.csv", content)
	p.SetFieldValue("#column-2-role", "ignored")
	excludeInExplore(p, "p3, p4")
	p.NavigateTo("#/data")
	openFile(p, "renamed.csv", content)
	p.WaitForText(chosen)
	p.ReloadPage()
	openFile(p, "patients.csv", content)
	p.WaitForText(chosen)
	p.ClickLabel("Use the defaults")
	p.WaitForText("4 columns used · outcome")

	browser.EvaluateScript[any](p, `(localStorage.setItem("pare:store-nothing", "on"), sessionStorage.clear())`)
	p.SetFieldValue("#column-2-role", "ignored")
	p.WaitForText("3 columns used")
	if stored := browser.EvaluateScript[string](p, `JSON.stringify({...sessionStorage, ...localStorage})`); strings.Contains(stored, "ignored") {
		p.T.Errorf("under Store nothing, storage holds %s", stored)
	}
}

func TestSetupSurvivesInvalidInput(t *testing.T) {
	p := browser.OpenPage(t, "")
	openFile(p, "many.csv", makeCSV("a,b,c,other,class", 300, func(i int) string { return fmt.Sprintf("#,#,#,%c,%c", "pq"[i/3%2], "uv"[i%2]) }))
	shrinkGrid(p)
	p.SetFieldValue("#models-text", "mlp")
	p.SetFieldValue("#setting-repeats", "50")
	p.ClickElement("#pipelines-mode")
	p.WaitForElement("#pipelines-sizes")
	waitForPlans(p)

	// Run is pressed in the same task in which the field loses the focus.
	browser.EvaluateScript[any](p, `((field) => (field.value = "2-4", field.dispatchEvent(new Event("change", {bubbles: true})),
		document.querySelector("#run").click()))(document.querySelector("#pipelines-sizes"))`)
	waitForElementText(p, "#pipelines-sizes-error", "“2-4” is not a list")
	p.WaitUntil(`document.querySelector("#run[aria-disabled]") && document.querySelector("#pipelines-sizes[aria-invalid]").value === "2-4"`)
	p.AssertAccessible()
	p.SetFieldValue("#pipelines-sizes", "2")
	p.WaitForElement("#run:not([aria-disabled])")

	browser.EvaluateScript[any](p, `((run) => [1, 2].forEach((detail) => run.dispatchEvent(new MouseEvent("click", {detail, bubbles: true}))))(document.querySelector("#run"))`)
	p.WaitForElement("#progress button")
	if browser.EvaluateScript[bool](p, `document.querySelector("#progress button").dispatchEvent(new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true}))`) {
		t.Error("the second click of a double click reached Cancel")
	}
	p.WaitForNoText("Another run is still going")
	p.ClickLabel("Cancel")
	p.ClickLabel("Change the set-up")
	p.SetFieldValue("#outcome", "other")
	p.WaitForText("outcome: other")
	r, _ := downloadRecipe(p)
	if actual := fmt.Sprint(r.Pipelines, r.Models, " ", r.Settings["repeats"]); !strings.Contains(actual, "info-gain:keep=2") || !strings.Contains(actual, "[mlp") || !strings.HasSuffix(actual, " 50") {
		t.Errorf("after another outcome was chosen, the set-up is %s", actual)
	}
}
