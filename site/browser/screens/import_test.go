package screens

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/core/table/load"
	"pare/site/browser"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBadFilesGetAMessageAndThePageStillWorks(t *testing.T) {
	p := browser.OpenPage(t, "")
	var imageBytes bytes.Buffer
	requireNoError(t, png.Encode(&imageBytes, image.NewGray(image.Rect(0, 0, 8, 8))))
	p.UploadFiles("#open-files", p.WriteTempFile("nothing.csv", ""))
	p.WaitForText("nothing.csv: the file is empty")
	p.UploadFiles("#open-files", p.WriteTempFile("cat.png", imageBytes.String()))
	p.WaitForText("cat.png: this is a picture")
	p.AssertAccessible()

	openFile(p, "words.csv", "colour,shape\n"+strings.Repeat("red,round\ngreen,square\nblue,round\n", 5))
	waitForPlans(p)
	p.ClickElement("#run-pca-vs-spqr")
	p.WaitForText("needs columns of numbers")
	p.NavigateTo("#/")

	openFile(p, "patients.csv", makePatientsCSV(60, 1))
	p.UploadFiles("#open-files", p.WriteTempFile("nothing.csv", ""))
	p.WaitForElement("#read-failure")
	p.ClickElement("#run-pca-vs-spqr") // the table that was open is still there
	p.WaitForElement("#verdict")
}

func TestFilesPastTheLimitAreRefused(t *testing.T) {
	p := browser.OpenPage(t, "")
	row := strings.Repeat("0,", 999) + "0\n"
	huge := p.WriteTempFile("huge.csv", strings.Repeat(row, 1000))
	requireNoError(t, os.Truncate(huge, load.PageLimits.MaxBytes+1)) // a hole, which takes no disk
	p.UploadFiles("#open-files", huge)
	p.WaitForText("huge.csv")
	assertContains(t, "the refusal", p.GetText("#read-failure"), "limit", "command line")

	// Members of a gzip file unpack one after another, so repeating one makes 4 GB from 8 MB.
	var member bytes.Buffer
	compressor := gzip.NewWriter(&member)
	_, err := compressor.Write([]byte(strings.Repeat(row, 2000)))
	requireNoError(t, err)
	requireNoError(t, compressor.Close())
	p.UploadFiles("#open-files", p.WriteTempFile("bomb.csv.gz", strings.Repeat(member.String(), 1000)))
	p.WaitForText("read bomb.csv.gz")
	assertContains(t, "the refusal", p.GetText("#read-failure"), "limit", "command line")

	openFile(p, "patients.csv", makePatientsCSV(20, 1))
}

// One tab serves for all of these, since starting it is most of their time.
func TestOpeningData(t *testing.T) {
	p := browser.OpenPage(t, "")
	fixEncoding(p)
	typeSeparator(p)
	pasteAndDrop(p)
	chooseSheet(t, p)
	dropLabelsWithData(p)
}

func typeSeparator(p *browser.Page) {
	openFile(p, "tildes.txt", "a~b~c\n1.5~2~8\n2.5~7~3\n3.5~4~6\n")
	p.SetFieldValue("#import-separator + input", "~")
	p.WaitForText("3 rows × 3 columns")
}

func fixEncoding(p *browser.Page) {
	p.UploadFiles("#open-files", p.WriteTempFile("towns.csv", "Gr\xf6\xdfe;H\xf6he\n1,5;2\n2,25;7\n3,5;4\n"))
	p.ClickElement("#read-failure .row .button")
	p.WaitForText("Größe")
	p.WaitForText("1.5 to 3.5")
	p.WaitUntil(`document.querySelector("#import-encoding").value === "windows-1252" && !document.querySelector("#read-failure")`)
}

func pasteText(p *browser.Page, text string) {
	browser.EvaluateScript[any](p, `((data) => (data.setData("text/plain", %s),
		document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, bubbles: true}))))(new DataTransfer())`, text)
}

