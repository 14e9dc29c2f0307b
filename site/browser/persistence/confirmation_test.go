package persistence

import (
	"maps"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"pare/site/browser"
)

// clickWithMouse sends a real click to the button or label whose text contains
// text. clickCount is 2 for the second click of a double click.
func (p tab) clickWithMouse(text string, clickCount int) {
	p.T.Helper()
	const findElement = `[...document.querySelectorAll("main :is(button, label)")].find((element) => element.innerText.includes(%s))`
	p.WaitUntil(findElement, text)
	box := browser.EvaluateScript[struct{ X, Y, Width, Height float64 }](p.Page,
		`((element) => (element.scrollIntoView({block: "center", behavior: "instant"}), element.getBoundingClientRect()))(`+findElement+")", text)
	p.RunActions(chromedp.MouseClickXY(box.X+box.Width/2, box.Y+box.Height/2, chromedp.ButtonType(input.MouseButtonLeft), chromedp.ClickCount(clickCount)))
}

func TestADoubleClickConfirmsNothing(t *testing.T) {
	p := openTab(t)
	p.selectPreference("#keep-rows")
	id := p.runAndSave(clusteringRecipe)
	p.startSuspendedRun(comparisonRecipe)
	p.WaitUntil(`Object.keys(await spy.readStorage()).some((key) => key.startsWith("tasks/"))`)
	p.ReloadPage()
	p.waitForRunCount(1)
	expected := p.readStorage()

	// A double tap has no click count. This clicks every Confirm button as soon as it appears.
	p.runScript(`new MutationObserver(() => {
		const button = document.querySelector(".danger:has(+ #cancel-confirmation)");
		if (button && !window.hasTapped) button.click();
		window.hasTapped = Boolean(button);
	}).observe(document.body, {subtree: true, childList: true, attributes: true})`)
	for _, test := range []struct{ fragment, action, confirmLabel string }{
		{"#/privacy", "Erase everything", "Erase for good"},
		{"#/run/" + id, "Keep my rows", "Drop rows for good"},
		{"#/saved", "Delete", "Delete for good"},
		{"#/saved", "Drop rows", "Drop rows for good"},
		{"#/saved", "Discard", "Discard for good"},
	} {
		if p.NavigateTo(test.fragment); test.action == "Keep my rows" {
			p.OpenResultTab("export")
		}
		p.clickWithMouse(test.action, 1)
		// The second click of a slow double click arrives after the button is enabled.
		p.WaitUntil(`hasTapped && document.querySelector(".danger:not([aria-disabled]):has(+ #cancel-confirmation)")`)
		p.clickWithMouse(test.confirmLabel, 2)
		p.ClickElement("#cancel-confirmation")
		p.WaitForNoText(test.confirmLabel)
	}
	if actual := p.readStorage(); !maps.Equal(actual, expected) {
		t.Errorf("storage has the keys %v, expected %v with their values unchanged", actual.listKeys(""), expected.listKeys(""))
	}

	p.clickWithMouse("Discard", 1)
	p.WaitForElement(".danger:not([aria-disabled])")
	p.clickWithMouse("Discard for good", 1)
	p.WaitForNoText("A run did not finish")
}
