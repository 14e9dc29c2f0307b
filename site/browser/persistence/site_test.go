package persistence

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/site/browser"
)

func requireValue[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// openWorkbook opens an xlsx file, which requires the lazily fetched xlsx binary.
func (p tab) openWorkbook() {
	p.T.Helper()
	book := excelize.NewFile()
	for i, row := range [][]any{{"height", "width"}, {1.5, 2}, {2.5, 7}, {4.5, 3}} {
		if err := book.SetSheetRow("Sheet1", requireValue(excelize.CoordinatesToCellName(1, i+1)), &row); err != nil {
			p.T.Fatal(err)
		}
	}
	p.NavigateTo("#/")
	p.UploadFiles("#open-files", p.WriteTempFile("sizes.xlsx", requireValue(book.WriteToBuffer()).String()))
	p.WaitForText("3 rows × 2 columns")
}

func TestTheSingleFileRunsTheDefaultSearchFromDisk(t *testing.T) {
	html := string(requireValue(os.ReadFile(browser.GetArtifactPath(t, "bin/pare.html"))))
	for _, engine := range browser.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			p := tab{engine.OpenPage(t, "")}
			p.LoadURL("about:blank")
			p.URL = "file://" + p.WriteTempFile("pare.html", html)
			p.NavigateTo("")
			p.UploadFiles("#open-files", p.WriteTempFile("trial.csv", generateCSV(1)))
			p.ClickElement("#run-compare")
			p.WaitForText(savedText)
			verdict := p.GetText("#verdict")
			p.ReloadPage()
			if reopened := p.GetText("#verdict"); reopened != verdict {
				t.Errorf("reopened, the verdict is %q, expected %q", reopened, verdict)
			}
			p.openWorkbook()
		})
	}
}

// unzipSite extracts bin/pare-site.zip to a temporary directory, and returns its path.
func unzipSite(t *testing.T) string {
	archive, directory := requireValue(zip.OpenReader(browser.GetArtifactPath(t, "bin/pare-site.zip"))), t.TempDir()
	defer archive.Close()
	if err := os.CopyFS(directory, archive); err != nil {
		t.Fatal(err)
	}
	return directory
}

// createNextBuild returns the directory of a build with a modified style sheet, and that style sheet's path.
func createNextBuild(t *testing.T) (directory, styles string) {
	directory = unzipSite(t)
	integrity := func(content []byte) string {
		sum := sha256.Sum256(content)
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	old := requireValue(filepath.Glob(filepath.Join(directory, "*.css")))[0]
	before := requireValue(os.ReadFile(old))
	after := append([]byte(":root{--build:next}"), before...)
	version := regexp.MustCompile(`build-\w+`).FindString(string(requireValue(os.ReadFile(filepath.Join(directory, "index.html")))))
	replacer := strings.NewReplacer(filepath.Base(old), "pare-next.css", integrity(before), integrity(after), version, "build-next")
	files := map[string]string{"pare-next.css": string(after)}
	for _, name := range []string{"index.html", "offline.js"} {
		files[name] = replacer.Replace(string(requireValue(os.ReadFile(filepath.Join(directory, name)))))
	}
	for name, content := range files {
		requireValue(0, os.WriteFile(filepath.Join(directory, name), []byte(content), 0o644))
	}
	requireValue(0, os.Remove(old))
	return directory, filepath.Join(directory, "pare-next.css")
}

// checkForUpdate makes the browser check for a new service worker, and returns that worker's final state.
func (p tab) checkForUpdate() string {
	return browser.EvaluateScript[string](p.Page, `(async () => {
		const {installing} = await (await navigator.serviceWorker.ready).update();
		while (installing && !["activated", "redundant"].includes(installing.state)) await new Promise((next) => installing.onstatechange = next);
		return installing?.state;
	})()`)
}

func TestAnUpdateIsAtomicAndWorksOffline(t *testing.T) {
	p := instrumentPage(browser.New(t))
	p.Server.SetDirectory(unzipSite(t))
	p.NavigateTo("")
	p.WaitUntil("navigator.serviceWorker.controller")
	build := func() string {
		p.ReloadPage()
		return browser.EvaluateScript[string](p.Page, `document.querySelector("meta[name=version]").content + " " + getComputedStyle(document.body).getPropertyValue("--build")`)
	}
	first := build()

	next, styles := createNextBuild(t)
	completeStyles := requireValue(os.ReadFile(styles))
	requireValue(0, os.WriteFile(styles, completeStyles[:len(completeStyles)/2], 0o644))
	p.Server.SetDirectory(next)
	p.AllowConsoleError("pare-next.css")
	p.AllowConsoleError("Failed to fetch")
	if state, actualBuild := p.checkForUpdate(), build(); state != "redundant" || actualBuild != first {
		t.Fatalf("a half-published build became %q, and the page is %q; expected it refused, and %q", state, actualBuild, first)
	}

	requireValue(0, os.WriteFile(styles, completeStyles, 0o644))
	p.WaitUntil(`(await (await navigator.serviceWorker.ready).update(), (await caches.keys()).some((name) => name.endsWith("build-next")))`)
	p.WaitForText("A newer Pare is ready")
	p.GoOffline()
	if actualBuild := build(); actualBuild != "build-next next" {
		t.Errorf("after the update the page and its styles are %q", actualBuild)
	}
	p.openWorkbook()
}

// TestStoreAgainstIndexedDB runs wasm/storage's own tests, which need a browser.
func TestStoreAgainstIndexedDB(t *testing.T) {
	directory := t.TempDir()
	compile := exec.Command("go", "test", "-c", "-vet=off", "-o", filepath.Join(directory, "test.wasm"), "pare/wasm/storage")
	compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOEXPERIMENT=simd,nojsonv2")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	root := strings.TrimSpace(string(requireValue(exec.Command("go", "env", "GOROOT").Output())))
	runtime := requireValue(os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js")))
	requireValue(0, os.WriteFile(filepath.Join(directory, "index.html"), []byte(`<link rel="icon" href="data:,"><script>`+string(runtime)+"</script>"), 0o644))

	p := browser.New(t)
	p.Server.SetDirectory(directory)
	p.LoadURL(p.URL)
	output := browser.EvaluateScript[string](p, `(async () => {
		let output = "";
		fs.writeSync = (_, bytes) => (output += new TextDecoder().decode(bytes), bytes.length);
		const go = Object.assign(new Go(), {argv: ["test", "-test.v"], exit: (code) => output += "exit " + code});
		await go.run((await WebAssembly.instantiateStreaming(fetch("test.wasm"), go.importObject)).instance);
		return output;
	})()`)
	if !strings.Contains(output, "--- PASS") || !strings.HasSuffix(output, "PASS\nexit 0") {
		t.Error(output)
	}
}