func pasteAndDrop(p *browser.Page) {
	pasteText(p, "height\twidth\n1.5\t2\n3.5\t9\n2.5\t4\n")
	p.WaitForText("Pasted cells")
	p.WaitForText("3 rows × 2 columns")

	browser.EvaluateScript[any](p, `((data) => (%s.forEach((text, k) => data.items.add(new File([text], "part" + k + ".csv"))),
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true}))))(new DataTransfer())`, []string{makePatientsCSV(20, 1), makePatientsCSV(30, 2)})
	p.WaitForText("50 rows")
}

func chooseSheet(t *testing.T, p *browser.Page) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Visits")
	requireNoError(t, err)
	for sheet, rows := range map[string][][]any{
		"Sheet1": {{"a", "b"}, {1.5, 2}, {3.5, 9}},
		"Visits": {{"pulse", "weight", "age"}, {"61,5", 1.125, 33}, {"75,5", 2.375, nil}, {"68,5", 1.875, 41}},
	} {
		for i, row := range rows {
			requireNoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
	}
	requireNoError(t, book.MergeCell("Visits", "C2", "C3"))
	requireNoError(t, book.SetRowVisible("Visits", 4, false))
	content, err := book.WriteToBuffer()
	requireNoError(t, err)
	openFile(p, "clinic.xlsx", content.String())
	p.WaitForText("2 rows × 2 columns")
	p.SetFieldValue("#import-sheet", "Visits")
	p.WaitForText("3 rows × 3 columns")
	p.WaitForText("61.5 to 75.5")
	p.ClickElement("#import:not([open]) summary")
	p.WaitForText("1.125 to 2.375")
	p.WaitForText("copied to the cells that it covers: 1 cell")
	p.WaitForText("includes 1 hidden row")
	p.SetFieldValue("#import-hidden", "exclude")
	p.WaitForText("2 rows × 3 columns")
}

func TestGenesAsRowsWithLabelsFromASecondFile(t *testing.T) {
	const samples, genes = 60, 20_000
	rng := rand.New(rand.NewPCG(1, 0))
	var matrix, labels strings.Builder
	matrix.WriteString("gene")
	labels.WriteString("sample,class\n")
	for i := range samples {
		fmt.Fprintf(&matrix, ",s%d", i)
		fmt.Fprintf(&labels, "s%d,%s\n", samples-1-i, map[bool]string{true: "tumour", false: "normal"}[i < 25])
	}
	for j := range genes {
		fmt.Fprintf(&matrix, "\ngene%d", j+1)
		for range samples {
			fmt.Fprintf(&matrix, ",%.3f", rng.Float64())
		}
	}
	p := browser.OpenPage(t, "")
	openFile(p, "genes.csv", matrix.String())
	p.WaitForText("20,000 rows × 61 columns")
	p.ClickElement("#import summary")
	p.SetFieldValue("#import-transpose", "true")
	p.WaitForText("60 rows × 20,001 columns")
	p.UploadFiles("#add-labels", p.WriteTempFile("labels.csv", labels.String()))
	p.WaitForText("20,000 columns used · outcome: class")
	assertContains(t, "the outcome", waitForElementText(p, "#outcome-help", "rows"), "tumour (25 rows)", "normal (35 rows)")

	p.SetFieldValue("#column-search", "gene19") // 19, 190 to 199, 1900 to 1999 and 19000 to 19999
	p.WaitForText("1–25 of 1,111")
	p.ClickElement("#select-all")
	p.WaitForText("1,111 columns selected")
	p.ClickLabel("Ignore")
	p.WaitForText("18,889 columns used")
}

func dropLabelsWithData(p *browser.Page) {
	p.UploadFiles("#open-files", p.WriteTempFile("cells.csv", "id,size\na,1.5\nb,2.5\nc,9.5\nd,7.5\n"), p.WriteTempFile("kinds.csv", "id,class\nd,big\nc,big\nb,small\na,small\n"))
	p.ClickLabel("Use kinds.csv as labels")
	p.WaitForText("4 rows × 3 columns")
}
