package screens

import (
	"slices"
	"strings"
	"testing"

	"pare/core/example"
	"pare/core/run"
	"pare/site/browser"
)

func TestEveryStudyRunsOnItsExample(t *testing.T) {
	for _, st := range run.Studies {
		t.Run(st.ID, func(t *testing.T) {
			k := slices.IndexFunc(example.All, func(e *example.Example) bool { return e.Study == st.ID && !e.IsLarge })
			if k < 0 {
				t.Fatal("the study has no small example")
			}
			p := browser.OpenPage(t, "#/studies")
			p.ClickElement("#example-" + example.All[k].ID)
			if headline := p.GetText("#verdict .headline"); len(strings.Fields(headline)) < 5 || strings.Contains(headline, "NaN") {
				t.Errorf("the verdict is %q", headline)
			}
			p.WaitUntil(`[...document.querySelectorAll(".plot")].every((plot) => !plot.checkVisibility() || plot.querySelector("canvas"))`)
			p.WaitForText("Saved in this browser")
			if text := p.ReadResultTabs(); strings.Contains(text, "A fault in Pare") || strings.Contains(text, "were not kept") {
				t.Errorf("part of the result is missing:\n%s", text)
			}
		})
	}
}

func TestEditingTheGrid(t *testing.T) {
	p := browser.OpenPage(t, "#/study/compare")
	p.UploadFiles("#open-files", p.WriteTempFile("patients.csv", makePatientsCSV(60, 1)))
	waitForPlans(p)
	shrinkGrid(p)
	p.ClickElement("#default-search")
	p.WaitUntil(`!document.querySelector("#grid") && document.querySelector("#plan").innerText.includes("A search for classification")`)
	shrinkGrid(p)
	p.SetFieldValue("#outcome", "")
	p.WaitForText("needs an outcome")
	p.SetFieldValue("#outcome", "class")
	p.WaitForText("with 1 model")
	p.SetFieldValue("#pipelines-text", "none\ninfo-gian")
	p.WaitForText(`There is no method "info-gian"`)
	p.WaitForElement("#run[aria-disabled]")
	p.ClickElement("#pipelines-mode")
	p.SetFieldValue("#pipelines-sizes", "1, 2")
	p.WaitUntil(`document.querySelector("#pipelines-2-sizes").value === "1, 2"`)
	p.SetFieldValue("#pipelines-add", "variance")
	p.ClickElement("#pipelines-add-confirm:not([aria-disabled])")
	p.WaitForElement("#pipelines-3")
	p.ClickLabel("Remove All columns")
	p.WaitForNoText("All columns\n")
	p.ClickElement("#models-mode")
	p.SetFieldValue("#models-add", "knn")
	p.ClickElement("#models-add-confirm:not([aria-disabled])")
	p.ClickElement("#models-2 [aria-expanded]")
	p.SetFieldValue("#models-2-step1-k", "7")
	p.WaitForText("(k = 7)")
	p.SetFieldValue("#setting-folds", "1.5")
	p.WaitForElement("#setting-folds[aria-invalid]")
	p.WaitForElement("#run[aria-disabled]")
	p.AssertAccessible()
	p.SetFieldValue("#setting-folds", "4")
	p.WaitForText("4-fold")
	r, _ := downloadRecipe(p)
	assertContains(t, "the pipelines", strings.Join(r.Pipelines, " "), "info-gain:keep=1", "info-gain:keep=2", "variance:keep=1", "variance:keep=2")
	assertContains(t, "the models", strings.Join(r.Models, " "), "naive-bayes", "knn:k=7")
}

