package persistence

import (
	"strings"
	"testing"

	"pare/site/browser"
)

func TestATabletWithoutOptionalAPIsSavesAndRequestsPersistence(t *testing.T) {
	p := openTab(t, `
		delete Navigator.prototype.deviceMemory;
		Object.defineProperty(navigator, "maxTouchPoints", {value: 5});
		delete StorageManager.prototype.estimate;
		StorageManager.prototype.persist = async () => (window.isPersisted = true);
		StorageManager.prototype.persisted = async () => Boolean(window.isPersisted);`)
	p.waitForRunCount(0)
	if browser.EvaluateScript[bool](p.Page, `document.querySelector("#open-project").hasAttribute("accept")`) {
		t.Error("the project input has an accept attribute, which disables .pare files on iPadOS")
	}
	p.runAndSave(comparisonRecipe)
	p.NavigateTo("#/privacy")
	p.WaitForText("has agreed to keep this storage")
	if text := p.GetText("main"); strings.Contains(text, "A fault in Pare") || strings.Contains(text, "The browser counts") {
		t.Errorf("without storage.estimate the page says:\n%s", text)
	}
}
