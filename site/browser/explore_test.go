package browser

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Text that HTML, ECharts' templates or a spreadsheet would act on.
const (
	markupName   = `<img src=x onerror=alert(1)>`
	markupLabel  = `</svg><script>x()</script>`
	formulaLabel = `={a}+{b|c}`
)

// openExploreWithOutlier opens Explore on 60 ordinary rows in two groups and, as row 61,
// one far along the first component.
func openExploreWithOutlier(t *testing.T) *Page {
	rng := rand.New(rand.NewPCG(1, 2))
	text := "id," + markupName + ",b,c,d,class\n"
	for i := range 61 {
		centre := float64(i%2) + 30*float64(i/60)
		text += fmt.Sprintf("person-%d", i+1)
		for range 4 {
			text += fmt.Sprintf(",%.3f", centre+rng.NormFloat64())
		}
		text += "," + []string{markupLabel, formulaLabel}[i%2] + "\n"
	}
	p := OpenPage(t, "")
	p.SetViewport(1280, 900)
	p.UploadFiles("#open-files", p.WriteTempFile("outlier.csv", text))
	p.WaitForElement("#outcome")
	p.NavigateTo("#/explore")
	p.WaitForElement("[data-table=choices]")
	return p
}

// plotBox is where a chart is in the window.
type plotBox struct{ Left, Top, Right, Bottom float64 }

// waitForPlot scrolls to a chart and waits until it is up to date.
func waitForPlot(p *Page, selector string) plotBox {
	p.T.Helper()
	p.WaitUntil(`((e) => e && (e.scrollIntoView({block: "center", behavior: "instant"}), e.ariaBusy === "false" && e.querySelector("canvas")))(document.querySelector(%s))`, selector)
	return EvaluateScript[plotBox](p, `(document.querySelector(%[1]s).scrollIntoView({block: "center", behavior: "instant"}), document.querySelector(%[1]s).getBoundingClientRect())`, selector)
}

func dragMouse(p *Page, x0, y0, x1, y1 float64) {
	p.T.Helper()
	left := chromedp.ButtonType(input.MouseButtonLeft)
	p.RunActions(chromedp.MouseEvent(chromedp.MousePressed, x0, y0, left), chromedp.MouseEvent(chromedp.MouseMoved, x1, y1, left),
		chromedp.MouseEvent(chromedp.MouseReleased, x1, y1, left))
}

const scoresPlot = "#explore-0-0"

func TestExploreSelectsAndExcludesRows(t *testing.T) {
	p := openExploreWithOutlier(t)
	before := p.GetText(".explore-summary p")
	box := waitForPlot(p, scoresPlot)
	dragMouse(p, box.Right-90, box.Top+2, box.Right-2, box.Bottom-2)
	p.WaitForText("1 row selected")
	if rows := p.GetText("[data-table=selected]"); !strings.Contains(rows, "person-61") || !strings.Contains(rows, markupLabel) {
		t.Errorf("the selected rows are %q", rows)
	}
	p.AssertAccessible()

	p.ClickElement("#explore-exclude")
	p.WaitForText("Of 60 rows")
	p.ClickElement("#explore-undo") // the button disappears
	p.WaitForText("Of 61 rows")
	p.WaitUntil(`document.activeElement.id === "explore-find"`)
	p.SetFieldValue("#explore-find", "person-61")
	p.ClickElement("#explore-exclude")
	p.WaitForText("1 row excluded, here and in later runs: row 61.")
	p.WaitForText("Of 60 rows")
	if after := p.GetText(".explore-summary p"); after == before {
		t.Errorf("the components did not change: %s", after)
	}
	p.SetFieldValue("#explore-find", "2-4, person-9")
	p.WaitForText("4 rows selected")
	p.ClickElement("#explore-exclude")
	p.WaitForText("Of 56 rows")
	p.ClickElement("#explore-undo")
	p.WaitForText("Of 60 rows")
	p.SetFieldValue("#explore-group", "0")
	p.WaitForText("30 rows selected")

	p.NavigateTo("#/study/compare-clusters")
	p.ClickElement("#run")
	p.WaitUntil(`document.body.textContent.includes("You excluded 1 row before this run.")`) // among the folded notices
	_, page := p.CaptureDownload(func() { p.ClickElement("#report") })
	if !strings.Contains(page, "<dt>Rows excluded</dt><dd>61</dd>") {
		t.Error("the report does not record the excluded row")
	}
	p.NavigateTo("#/explore")
	p.ClickLabel("Include all rows")
	p.WaitForText("Of 61 rows")
	p.ClickLabel("Beyond T²")
	p.WaitUntil(`document.querySelector("[data-table=selected]")?.innerText.includes("person-61")`)
}

