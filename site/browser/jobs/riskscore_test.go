package jobs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pare/core/result"
	"pare/site/browser"
)

// generateCohortCSV returns 10 columns, of which age, crp and smoker set the risk. ageOffset is added to every age.
func generateCohortCSV(seed uint64, ageOffset float64) string {
	rng := rand.New(rand.NewPCG(seed, 1))
	rows := [][]string{append(append([]string{"age", "crp", "smoker"}, generateNames("lab", 7)...), "outcome")}
	for range 300 {
		age, logCRP, smoker := 60+ageOffset+10*rng.NormFloat64(), rng.NormFloat64(), rng.IntN(2)
		outcome := map[bool]string{true: "sick", false: "healthy"}[(age-65)/9+logCRP+1.5*float64(smoker)+1.2*rng.NormFloat64() > 1]
		cells := []string{fmt.Sprintf("%.0f", age), fmt.Sprintf("%.2f", 3*math.Exp(logCRP)), []string{"never", "current"}[smoker]}
		rows = append(rows, append(append(cells, generateCells(rng, 7, 0, 0)...), outcome))
	}
	return writeCSV(rows)
}

func TestRiskScoreIsValidatedOnASecondFile(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.SetViewport(1366, 768)
	cohortPath, secondPath := p.WriteTempFile("cohort.csv", generateCohortCSV(1, 0)), p.WriteTempFile("second.csv", generateCohortCSV(2, 6))
	p.UploadFiles("#open-files", cohortPath, p.WriteTempFile("grid.json", `{"version": 2, "study": "compare", "seed": 1, "roles": {"outcome": "outcome"},
		"pipelines": ["log-skewed+anova:keep=3", "log-skewed+anova:keep=8", "log-skewed"], "models": ["logistic"], "settings": {"most": "8", "repeats": "1"}}`))
	p.ClickElement(`#run:not([aria-disabled="true"])`)
	p.WaitForText("Saved in this browser")
	p.ClickElement("#tab-columns")
	p.WaitForElement("[data-chart=volcano] canvas")
	assertContains(t, "the Columns tab", p.GetText("#panel-columns"), "higher in sick", "current: more often sick")
	saveScreenshot(p, "risk-columns")

	p.ClickElement("#tab-model")
	p.WaitForElement("[data-chart=decision_curve] canvas")
	modelText := p.GetText("#panel-model")
	assertContains(t, "the Model tab", modelText, "log odds of sick against healthy", "× age", "× ln(1 + crp / ", "not corrected for selection")
	// Index 22 is 0.20, after 0.001, 0.002 and 0.005. Each arrow key then adds 0.01.
	p.SetFieldValue("#threshold", "22")
	p.WaitForText("Not saved yet")
	browser.EvaluateScript[any](p, `document.querySelector("#threshold").focus()`)
	for _, expected := range []string{"0.21", "0.22"} {
		p.RunActions(chromedp.KeyEvent(kb.ArrowRight))
		p.WaitUntil(`document.querySelector("#threshold-control dd").textContent == "` + expected + `"`)
	}
	p.ClickElement("#save-threshold")
	p.WaitForNoText("Not saved yet")
	thresholdText := p.GetText("#threshold-control")
	p.AssertAccessible()
	saveScreenshot(p, "risk-model")

	p.ClickElement("#tab-export")
	_, recipe := p.CaptureDownload(func() { p.ClickLabel("Download the recipe") })
	p.ClickElement("#apply")
	p.UploadFiles("#apply-data", secondPath)
	assertContains(t, "the Apply screen", p.GetText("#verdict"), "“sick” where that class's probability is above 0.22.")
	p.ClickLabel("Open the validation")
	p.WaitForElement("[data-chart=calibration] canvas")
	saveScreenshot(p, "risk-validation")
	p.ReloadPage()
	p.WaitForText("Saved in this browser")
	assertContains(t, "the reopened validation", p.GetText("main"), "On 300 new rows, AUC is 0.", "shifted since training in age.")
	p.AssertAccessible()
	_, report := p.CaptureDownload(func() { p.ClickElement("#report") })

	directory := t.TempDir()
	runCommand := func(arguments ...string) string {
		output, err := exec.Command(browser.GetArtifactPath(t, "bin/pare"), append(arguments, "--out", directory)...).CombinedOutput()
		if err != nil {
			t.Fatalf("pare %v: %v\n%s", arguments, err, output)
		}
		return string(output)
	}
	_, equation, _ := strings.Cut(runCommand("run", p.WriteTempFile("recipe.json", recipe), cohortPath), "\nEquation\n")
	equation, _, _ = strings.Cut(equation, "\nprobability of sick")
	if termCount := strings.Count(equation, "×"); termCount < 3 || termCount > 8 {
		t.Errorf("the command line's equation has %d terms, expected 3 to 8:\n%s", termCount, equation)
	}
	assertContains(t, "the page's equation", modelText, strings.Fields(equation)...)
	runCommand("apply", filepath.Join(directory, "pipeline.pare-model.json"), secondPath)
	readNumbers := func(name string) (numbers []float64) {
		text, err := os.ReadFile(filepath.Join(directory, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range readCSV(t, string(text))[1:] {
			for _, cell := range row {
				if number, err := strconv.ParseFloat(cell, 64); err == nil {
					numbers = append(numbers, number)
				}
			}
		}
		return numbers
	}
	for _, score := range readNumbers("threshold.csv")[1:5] {
		assertContains(t, "the threshold control", thresholdText, result.AsPercent.FormatValue(score))
	}
	// These are seven scores, each with its two limits.
	for _, score := range readNumbers("validation.csv")[:21] {
		assertContains(t, "the validation's report", report, ">"+result.AsNumber.FormatValue(score)+"<")
	}
}
