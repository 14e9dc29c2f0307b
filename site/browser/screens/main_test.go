// Package screens tests the main screens as a user meets them: opening data,
// setting up and running studies, and taking results away.
package screens

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

// makePatientsCSV returns a CSV in which dose separates the two classes of "class", and the other measurements are
// noise.
func makePatientsCSV(rows int, seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("id,age,dose,weight,pulse,class\n")
	for i := range rows {
		class := rng.IntN(2)
		fmt.Fprintf(&text, "p%d,%.2f,%.3f,%.2f,%.2f,%s\n", i+1, 50+9*rng.NormFloat64(), 8*float64(class)+rng.NormFloat64(),
			70+9*rng.NormFloat64(), 70+5*rng.NormFloat64(), []string{"well", "ill"}[class])
	}
	return text.String()
}

// openFile uploads a file and waits for the data screen to show it.
func openFile(p *browser.Page, name, content string) {
	p.T.Helper()
	p.UploadFiles("#open-files", p.WriteTempFile(name, content))
	p.WaitUntil(`document.querySelector("h1").textContent === %s && document.querySelector("#columns")`, name)
}

// waitForPlans waits until every plan on the screen is up to date.
func waitForPlans(p *browser.Page) {
	p.T.Helper()
	p.WaitUntil(`document.querySelector("#plan, #questions") && !document.querySelector("main [aria-busy]:not(.plot)")`)
}

func openAdvancedSettings(p *browser.Page) {
	p.T.Helper()
	p.WaitUntil(`document.querySelector("#settings").open = true`)
}

// shrinkGrid opens the comparison's set-up and leaves one selector and one model in it.
func shrinkGrid(p *browser.Page) {
	p.T.Helper()
	setGrid(p, "none\ninfo-gain:keep=1", "naive-bayes")
}

// setGrid opens the comparison's set-up and enters pipelines, one on each line, and one model.
func setGrid(p *browser.Page, pipelines, model string) {
	p.T.Helper()
	p.NavigateTo("#/study/compare")
	openAdvancedSettings(p)
	p.ClickElement("#own-grid")
	for _, list := range [][2]string{{"#pipelines", pipelines}, {"#models", model}} {
		p.ClickElement(list[0] + "-mode")
		p.SetFieldValue(list[0]+"-text", list[1])
	}
	p.WaitForText("with 1 model")
	waitForPlans(p)
}

func assertContains(t *testing.T, description, text string, expectedParts ...string) {
	t.Helper()
	for _, expected := range expectedParts {
		if !strings.Contains(text, expected) {
			t.Errorf("%s lacks %q:\n%.1500s", description, expected, text)
		}
	}
}

// waitForElementText waits until the element contains expectedText, and returns its text.
func waitForElementText(p *browser.Page, selector, expectedText string) string {
	p.T.Helper()
	p.WaitUntil("document.querySelector(%s).innerText.includes(%s)", selector, expectedText)
	return p.GetText(selector)
}
