// Package applying tests saved models and recipes in the page.
package applying

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

// dropFile drops a text file on the page.
func dropFile(p *browser.Page, name, content string) {
	p.T.Helper()
	browser.EvaluateScript[bool](p, `(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %s));
		return document.querySelector("main").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})()`, content, name)
}

func saveScreenshot(p *browser.Page, name string) {
	if directory := os.Getenv("SCREENSHOTS"); directory != "" {
		p.SaveScreenshot(filepath.Join(directory, name+".png"))
	}
}

// generatePatients returns a table in which old age predicts the outcome, and -1 is a missing cholesterol value.
func generatePatients() string {
	rng := rand.New(rand.NewPCG(1, 2))
	text := "mrn,age,chol,site,smoker,outcome\n"
	for i := range 80 {
		cholesterol := fmt.Sprintf("%.1f", 5+float64(i%2)+rng.Float64())
		if i%7 == 0 {
			cholesterol = "-1"
		}
		text += fmt.Sprintf("P%03d,%d,%s,%s,%s,%s\n", i, 30+35*(i%2)+rng.IntN(25), cholesterol,
			[]string{"01", "NA", "A3"}[rng.IntN(3)], []string{"True", "False"}[rng.IntN(2)], []string{"well", "sick"}[i%2])
	}
	return text
}

func formatRecipe(missingCodes, model string) string {
	return fmt.Sprintf(`{"version": 1, "study": "compare", "import": {"missing": %q}, "pipelines": ["standardize"], "models": [%q],
		"settings": {"folds": "2", "repeats": "1"}}`, missingCodes, model)
}

// runAndDownloadModel runs the set-up that is showing, and downloads its model.
func runAndDownloadModel(p *browser.Page) (name, content string) {
	p.T.Helper()
	p.ClickElement("#run")
	p.OpenResultTab("export")
	return p.CaptureDownload(func() { p.ClickElement(`[data-export="model"]`) })
}

// applyToFile drops new data on the Apply screen, and returns the lines of the downloaded predictions.
func applyToFile(p *browser.Page, name, content string) []string {
	p.T.Helper()
	dropFile(p, name, content)
	return downloadPredictions(p, name)
}

func downloadPredictions(p *browser.Page, dataName string) []string {
	p.T.Helper()
	p.WaitForText("of " + dataName + ".")
	name, text := p.CaptureDownload(func() { p.ClickLabel("Download Predictions as CSV") })
	if expected := strings.TrimSuffix(dataName, filepath.Ext(dataName)) + "-predictions.csv"; name != expected {
		p.T.Errorf("the download is named %s, expected %s", name, expected)
	}
	return strings.Split(strings.TrimSpace(text), "\n")
}

