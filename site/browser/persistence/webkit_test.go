package persistence

import (
	"testing"

	"pare/site/browser"
)

func TestAPrivateWebKitWindowSavesReopensAndErases(t *testing.T) {
	p := browser.WebKit.OpenPage(t, "")
	p.UploadFiles("#open-files", p.WriteTempFile("trial.csv", generateCSV(1)), p.WriteTempFile("recipe.json", clusteringRecipe))
	p.ClickElement("#run")
	p.WaitForText(savedText)
	p.OpenResultTab("export")
	p.ClickLabel("Keep my rows")
	p.ClickLabel("Saved runs")
	p.WaitForText("Rows kept")

	p.ReloadPage()
	p.ClickElement("#runs a")
	p.WaitUntil(`document.querySelector("#verdict") && !document.body.innerText.includes("were not kept")`)

	p.ClickLabel("Privacy")
	p.ClickLabel("Erase everything")
	p.ClickLabel("Erase for good")
	p.WaitForText("Erased.")
}
