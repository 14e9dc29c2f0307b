package screens

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pare/site/browser"
)

const sizeRecipe = `{"version": 2, "study": "compare", "pipelines": ["none", "anova:keep=1", "anova:keep=2", "anova:keep=3"], "models": ["logistic"],
	"settings": {"folds": "4", "repeats": "1"}}`

// assertFitsWidth fails if the page, or a table that selector contains, scrolls horizontally.
func assertFitsWidth(p *browser.Page, selector string) {
	p.T.Helper()
	p.WaitForElement(selector)
	p.WaitUntil(`[document.documentElement, ...document.querySelectorAll(%s + " .scroller")].every((e) => e.scrollWidth <= e.clientWidth)`, selector)
}

func TestChoosingASize(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.SetViewport(1366, 768)
	data := p.WriteTempFile("patients.csv", makePatientsCSV(80, 1))
	p.UploadFiles("#open-files", data, p.WriteTempFile("recipe.json", sizeRecipe))
	p.ClickElement("#run")
	p.WaitForElement("[data-chart=size_curve] canvas")
	p.WaitUntil(`["#chosen-columns", "#size-picker", ".tabs"].every((selector) => document.querySelector(selector).getBoundingClientRect().bottom <= 768)`)
	address := browser.EvaluateScript[string](p, "location.hash")

	pressTabUntil(p, "#size-1")
	p.RunActions(chromedp.KeyEvent(kb.ArrowRight))
	waitForElementText(p, "#verdict", "You chose 2 of your 4 columns")
	p.WaitUntil(`document.activeElement.id === "size-2" && document.querySelectorAll("#chosen-columns li").length > 0`)
	p.AssertAccessible()

	// On the logarithmic axis from 1 to 4, size 3 is at 79 % of the width.
	browser.EvaluateScript[any](p, `((canvas) => ["pointerdown", "pointerup"].forEach((type) => canvas.dispatchEvent(new PointerEvent(type,
		{bubbles: true, clientX: canvas.getBoundingClientRect().left + 0.77 * canvas.clientWidth, clientY: 300}))))(document.querySelector("[data-chart=size_curve] canvas"))`)
	verdict := waitForElementText(p, "#verdict", "You chose 3 of your 4 columns")
	p.OpenResultTab("export")
	_, model := p.CaptureDownload(func() { p.ClickElement("[data-export=model]") })
	_, recipe := p.CaptureDownload(func() { p.ClickLabel("Download the recipe") })
	assertContains(t, "the model and the recipe", model+recipe, "anova:keep=3", `"size": "3"`)

	p.ReloadPage()
	if reopened := p.GetText("#verdict"); reopened != verdict {
		t.Errorf("the verdict was %q and is now %q", verdict, reopened)
	}
	p.ClickElement("#size-1")
	p.UploadFiles("#required-files", data)
	waitForElementText(p, "#verdict", "One of your 4 columns, dose")
	if actual := browser.EvaluateScript[string](p, "location.hash"); actual != address {
		t.Errorf("choosing a size in %s made another run, %s", address, actual)
	}

	for name, expected := range map[string]string{"हिंदी परिणाम": "हिंदी-परिणाम.html", "⭐": "⭐.html", "?!": "untitled.html"} {
		p.ClickLabel("Rename")
		p.SetFieldValue("#run-name", name)
		p.ClickElement("#save-name")
		p.WaitUntil(`document.querySelector("h1").textContent === %s && !document.querySelector("#run-name")`, name)
		if actual, _ := p.CaptureDownload(func() { p.ClickElement("#report") }); actual != expected {
			t.Errorf("the run %q downloads as %q, expected %q", name, actual, expected)
		}
	}
}

func TestPredictingANumberOnAPhone(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.SetViewport(390, 844)
	openFile(p, strings.Repeat("a_long_file_name_", 6)+".csv", makeCSV("a,b,weight,dose,class", 60, func(i int) string {
		return fmt.Sprintf("#,#,%d.5,%d.25,%c", i*7%61, 2*(i*7%61)+i%5, "uv"[i%2])
	}))
	p.NavigateTo("#/study/compare")
	p.SetFieldValue("#outcome", "dose")
	p.WaitUntil(`document.querySelector("#setting-task").value === "regression" && !document.querySelector("#setting-positive")`)
	if metrics := p.GetText("#setting-metric"); !strings.Contains(metrics, "R²") || strings.Contains(metrics, "ccuracy") {
		t.Errorf("the metrics for a number are %q", metrics)
	}
	waitForPlans(p)
	openAdvancedSettings(p)
	p.ClickElement("#own-grid")
	assertFitsWidth(p, "#grid")
	p.WaitUntil(`[...document.querySelectorAll(".family .name")].every((name) => name.clientWidth > 140)`)
	p.AssertAccessible()
	for _, list := range [][2]string{{"#pipelines", "none\nlasso:keep=1"}, {"#models", "lasso"}} {
		p.ClickElement(list[0] + "-mode")
		p.SetFieldValue(list[0]+"-text", list[1])
	}
	p.WaitForText("2 ways to choose columns, each with 1 model")
	p.ClickElement("#run")
	assertContains(t, "the verdict", p.GetText("#verdict"), "expect R²", "weight")
	assertFitsWidth(p, "#verdict")

	p.NavigateTo("#/study/pca-vs-spqr")
	p.ClickElement("#example-wine")
	p.WaitForText("178 rows")
	p.NavigateTo("#/data")
	assertFitsWidth(p, "#earlier")
	p.NavigateTo("#/privacy")
	assertFitsWidth(p, "#screen-privacy .table")
}

func TestTheManualWorksOffline(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.GoOffline()
	p.ReloadPage()
	p.ClickLabel("Manual")
	p.ClickElement(`article a[href="#/manual/files/the-data-check"]`)
	p.WaitUntil(`document.activeElement.id === "manual-the-data-check"`)
	p.AssertAccessible()
}
