package screens

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/table"
	"pare/site/browser"
)

// makeWardCSV returns measurements at admission, measurements from later days, and three binary complications.
func makeWardCSV() string {
	rng := rand.New(rand.NewPCG(3, 0))
	text := "age,pulse,pain_day1,pressure,pain_day2,drug_day2,fibrillation,oedema,relapse\n"
	for range 80 {
		for range 6 {
			text += fmt.Sprintf("%.2f,", rng.NormFloat64())
		}
		text += fmt.Sprintf("%d,%d,%d\n", rng.IntN(2), rng.IntN(2), rng.IntN(2))
	}
	return text
}

func downloadRecipe(p *browser.Page) (*recipe.Recipe, string) {
	p.T.Helper()
	waitForPlans(p)
	openAdvancedSettings(p)
	_, text := p.CaptureDownload(func() { p.ClickLabel("Download the recipe") })
	r, err := recipe.ParseJSON([]byte(text))
	if err != nil {
		p.T.Fatal(err)
	}
	return r, text
}

func TestChoosingAnOutcomeAndLeavingColumnsOut(t *testing.T) {
	p := browser.OpenPage(t, "")
	openFile(p, "ward.csv", makeWardCSV())
	p.SetFieldValue("#outcome", "fibrillation")
	p.WaitForText("outcome: fibrillation")
	p.SetFieldValue("#range-from", "fibrillation")
	p.SetFieldValue("#range-to", "relapse")
	p.ClickElement(".finder .button:not([aria-disabled])")
	p.WaitForText("3 columns selected")
	p.ClickLabel("Ignore")
	p.WaitForText("6 columns used · outcome: fibrillation")

	p.SetFieldValue("#column-search", "day1, DAY2")
	p.WaitUntil(`document.querySelectorAll("#columns tbody tr").length === 3`)
	p.ClickElement("#column-3 input")
	browser.EvaluateScript[any](p, `document.querySelector("#column-6 input").dispatchEvent(new MouseEvent("click", {shiftKey: true, bubbles: true}))`)
	p.WaitForText("3 columns selected")
	p.ClickLabel("Ignore")
	p.WaitForText("3 columns used")

	// Passing over a column in the picker, as arrow keys do, must not bring it back in.
	p.SetFieldValue("#outcome", "oedema")
	p.WaitForText("outcome: oedema")
	p.SetFieldValue("#outcome", "fibrillation")
	p.WaitForText("3 columns used · outcome: fibrillation")

	// A change of type reads the file again, and keeps the roles.
	p.SetFieldValue("#column-3-type", "text")
	p.WaitUntil(`document.querySelector("#column-3 .values").innerText.includes("different values")`)

	// Trying an example loses none of this.
	p.NavigateTo("#/study/compare")
	p.ClickElement("#example-wdbc")
	p.WaitForText("Breast tumours · 569 rows")
	p.NavigateTo("#/data")
	p.ClickLabel("Back to ward.csv")

	p.NavigateTo("#/study/compare")
	r, text := downloadRecipe(p)
	expected := map[string]table.Role{"fibrillation": table.Outcome}
	for name := range strings.FieldsSeq("oedema relapse pain_day1 pain_day2 drug_day2") {
		expected[name] = table.Ignored
	}
	if !maps.Equal(r.Roles, expected) || r.Import.Kinds["pain_day1"] != table.Text {
		t.Errorf("the recipe has the roles %v and the types %v", r.Roles, r.Import.Kinds)
	}

	// In a fresh tab the recipe waits for its data.
	p.NavigateTo("#/")
	p.ReloadPage()
	p.UploadFiles("#open-files", p.WriteTempFile("ward.recipe.json", text))
	p.WaitForText("Now open the data")
	p.UploadFiles("#open-files", p.WriteTempFile("ward.csv", makeWardCSV()))
	assertContains(t, "the plan", p.GetText("#plan"), "3 columns used · outcome: fibrillation")
	if _, repeated := downloadRecipe(p); repeated != text {
		t.Errorf("the recipe changed on loading:\n%s\nwas\n%s", repeated, text)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	const column, label, file = "<img src=x onerror=console.error(1)>", "<script>console.error(2)</script>", "<b>.csv"
	p := browser.OpenPage(t, "")
	assertInert := func(expectedTexts ...string) {
		t.Helper()
		for _, text := range expectedTexts {
			p.WaitForText(text)
		}
		if n := browser.EvaluateScript[int](p, `document.querySelectorAll("#app :is(img, script, b)").length`); n > 0 {
			t.Errorf("%d elements came from the user's text", n)
		}
	}
	openFile(p, file, strings.NewReplacer("dose", column, "ill", label, "well", "=1+1").Replace(makePatientsCSV(60, 1)))
	p.ClickElement("#import summary")
	assertInert(column, label, file)
	shrinkGrid(p)
	p.ClickElement("#run")
	assertContains(t, "the verdict", p.GetText("#verdict"), column)
	assertInert(label)
	p.OpenResultTab("export")
	_, predictions := p.CaptureDownload(func() { p.ClickElement("[data-export=predictions]") })
	if !strings.Contains(predictions, ",'=1+1") || strings.Contains(predictions, ",=1+1") {
		t.Errorf("the predictions hold a formula:\n%.300s", predictions)
	}
	p.NavigateTo("#/")
	assertInert(column, file)
}