func TestCompareThenApply(t *testing.T) {
	p := browser.OpenPage(t, "")
	training := makePatientsCSV(80, 1)
	openFile(p, "patients.csv", training)
	shrinkGrid(p)
	p.ClickElement("#run")
	assertContains(t, "the verdict", p.GetText("#verdict .headline"), "dose")
	p.ClickLabel("Rename")
	p.SetFieldValue("#run-name", "Discarded")
	p.ClickElement("#cancel-name")
	p.WaitUntil(`!document.querySelector("#run-name") && document.title === "Predict · Pare"`)
	p.ClickLabel("Rename")
	p.SetFieldValue("#run-name", "Dose alone")
	p.ClickElement("#save-name")
	p.WaitUntil(`document.title === "Dose alone · Pare"`)
	p.WaitForText("Saved in this browser")
	p.AssertAccessible()
	_, report := p.CaptureDownload(func() { p.ClickElement("#report") })
	assertContains(t, "the report", report, "Dose alone", "<svg")

	p.OpenResultTab("diagnostics")
	p.ClickElement("#follow-ups .button")
	p.WaitUntil(`document.querySelector("#verdict") && document.title !== "Dose alone · Pare"`)
	assertContains(t, "the follow-up's verdict", p.GetText("#verdict"), "shuffle")
	p.WaitForText("Saved in this browser")

	// After a reload the rows are gone, so an export asks for the file and checks it.
	p.ReloadPage()
	p.OpenResultTab("export")
	p.ClickElement("[data-export=model]")
	p.UploadFiles("#required-files", p.WriteTempFile("patients.csv", makePatientsCSV(80, 9)))
	p.WaitForText("not the file that the run used")
	name, model := p.CaptureDownload(func() { p.UploadFiles("#required-files", p.WriteTempFile("patients.csv", training)) })

	p.NavigateTo("#/")
	p.UploadFiles("#open-files", p.WriteTempFile(name, model), p.WriteTempFile("wrong.csv", "age,pulse\n51.5,70.5\n63.5,61.5\n"))
	p.WaitForText("wrong.csv lacks 1 column that the pipeline needs (dose)")
	p.UploadFiles("#apply-data", p.WriteTempFile("new.csv", "dose,id\n7.9,n1\n0.2,n2\n8.4,n3\n"))
	p.WaitForElement("#verdict")
	_, predictions := p.CaptureDownload(func() { p.ClickLabel("Download Predictions as CSV") })
	assertContains(t, "the predictions", predictions, "n1,ill", "n2,well", "n3,ill")
	p.AssertAccessible()
}

func TestARunWithoutItsRowsAsksForTheFile(t *testing.T) {
	p := browser.OpenPage(t, "")
	openFile(p, "patients.csv", makePatientsCSV(60, 1))
	p.ClickElement("#run-pca-vs-spqr")
	verdict := p.GetText("#verdict")
	p.WaitForText("Saved in this browser")
	_, without := p.CaptureDownload(func() { p.ClickElement("#report") })
	p.OpenResultTab("export")
	p.ClickElement("#with-rows")
	if _, with := p.CaptureDownload(func() { p.ClickElement("#report") }); len(with) <= len(without) {
		t.Errorf("the report has %d bytes by default, and %d with data rows", len(without), len(with))
	}
	address := browser.EvaluateScript[string](p, "location.hash")
	p.ReloadPage()
	p.ClickLabel("Show it again")
	p.UploadFiles("#required-files", p.WriteTempFile("patients.csv", makePatientsCSV(60, 1)))
	p.WaitUntil(`document.querySelector("#verdict") && !document.body.innerText.includes("were not kept")`)
	if repeated := p.GetText("#verdict"); repeated != verdict {
		t.Errorf("the verdict was %q and is now %q", verdict, repeated)
	}
	if now := browser.EvaluateScript[string](p, "location.hash"); now != address {
		t.Errorf("showing the rows of %s made another run, %s", address, now)
	}
}

func TestSearchingASecondFile(t *testing.T) {
	p := browser.OpenPage(t, "")
	openFile(p, "known.csv", makePatientsCSV(80, 1))
	p.ClickElement("#import summary")
	p.UploadFiles("#add-search", p.WriteTempFile("unknown.csv", "id,age,dose,weight,pulse\nn1,50,8.2,70,70\nn2,45,0.1,72,66\nn3,55,7.7,64,74\n"))
	p.WaitForText("83 rows")
	p.NavigateTo("#/study/pca-dimensions")
	waitForPlans(p)
	p.ClickElement("#run")
	assertContains(t, "the verdict", p.GetText("#verdict"), "of the 3 rows")
}

func TestCancel(t *testing.T) {
	p := browser.OpenPage(t, "")
	openFile(p, "many.csv", makePatientsCSV(40_000, 1))
	p.ClickElement("#run-pca-vs-spqr")
	waitForElementText(p, "#progress", "Running")
	p.NavigateTo("#/studies")
	p.ClickLabel("Watch") // the run follows the user
	p.WaitUntil(`location.hash === "#/running" && !document.querySelector("#status #progress")`)
	p.ClickLabel("Cancel")
	p.WaitForText("The run was cancelled")
	p.ClickLabel("Back to the data")
	p.WaitForText("40,000 rows")
	openFile(p, "few.csv", makePatientsCSV(40, 1))
	p.ClickElement("#run-pca-vs-spqr")
	p.WaitForElement("#verdict")
}
