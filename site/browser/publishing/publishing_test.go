// Package publishing tests the way from a teacher's table to a published lesson and the class's hand-ins.
package publishing

import (
	"archive/zip"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"pare/core/lesson"
	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

const (
	// secretMarker is in every cell and name that must not be published.
	secretMarker = "SECRET"
	// excludedValue is the pH of row 2, which soilRecipe excludes, and includedValue that of row 1.
	excludedValue, includedValue = 6.54321, 5.12345
	soilRecipe                   = `{"version": 2, "study": "compare", "seed": 3, "roles": {"soil": "outcome", "owner": "ignored"}, "exclude": [2],
		"pipelines": ["standardize"], "models": ["naive-bayes"], "settings": {"repeats": "1", "folds": "3"}}`
	question = `=Why is <img src=x onerror=alert(1)> text?`
)

func generateSoilCSV() string {
	text, rng := "sample_id,farm_id,owner,ph,nitrogen,soil\n", rand.New(rand.NewPCG(1, 1))
	for i := range 48 {
		ph := 5 + float64(i%2) + 0.6*rng.NormFloat64()
		if i < 2 {
			ph = []float64{includedValue, excludedValue}[i]
		}
		text += fmt.Sprintf("%[1]s-S%[2]d,%[1]s-F%[3]d,%[1]s-O%[4]d,%[5]v,%.2[6]f,%[7]s\n", secretMarker, i, i/4, i%3, ph, rng.Float64(), []string{"peat", "loam"}[i%2])
	}
	return text
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertContains(t testing.TB, actual string, expectedParts ...string) {
	t.Helper()
	for _, expected := range expectedParts {
		if !strings.Contains(actual, expected) {
			t.Errorf("expected %q in:\n%s", expected, actual)
		}
	}
}

// readVerdict returns the verdict's sentences, folded or not, in ascending order.
func readVerdict(p *browser.Page) string {
	p.WaitForElement("#verdict")
	return browser.EvaluateScript[string](p, `[...document.querySelectorAll("#verdict > p, #verdict-details li")].map((e) => e.textContent).sort().join("\n")`)
}

// confirmPublication accepts the prompt of one request. After a second request, the button would look enabled until
// the next render, and ignore a click.
func confirmPublication(p *browser.Page) (name, content string) {
	return p.CaptureDownload(func() { p.ClickLabel("Publish these rows") })
}

// decodeHostedFiles returns the concatenated contents of the hosted files that page embeds.
func decodeHostedFiles(t testing.TB, page string) (decoded string) {
	for _, match := range regexp.MustCompile(`id="hosted:[^"]*">([^<]*)<`).FindAllStringSubmatch(page, -1) {
		content, err := base64.StdEncoding.DecodeString(match[1])
		requireNoError(t, err)
		decoded += string(content)
	}
	return decoded
}

func encodeFloat(value float64) string {
	return string(binary.LittleEndian.AppendUint64(nil, math.Float64bits(value)))
}

func assertUsableAtBothWidths(p *browser.Page) {
	p.AssertAccessible()
	for _, width := range []int64{390, 1366} {
		p.SetViewport(width, 768)
		p.WaitUntil("document.documentElement.scrollWidth <= innerWidth")
	}
}

func downloadHandIn(p *browser.Page, name, answer string) string {
	p.SetFieldValue("#answer-1", answer)
	p.SetFieldValue("#student-name", name)
	_, page := p.CaptureDownload(func() { p.ClickElement("#hand-in") })
	return page
}

func TestFromATeachersTableToTheClassHandIns(t *testing.T) {
	teacher := browser.OpenPage(t, "")
	teacher.ClickElement("#example-iris")
	teacher.OpenResultTab("export")
	teacher.ClickElement("#publish")
	teacher.SetFieldValue("#lesson-title", secretMarker+" other run")
	teacher.NavigateTo("#/")
	csvPath := teacher.WriteTempFile(secretMarker+".csv", generateSoilCSV())
	teacher.UploadFiles("#open-files", csvPath, teacher.WriteTempFile("soil.recipe.json", soilRecipe))
	teacher.ClickElement("#run")
	verdict := readVerdict(teacher)
	teacher.WaitForText("Saved in this browser")
	teacher.OpenResultTab("export")
	teacher.ClickElement("#publish")
	assertContains(t, teacher.GetText("#publish-inventory"), "47 of 48 rows", "1, 3–48", "5 of 6 columns", "farm_id\tgroup\tsequence numbers")
	if title := browser.EvaluateScript[string](teacher, `document.querySelector("#lesson-title").value`); strings.Contains(title, secretMarker) {
		t.Errorf("the draft inherited the title %q", title)
	}
	teacher.SetFieldValue("#lesson-title", "Soil <b>types</b>")
	teacher.SetFieldValue("#lesson-questions", question)

	// The draft survives a reload, and publishing works offline.
	teacher.GoOffline()
	teacher.ReloadPage()
	teacher.UploadFiles("#required-files", csvPath)
	teacher.ClickElement("#publish-html")
	teacher.WaitForText("47 rows and 5 columns")
	assertUsableAtBothWidths(teacher)
	name, page := confirmPublication(teacher)
	hosted := decodeHostedFiles(t, page)
	assertContains(t, hosted, "nitrogen", encodeFloat(includedValue))
	for _, secret := range []string{secretMarker, "owner", encodeFloat(excludedValue)} {
		if strings.Contains(hosted, secret) {
			t.Errorf("the published data contains %q", secret)
		}
	}
	released, err := os.ReadFile(browser.GetArtifactPath(t, "bin/pare.html"))
	requireNoError(t, err)
	if regexp.MustCompile(`(<a id="start-fragment"|<script[^>]*"hosted:)[^<]*</\w+>\n`).ReplaceAllString(page, "") != string(released) {
		t.Error("apart from its hosted files, the published file differs from bin/pare.html")
	}

	student, pagePath := browser.New(t), teacher.WriteTempFile(name, page)
	student.URL = "file://" + pagePath // its content security policy forbids every connection
	student.NavigateTo("")
	student.WaitForText("Soil <b>types</b>")
	student.WaitForText("Ready offline")
	student.ClickElement("#lesson-run")
	if actual := readVerdict(student); actual != verdict {
		t.Errorf("the student's verdict is\n%s\nand the teacher's\n%s", actual, verdict)
	}
	student.ClickLabel("Change the settings")
	student.SetFieldValue("#seed", "4")
	student.ClickElement("#lesson-rerun")
	student.WaitForText("Your runs")
	reseededHandIn := downloadHandIn(student, "Bo", "<i>pH</i>")
	student.ReloadPage() // a stored run has no row data, and must reproduce too
	student.ClickLabel("Show run 1")
	student.WaitUntil(`document.activeElement.id === "shown-attempt"`)
	handIn := downloadHandIn(student, "Ada Ø", "=1+1")
	forged, err := lesson.ParseHandIn([]byte(handIn))
	requireNoError(t, err)
	forged.StudentName, forged.Lesson.Recipe.Seed = "Cy", 4

	teacher.NavigateTo("#/lessons")
	teacher.ClickLabel("Check hand-ins")
	teacher.UploadFiles("#hand-in-files", teacher.WriteTempFile("ada.html", handIn), teacher.WriteTempFile("bo.html", reseededHandIn),
		teacher.WriteTempFile("cy.html", lesson.HandInAttribute+`="`+forged.EncodeAttribute()+`"`),
		teacher.WriteTempFile("di.html", handIn[:strings.Index(handIn, lesson.HandInAttribute)+100]))
	teacher.WaitForText("The file di.html cannot be used: it is damaged")
	teacher.WaitForText("add the file or zip that you published")
	teacher.UploadFiles("#hand-in-files", pagePath)
	teacher.WaitForNoText("Not checked")
	assertContains(t, teacher.GetText("main"), "di.html cannot be used", "Soil <b>types</b>", question, "<i>pH</i>")
	assertUsableAtBothWidths(teacher)
	_, csv := teacher.CaptureDownload(func() { teacher.ClickLabel("as CSV") })
	assertContains(t, csv, "name,reproduces,1. "+question, "Ada Ø,Yes,'=1+1,As the lesson sets it", "Bo,Yes,<i>pH</i>,Changed: seed 4", "Cy,No,")

	assertRepublishedZipWorks(student, verdict)
}

// assertRepublishedZipWorks publishes the first run of student, who is in a single file, as a zip. It hosts that, and
// follows a lesson link to its table offline.
func assertRepublishedZipWorks(student *browser.Page, expectedVerdict string) {
	t := student.T
	runID := browser.EvaluateScript[string](student, `JSON.parse(Object.entries(sessionStorage).find(([key]) => key.startsWith("pare:lesson:"))[1]).Attempts[0].RunID`)
	student.NavigateTo("#/publish/" + runID)
	student.SetFieldValue("#lesson-title", "Demo")
	student.ClickElement("#publish-zip")
	_, content := confirmPublication(student)
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	requireNoError(t, err)
	visitor, directory := browser.New(t), t.TempDir()
	requireNoError(t, os.CopyFS(directory, archive))
	visitor.Server.SetDirectory(directory)
	visitor.NavigateTo("#/example/demo/run")
	visitor.OpenResultTab("export")
	visitor.ClickLabel("Make a lesson link")
	visitor.ClickLabel("Try it as a student")
	visitor.WaitForText("Ready offline")
	visitor.GoOffline()
	visitor.ReloadPage()
	visitor.ClickElement("#lesson-run")
	if actual := readVerdict(visitor); actual != expectedVerdict {
		t.Errorf("the visitor's verdict is\n%s\nand the teacher's\n%s", actual, expectedVerdict)
	}
}
