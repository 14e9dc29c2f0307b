package screens

import (
	"testing"

	"pare/site/browser"
)

func TestNoticesUndoAndProseLeavesTheTableOpen(t *testing.T) {
	p := browser.OpenPage(t, "")
	openFile(p, "sales.csv", "region,age,units\nnorth,59,5\nnorth,999,9\nnorth,35,9\nsouth,50,6\nsouth,999,7\nsouth,24,9\nTotal,,45\n")
	p.WaitForText("6 rows × 3 columns")
	p.WaitForText("999 in “age” (2 cells)")
	p.AssertAccessible()

	pasteText(p, "Meeting notes\n\nThe samples go to the lab on Monday.\nThe reagents have to be ordered again.\n")
	p.WaitForText("running text")
	p.WaitForText("6 rows × 3 columns")

	p.ClickElement(`#notices [data-setting="totals"]`)
	p.WaitForText("7 rows × 3 columns")
	p.ClickElement(`#notices [data-setting="codes"]`)
	p.WaitForNoText("999 in “age”")
	p.WaitUntil(`document.querySelector("#import-totals").value === "keep" && document.querySelector("#import-codes").value === "keep"`)

	pasteText(p, "see you at the station\nwin a prize right now\nok then call me later\n")
	p.ClickLabel("Open it as one column of text")
	p.WaitForText("3 rows × 1 column")
}