func writeWorkbook(t *testing.T, rows ...[]any) string {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "book.xlsx")
	for i, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRecipeThenModelThenNewFiles(t *testing.T) {
	p := browser.OpenPage(t, "#/data")
	recipe := formatRecipe("-1", "logistic")
	dropFile(p, "data.json", `[{"age": 3}]`)
	p.WaitForText("Pare does not read data from JSON")
	dropFile(p, "misspelt.json", strings.Replace(recipe, "missing", "mising", 1))
	p.WaitForText(`unknown key "mising"`)

	// The recipe fits the table that is open, but is meant for the next one.
	dropFile(p, "other.csv", "x,y,class\n"+strings.Repeat("1.5,2,a\n2.5,1,b\n3.5,4,a\n", 9))
	p.WaitForElement("#columns")
	dropFile(p, "recipe.json", "\ufeff"+recipe)
	p.WaitForText("or open the data to use it on")
	saveScreenshot(p, "recipe-waiting")
	dropFile(p, "patients.csv", generatePatients())
	p.WaitForText("The recipe is loaded. Check it")
	modelName, model := runAndDownloadModel(p)
	if !strings.HasPrefix(modelName, "patients-") || !strings.HasSuffix(modelName, ".pipeline.pare-model.json") {
		t.Errorf("the model is named %s", modelName)
	}

	dropFile(p, modelName, model)
	p.WaitForText("Outcome: outcome (sick and well)")
	p.WaitForText("Logistic regression")
	const header = "mrn,age,chol,site,smoker\n"
	expected := applyToFile(p, "blank.csv", header+"007,80,,01,True\n007,35,5.5,NA,False\n")
	if len(expected) != 3 || !strings.HasPrefix(expected[1], "007,sick,") || !strings.HasPrefix(expected[2], "007,well,") {
		t.Fatalf("the predictions are %q", expected)
	}
	if alone := applyToFile(p, "alone.csv", header+"007,80,-1.0,01,True\n"); alone[1] != expected[1] {
		t.Errorf("with the recipe's missing-value code, the row alone gives %q, expected %q", alone[1], expected[1])
	}
	p.UploadFiles("#apply-data", writeWorkbook(t, []any{"mrn", "Age", "CHOL", "site", "smoker"}, []any{"007", 35, 5.5, "NA", false}))
	if fromWorkbook := downloadPredictions(p, "book.xlsx"); fromWorkbook[1] != expected[2] {
		t.Errorf("the workbook gives %q, expected %q", fromWorkbook[1], expected[2])
	}

	applyToFile(p, "faulty.csv", "# exported today\nmrn,age,chol,site,smoker,outcome\na,,1750 g,01,True,sick\nb,,2100 g,A3,True,dead\n")
	p.WaitForText("there is no value in “age” and another unit in “chol”")
	p.WaitForText("the 1 row of “dead”")
	p.WaitForText("exported today")
	saveScreenshot(p, "problems")

	if long := applyToFile(p, "long.csv", header+strings.Repeat("007,80,,01,True\n", 60_000)); len(long) != 60_001 || long[60_000] != expected[1] {
		t.Errorf("the long file gives %d lines, the last %q; expected 60,001, the last %q", len(long), long[len(long)-1], expected[1])
	}
	p.WaitForText("of 60,000 rows. The CSV file has them all.")

	applyToFile(p, "limit.csv", header+"007,80,<4.5,01,True\n")
	p.ClickElement(`#notices [data-setting="censored"]`)
	p.WaitForText("no value in")

	dropFile(p, "renamed.csv", "mrn,years,chol,site,smoker,ward\n007,80,,01,True,x\n")
	p.WaitForText("lacks 1 column that the pipeline needs (age)")
	saveScreenshot(p, "mapping")
	p.AssertAccessible()
	p.SetFieldValue("#map-1", "years")
	if mapped := downloadPredictions(p, "renamed.csv"); mapped[1] != expected[1] {
		t.Errorf("with a mapping the row gives %q, expected %q", mapped[1], expected[1])
	}

	dropFile(p, "edited.json", strings.Replace(model, `"method":"standardize"`, `"method":"center"`, 1))
	p.WaitForText("was edited or is damaged")
	p.WaitForNoText("Download Predictions as CSV")

	// Reading for the model must not have replaced the open table, and the recipe no longer waits.
	p.NavigateTo("#/data")
	p.WaitForText("80 rows × 6 columns")
	messages := strings.Repeat("ham\tlate for lunch on the train %d\nspam\tclaim your free cash prize %d\n", 20)
	var numbers []any
	for i := range 40 {
		numbers = append(numbers, i)
	}
	dropFile(p, "sms.tsv", fmt.Sprintf(messages, numbers...))
	p.WaitUntil(`document.querySelector("h1").textContent === "sms.tsv"`)
	dropFile(p, "recipe.json", formatRecipe("", "naive-bayes"))
	p.WaitForText("Run it on this table")
	secondName, secondModel := runAndDownloadModel(p)
	if !strings.HasPrefix(secondName, "sms-") {
		t.Errorf("the second model is named %s", secondName)
	}
	dropFile(p, secondName, secondModel)
	p.WaitForText("(ham and spam)")
	lines := applyToFile(p, "messages.txt", "Congratulations, claim your free prize\nLate for lunch\n")
	if len(lines) != 3 || !strings.HasPrefix(lines[1], "1,spam,") || !strings.HasPrefix(lines[2], "2,ham,") {
		t.Errorf("the predictions are %q", lines)
	}
}
