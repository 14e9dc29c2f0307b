// Package measures benchmarks the page's latency, from a click to the rendered result. It has no
// tests: run it with ./build.sh bench page.
package measures

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pare/core/example"
	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

//go:embed instrumentation.js
var instrumentationScript string

// openPage loads the site, and waits for its workers to start, as they would while a user reads.
func openPage(b *testing.B, fragment string, scripts ...string) *browser.Page {
	p := browser.New(b)
	for _, script := range append(scripts, "{"+instrumentationScript+"}") {
		p.AddInitScript(script)
	}
	p.NavigateTo(fragment)
	time.Sleep(1500 * time.Millisecond)
	b.ReportMetric(0, "ns/op")
	return p
}

// measureSeconds calls action, and returns the seconds from its input event until an element matches selector.
// The selector "download" stands for the start of a download.
func measureSeconds(p *browser.Page, action func(), selector string) float64 {
	browser.EvaluateScript[any](p, "void metrics.startTiming(%s)", selector)
	action()
	return waitForMatch(p, selector)
}

// waitForMatch returns the seconds from the latest measured input event until an element matches selector.
func waitForMatch(p *browser.Page, selector string) float64 {
	browser.EvaluateScript[any](p, "void metrics.setSelector(%s)", selector)
	p.WaitUntil("metrics.matchTime")
	return browser.EvaluateScript[float64](p, "(metrics.matchTime - metrics.inputTime) / 1000")
}

// reportMetrics reports seconds, the longest main-thread task (0 if under 50 ms) and the peak worker memory.
func reportMetrics(b *testing.B, p *browser.Page, seconds float64) {
	time.Sleep(400 * time.Millisecond) // lets the charts render
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, "s")
	b.ReportMetric(browser.EvaluateScript[float64](p, "metrics.longestTaskMs"), "ms-longest-task")
	b.ReportMetric(browser.EvaluateScript[float64](p, "metrics.peakMemoryBytes / 1e6"), "MB-worker")
}

func findSharedFiles(b *testing.B, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(browser.FindRepositoryRoot(b), "..", "shared", "data", pattern))
	if len(paths) == 0 {
		b.Skipf("../shared/data/%s is absent", pattern)
	}
	return paths
}

func BenchmarkStart(b *testing.B) {
	browser.New(b) // starts the browser first, so that its start-up is not measured
	time.Sleep(2 * time.Second)
	b.ReportMetric(browser.EvaluateScript[float64](openPage(b, ""), "metrics.startupTime / 1000"), "s")
}

func BenchmarkExample(b *testing.B) {
	for _, e := range example.All {
		b.Run(e.ID, func(b *testing.B) {
			if !e.IsLarge {
				p := openPage(b, "#/studies")
				reportMetrics(b, p, measureSeconds(p, func() { p.ClickElement("#example-" + e.ID) }, "#verdict .headline"))
				return
			}
			p := openPage(b, "#/study/"+e.Study)
			p.ClickElement("#example-" + e.ID)
			p.WaitForElement("#plan:not([aria-busy])")
			reportMetrics(b, p, measureRun(p))
			b.Log(p.GetText("#verdict .headline"))
		})
	}
}

// setUpStudy opens the files at paths, and shows the study's set-up with default settings.
func setUpStudy(p *browser.Page, study, outcome string, paths []string) {
	p.UploadFiles("#open-files", paths...)
	p.WaitForElement("#columns")
	if outcome != "" {
		p.SetFieldValue("#outcome", outcome)
		p.WaitForText("outcome: " + outcome)
	}
	p.NavigateTo("#/study/" + study)
	p.WaitUntil(`document.querySelector("#plan") && !document.querySelector("main [aria-busy]")`)
}

func measureRun(p *browser.Page) float64 {
	return measureSeconds(p, func() { p.ClickElement("#run") }, "#verdict .headline")
}

func BenchmarkStudy(b *testing.B) {
	for _, s := range []struct{ study, directory, files, outcome string }{
		{"pca-vs-spqr", "spqr-study", "Occupancy* gender_gap* MI.data myocardial* TUANDROMD*", ""},
		{"compare", "spqr-study", "myocardial*", "FIBR_PREDS"},
		{"compare", "feature-clustering-study", "colon* pd_speech*", ""},
		{"compare", "ufs-study", "KDD*", ""},
		{"feature-clustering", "feature-clustering-study", "heart-c* winequality-white-3* pd_speech* colon* wdbc* segmentation* cleveland-0* ../ufs-study/ionosphere.arff squash*", ""},
		{"filter-ensemble", "ufs-study", "biodeg* sonar.arff spambase* movement* ionosphere.arff KDD*", ""},
		{"text-reduction", "text", "SMS* flipkart*", ""},
		{"pca-dimensions", "spectra", "dr*/*", ""},
	} {
		for pattern := range strings.FieldsSeq(s.files) {
			b.Run(s.study+"/"+strings.Trim(filepath.Base(strings.TrimSuffix(pattern, "/*")), "*"), func(b *testing.B) {
				paths, p := findSharedFiles(b, s.directory+"/"+pattern), openPage(b, "")
				setUpStudy(p, s.study, s.outcome, paths)
				reportMetrics(b, p, measureRun(p))
				b.Log(strings.ReplaceAll(p.GetText("#verdict"), "\n", " "))
			})
		}
	}
}

func BenchmarkTwoWorkers(b *testing.B) {
	var seconds [2]float64
	for k := range seconds {
		p := openPage(b, "", fmt.Sprintf(`Object.defineProperty(navigator, "hardwareConcurrency", {value: %d})`, k+1))
		setUpStudy(p, "pca-vs-spqr", "", findSharedFiles(b, "spqr-study/Occupancy*"))
		seconds[k] = measureRun(p)
		p.Close()
	}
	b.ReportMetric(seconds[1], "s")
	b.ReportMetric(seconds[0]/seconds[1], "times-one-worker")
}

func BenchmarkCancel(b *testing.B) {
	p := openPage(b, "")
	setUpStudy(p, "pca-vs-spqr", "", []string{tableShape{20_000, 20, false}.writeCSV(p)})
	p.ClickElement("#run")
	time.Sleep(2 * time.Second)
	b.ReportMetric(measureSeconds(p, func() { p.ClickLabel("Cancel") }, "main:not(:has(#progress))"), "s")
}

// BenchmarkRefusal times the rejection of a gzip file that decompresses to 3 GB.
func BenchmarkRefusal(b *testing.B) {
	var member bytes.Buffer
	compressor := gzip.NewWriter(&member)
	_, _ = compressor.Write(bytes.Repeat([]byte("1,2,3,4\n"), 1<<21))
	_ = compressor.Close()
	p := openPage(b, "")
	path := p.WriteTempFile("bomb.csv.gz", strings.Repeat(member.String(), 180))
	reportMetrics(b, p, measureSeconds(p, func() { p.UploadFiles("#open-files", path) }, "#read-failure"))
}
