package screens

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/site/browser"
)

// makeCustomersCSV has 60 young, 40 senior and 20 wealthy customers. The wealthy ones all have a PhD.
func makeCustomersCSV() string {
	lines, rng := []string{"customer,age,Education,income"}, rand.New(rand.NewPCG(1, 1))
	for i := range 120 {
		segment, education := []int{0, 0, 0, 1, 1, 2}[i%6], []string{"School", "College", "PhD"}[rng.IntN(3)]
		if segment == 2 {
			education = "PhD"
		}
		lines = append(lines, fmt.Sprintf("c%d,%.1f,%s,%.0f", i, []float64{28, 62, 30}[segment]+2*rng.NormFloat64(), education, []float64{30e3, 34e3, 80e3}[segment]+3e3*rng.NormFloat64()))
	}
	return strings.Join(lines, "\n")
}

func TestFindNameExportReopenAndApplyGroups(t *testing.T) {
	p := browser.OpenPage(t, "#/study/find-groups")
	p.SetViewport(1366, 768)
	customers := p.WriteTempFile("customers.csv", makeCustomersCSV())
	p.UploadFiles("#open-files", customers)
	p.WaitForText("will be tested for groups")
	p.ClickElement("#run")
	assertContains(t, "the verdict", p.GetText("#verdict"), "3 separate groups", "age", "income")
	p.WaitForText("Education: PhD (100 %)")
	p.WaitForText("Saved in this browser")

	p.ClickElement("#name-groups")
	p.SetFieldValue("#group-name-1", "Young, urban")
	p.SetFieldValue("#group-name-2", "Young, urban")
	p.ClickElement("#save-names")
	p.WaitForText("Two groups are named")
	p.SetFieldValue("#group-name-2", "Seniors")
	p.SetFieldValue("#group-name-3", "<b>Wealthy</b>")
	p.AssertAccessible()
	p.ClickElement("#save-names")
	p.WaitForNoText("Group 1")
	p.OpenResultTab("export")
	_, exported := p.CaptureDownload(func() { p.ClickElement("[data-export=labeled]") })
	lines := strings.Split(makeCustomersCSV(), "\n")
	assertContains(t, "the exported table", exported, lines[0]+",group\n", `,"Young, urban"`+"\nc1,", ",Seniors\nc4,", ",<b>Wealthy</b>\nc6,")

	// After a reload the names are there, and the file restores the map to the same run.
	p.ReloadPage()
	p.WaitForText("<b>Wealthy</b>")
	address := browser.EvaluateScript[string](p, "location.hash")
	p.ClickLabel("Show it again")
	p.UploadFiles("#required-files", customers)
	p.WaitForElement("[data-chart=view] canvas")
	p.OpenResultTab("export")
	p.ClickElement("#apply")
	p.UploadFiles("#required-files, #apply-data", p.WriteTempFile("new.csv", "income,age,customer,Education\n79000,31,n1,PhD\n33000,60,n2,None\n"))
	p.WaitForElement("#verdict")
	_, assigned := p.CaptureDownload(func() { p.ClickLabel("Download Memberships as CSV") })
	assertContains(t, "the new rows", assigned, "n1,3,<b>Wealthy</b>", "n2,2,Seniors")

	// Another variant is a new run without the names. A click near the dendrogram's top cuts it in two.
	p.NavigateTo(address)
	p.SetFieldValue("#control-variant", "hierarchical")
	p.ClickElement("#apply-controls:not([aria-disabled])")
	p.WaitForElement("[data-chart=heatmap] canvas")
	p.WaitForNoText("Seniors")
	p.WaitForElement("[data-chart=dendrogram] canvas")
	browser.EvaluateScript[any](p, `(() => {
		const canvas = document.querySelector("[data-chart=dendrogram] canvas"), box = canvas.getBoundingClientRect();
		for (const type of ["pointerdown", "pointerup"]) canvas.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: box.left + 200, clientY: box.top + 24 }));
	})()`)
	p.WaitForText("The 2 clusters shown")
}