func TestChartsKeepHostileTextAsTextAndDownload(t *testing.T) {
	p := openExploreWithOutlier(t)
	p.ClickLabel("Group ellipses")
	p.WaitForNoText("An ellipse would hold")
	box, tooltip := waitForPlot(p, scoresPlot), ""
	x, y := box.Right-34, box.Top // the outlier is at the right end of the axis, at some height
	for ; y < box.Bottom && tooltip == ""; y += 4 {
		p.RunActions(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
		tooltip = EvaluateScript[string](p, `document.querySelector(".tooltip")?.textContent ?? ""`)
	}
	if !strings.Contains(tooltip, "id: person-61\nclass: "+markupLabel) || EvaluateScript[bool](p, `Boolean(document.querySelector("main img, main script"))`) {
		t.Errorf("the tooltip is %q", tooltip)
	}
	dragMouse(p, x, y-4, x, y-4)
	p.WaitForText("1 row selected")

	p.ClickLabel("Biplot arrows")
	p.ClickLabel("Export Biplot")
	name, svg := p.CaptureDownload(func() { p.ClickLabel("Download Biplot as SVG") })
	content := extractSVGText(t, svg)
	for _, expected := range []string{markupLabel, formulaLabel, "<img src=", "PC1 ("} {
		if name != "biplot.svg" || !strings.Contains(content, expected) {
			t.Errorf("%s lacks %q: it says %q", name, expected, content)
		}
	}
	_, picture := p.CaptureDownload(func() { p.ClickLabel("Download Biplot as PNG") })
	if coloured := countColouredPixels(t, picture); coloured < 5000 {
		t.Errorf("the PNG has %d coloured pixels", coloured)
	}
	_, text := p.CaptureDownload(func() { p.ClickLabel("Download Biplot as CSV") })
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) != 62 || records[2][1] != "person-2" || records[2][2] != "'"+formulaLabel {
		t.Errorf("the CSV is %.300q: %v", text, err)
	}
	p.ClickLabel("Numbers of Biplot")
	p.WaitUntil(`document.querySelector(".chart tbody")?.innerText.includes("person-2")`)

	p.ClickLabel("Export Scores in 3-D")
	getCloudPoints := func() string {
		_, svg := p.CaptureDownload(func() { p.ClickLabel("Download Scores in 3-D as SVG") })
		_, first, _ := strings.Cut(svg, "<polyline points=")
		return first[:20]
	}
	initialPoints, box := getCloudPoints(), waitForPlot(p, "#explore-0-1")
	dragMouse(p, box.Left+100, box.Top+100, box.Left+160, box.Top+120)
	if getCloudPoints() == initialPoints {
		t.Error("dragging did not turn the 3-D chart")
	}
}

// extractSVGText returns the text of a well-formed SVG file that holds nothing but drawing.
func extractSVGText(t *testing.T, svg string) (content string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return content
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			content += string(token)
		case xml.StartElement:
			if name := token.Name.Local; name == "script" || name == "img" || name == "image" || name == "foreignObject" {
				t.Errorf("the SVG has the element %s", name)
			}
		}
	}
}

func countColouredPixels(t *testing.T, file string) (count int) {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if red, _, blue, _ := picture.At(x, y).RGBA(); max(red, blue)-min(red, blue) > 0x4000 {
				count++
			}
		}
	}
	return count
}

func TestTheReportStandsAloneAndHasRowsOnlyIfAsked(t *testing.T) {
	p := openExploreWithOutlier(t)
	p.NavigateTo("#/study/pca-vs-spqr")
	p.ClickElement("#run")
	headline := p.GetText("#verdict .headline")
	_, plain := p.CaptureDownload(func() { p.ClickElement("#report") })
	p.OpenResultTab("export")
	p.ClickElement("#with-rows")
	_, full := p.CaptureDownload(func() { p.ClickElement("#report") })
	if strings.Contains(plain, "person-") || !strings.Contains(plain, "is left out") || strings.Contains(full, "is left out") ||
		strings.Count(full, "<svg") <= strings.Count(plain, "<svg") {
		t.Errorf("the reports have %d and %d charts, and the wrong rows", strings.Count(plain, "<svg"), strings.Count(full, "<svg"))
	}

	p.RunActions(chromedp.Navigate("file://" + p.WriteTempFile("report.html", full)))
	p.ClickLabel("The recipe")
	for _, text := range []string{headline, markupName, "Methods", "outlier.csv, 61 rows × 6 columns", "SHA-256", `"study": "pca-vs-spqr"`} {
		p.WaitForText(text)
	}
	if n := EvaluateScript[int](p, `document.querySelectorAll("script, img, link, iframe, [src], [href], [onerror]").length + performance.getEntriesByType("resource").length`); n > 0 {
		t.Errorf("the report has %d scripts or references", n)
	}
	if n := EvaluateScript[int](p, `document.querySelectorAll("figure svg:has(path):has(text)").length`); n < 8 {
		t.Errorf("the report has %d charts", n)
	}
	p.AssertAccessible()
}
