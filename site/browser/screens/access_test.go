package screens

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pare/site/browser"
)

func TestHistoryNavigation(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.ClickElement("#example-wine")
	verdict := p.GetText("#verdict")
	for _, step := range []struct{ move, shows string }{
		{"back", "#columns"}, {"back", "#hero"}, {"forward", "#columns"}, {"forward", "#verdict"},
	} {
		browser.EvaluateScript[any](p, "history[%s]()", step.move)
		p.WaitForElement(step.shows)
		p.WaitUntil(`document.activeElement.tagName === "H1"`)
	}
	if repeated := p.GetText("#verdict"); repeated != verdict {
		t.Errorf("the verdict was %q and is now %q", verdict, repeated)
	}
	p.NavigateTo("#/no-such-page")
	p.WaitForText("There is no page at that address")
}

// pressTabUntil presses Tab until the keyboard is on what the selector matches.
func pressTabUntil(p *browser.Page, selector string) {
	p.T.Helper()
	p.WaitForElement(selector)
	for range 60 {
		if p.RunActions(chromedp.KeyEvent(kb.Tab)); browser.EvaluateScript[bool](p, "document.activeElement.matches(%s)", selector) {
			return
		}
	}
	p.T.Fatalf("Tab does not reach %s", selector)
}

func TestKeyboardOnlyNavigation(t *testing.T) {
	p := browser.OpenPage(t, "#/study/pca-vs-spqr")
	pressTabUntil(p, "#example-wine")
	p.RunActions(chromedp.KeyEvent(kb.Enter))
	pressTabUntil(p, "#plan a")
	p.RunActions(chromedp.KeyEvent(kb.Enter))
	pressTabUntil(p, "#column-search")
	p.RunActions(chromedp.KeyEvent("proline"))
	p.WaitUntil(`document.querySelectorAll("#columns tbody tr").length === 1 && document.activeElement.value === "proline"`)
	pressTabUntil(p, "#columns .explain")
	p.RunActions(chromedp.KeyEvent(kb.Enter))
	p.WaitForText("Only the columns marked Feature")
	p.RunActions(chromedp.KeyEvent(kb.Escape))
	p.WaitForNoText("Only the columns marked Feature")
	pressTabUntil(p, "#columns tbody select")
	p.RunActions(chromedp.KeyEvent(kb.ArrowDown))
	p.WaitForText("12 columns used")
	p.WaitUntil(`document.activeElement.value === "ignored"`) // a redraw keeps the focus
	pressTabUntil(p, "#run-pca-vs-spqr")
	p.RunActions(chromedp.KeyEvent(kb.Enter))
	p.WaitUntil(`document.querySelector("#announcer").textContent.includes(document.querySelector("#verdict .headline").textContent)`)
}

// Other tests check the screens that they reach: errors, the grid, a comparison and its application.
func TestScreensAreAccessibleAndFitATablet(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.SetViewport(768, 1024)
	assertAccessibleAndFits := func() {
		t.Helper()
		p.AssertAccessible()
		if overflow := browser.EvaluateScript[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); overflow > 0 {
			t.Errorf("%s is %d pixels too wide", p.GetText("h1"), overflow)
		}
	}
	assertAccessibleAndFits()
	p.NavigateTo("#/studies")
	p.WaitForElement("#example-iris")
	assertAccessibleAndFits()
	p.NavigateTo("#/data")
	openFile(p, "patients.csv", makePatientsCSV(60, 1))
	p.ClickElement("#import summary")
	p.ClickElement("#column-2 input")
	waitForPlans(p)
	assertAccessibleAndFits()
	p.ClickElement("#run-pca-vs-spqr")
	p.WaitForElement("#verdict")
	assertAccessibleAndFits()
}
