package measures

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"pare/site/browser"
)

// tableShape describes a generated table. A mixed one also has an identifier, a time, free text, a category and
// missing values.
type tableShape struct {
	rowCount, columnCount int
	isMixed               bool
}

func (s tableShape) String() string {
	return fmt.Sprintf("%dx%d%s", s.rowCount, s.columnCount, map[bool]string{true: "-mixed"}[s.isMixed])
}

// writeCSV writes normal variates, about 9.5 bytes per cell, with a class column last, and returns the file's path.
func (s tableShape) writeCSV(p *browser.Page) string {
	var out bytes.Buffer
	rng := rand.New(rand.NewPCG(1, 2))
	if s.isMixed {
		out.WriteString("id,time,note,colour,")
	}
	for j := range s.columnCount {
		fmt.Fprintf(&out, "x%d,", j+1)
	}
	out.WriteString("class\n")
	for i := range s.rowCount {
		if s.isMixed {
			fmt.Fprintf(&out, `S%d,%s,"lot %x, batch %x of site %x",%s,`, i, time.Unix(1e9+rng.Int64N(1e8), 0).UTC().Format(time.DateTime),
				rng.IntN(200), rng.IntN(200), rng.IntN(200), []string{"red", "green", "dark blue"}[rng.IntN(3)])
		}
		for j := range s.columnCount {
			if !s.isMixed || rng.IntN(30) > 0 {
				out.Write(strconv.AppendFloat(out.AvailableBuffer(), rng.NormFloat64()+float64(i%2)/float64(j+1), 'f', 6, 64))
			}
			out.WriteByte(',')
		}
		out.WriteString([]string{"a\n", "b\n"}[i%2])
	}
	return p.WriteTempFile("table.csv", out.String())
}

// benchmarkShapes calls measure, for a table of each shape, with a new page and the path of the table's file.
func benchmarkShapes(b *testing.B, measure func(b *testing.B, p *browser.Page, path string)) {
	for _, shape := range []tableShape{{1000, 20, false}, {100_000, 100, false}, {1_000_000, 10, false}, {60, 20_000, false}, {100_000, 10, true}} {
		b.Run(shape.String(), func(b *testing.B) {
			p := openPage(b, "")
			measure(b, p, shape.writeCSV(p))
		})
	}
}

// BenchmarkDefaults runs Explore, Predict and Find groups at their defaults, twice in turn on one table, so that each
// step's peak memory includes what the others left cached.
func BenchmarkDefaults(b *testing.B) {
	benchmarkShapes(b, func(b *testing.B, p *browser.Page, path string) {
		p.UploadFiles("#open-files", path)
		for _, step := range slices.Repeat([][3]string{
			{"explore", `nav a[href="#/explore"]`, "[data-table=choices]"},
			{"predict", "#run-compare", "#verdict .headline"},
			{"find-groups", "#run-find-groups", "#verdict .headline"},
		}, 2) {
			p.WaitForElement("#run-compare:enabled")
			seconds := measureSeconds(p, func() { p.ClickElement(step[1]) }, step[2])
			b.Run(step[0], func(b *testing.B) { reportMetrics(b, p, seconds) })
			p.NavigateTo("#/data")
		}
	})
}

// cheapRecipe has one fast candidate, so that its run is mostly the evidence table, the model card and saving.
const cheapRecipe = `{"version": 1, "study": "compare", "seed": 1, "roles": {"class": "outcome"}, "pipelines": ["variance:keep=80%+standardize"], "models": ["naive-bayes"],
	"settings": {"repeats": "1", "folds": "3", "leakage": "false"}}`

// BenchmarkFeatures uses each feature in turn, in one page. A worker never returns memory, so a step's peak includes
// what earlier steps left in its workers.
func BenchmarkFeatures(b *testing.B) {
	benchmarkShapes(b, func(b *testing.B, p *browser.Page, path string) {
		reportStep := func(name string, seconds float64) {
			b.Run(name, func(b *testing.B) { reportMetrics(b, p, seconds) })
		}
		measureClick := func(name, clickSelector, selector string) {
			reportStep(name, measureSeconds(p, func() { p.ClickElement(clickSelector) }, selector))
		}
		measureDownload := func(name string, click func()) {
			reportStep(name, measureSeconds(p, func() { p.CaptureDownload(click) }, "download"))
		}
		reportStep("open", measureSeconds(p, func() { p.UploadFiles("#open-files", path) }, "#columns"))
		measureClick("explore", `nav a[href="#/explore"]`, ".plot canvas")
		reportStep("explore-rankings", waitForMatch(p, "[data-table=choices]"))
		measureDownload("explore-report", func() { p.ClickElement("#explore-report") })

		p.NavigateTo("#/data")
		p.ClickElement("#prepare > summary")
		reportStep("filter", measureSeconds(p, func() { p.SetFieldValue("#prepare-where", "x1 > -2") }, "#prepare-where-list"))
		for id, value := range map[string]string{"name": "ratio", "first": "x2", "second": "x3"} {
			p.SetFieldValue("#prepare-derive-"+id, value)
		}
		measureClick("derive", "#prepare-derive-add", "#prepare-derive-list")

		p.NavigateTo("#/")
		p.UploadFiles("#open-files", p.WriteTempFile("recipe.json", cheapRecipe))
		p.WaitForElement("#plan:not([aria-busy])")
		measureClick("run-with-evidence", "#run", "#verdict .headline")
		address := browser.EvaluateScript[string](p, "location.hash")
		measureClick("evidence-tab", "#tab-columns", "[data-table=evidence]")
		p.OpenResultTab("export")
		measureDownload("report", func() { p.ClickLabel("Download the report") })
		measureDownload("export-predictions", func() { p.ClickElement("[data-export=predictions]") })
		measureDownload("export-rows", func() { p.ClickElement("[data-export=reduced]") })
		measureClick("save-rows", "#keep-with-run", "#keep-with-run[checked]")
		measureDownload("download-project", func() { p.ClickElement("#download-run") })
		measureClick("export-model", "#apply", "#model")
		reportStep("apply-and-validate", measureSeconds(p, func() { p.UploadFiles("#apply-data", path) }, "#validation"))
		measureDownload("apply-download", func() { p.ClickLabel("Download Predictions as CSV") })

		p.NavigateTo("#/saved")
		p.ReloadPage()
		measureClick("reopen", `h2 a[href="`+address+`"]`, "#verdict .headline")
	})
}
