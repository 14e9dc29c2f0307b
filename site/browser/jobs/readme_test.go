package jobs

import (
	"testing"

	"pare/site/browser"
)

// With $SCREENSHOTS, this also takes the picture whose top is docs/result.png.
func TestTheFirstExampleNamesItsColumns(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.ClickElement("#example-wdbc")
	assertContains(t, "the verdict", p.GetText("#verdict"), "diagnosis", "always guessing “benign” gives 0.500")
	p.WaitForText("Saved in this browser")
	p.WaitForElement(".plot canvas")
	p.WaitForElement("#chosen-columns")
	saveScreenshot(p, "example")
}
