package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// formatScript replaces each %s in format with the JSON encoding of the corresponding element of args.
func formatScript(format string, args ...any) string {
	if len(args) == 0 {
		return format
	}
	literals := make([]any, len(args))
	for i, arg := range args {
		text, _ := json.Marshal(arg) // tests pass only encodable values
		literals[i] = text
	}
	return fmt.Sprintf(format, literals...)
}

func tryEvaluate[T any](p *Page, expression string) (value T, err error) {
	wrapped := "(async () => JSON.stringify(await (" + expression + "\n)) ?? 'null')()"
	text, err := p.driver.evaluateString(wrapped)
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	return value, err
}

// EvaluateScript returns the value of a JavaScript expression, which may use await. Each of args replaces a %s,
// as JSON.
func EvaluateScript[T any](p *Page, expression string, args ...any) T {
	p.T.Helper()
	value, err := tryEvaluate[T](p, formatScript(expression, args...))
	p.requireNoError(expression, err)
	return value
}

// WaitUntil polls expression, formatted as for EvaluateScript, until it is truthy.
func (p *Page) WaitUntil(expression string, args ...any) {
	p.T.Helper()
	expression = formatScript(expression, args...)
	p.pollOrFail(expression, func() bool {
		ok, _ := tryEvaluate[bool](p, "Boolean(await ("+expression+"))") // it fails while the page reloads
		return ok
	})
}

func (p *Page) pollOrFail(description string, isReady func() bool) {
	p.T.Helper()
	for deadline := time.Now().Add(Timeout); !isReady(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) || len(p.listUnexpectedFailures()) > 0 {
			text, _ := tryEvaluate[string](p, "document.body.innerText.replace(/\\s+/g, ' ').slice(0, 1500)")
			p.T.Fatalf("timed out waiting for %s\nThe page's text:\n%s", description, text)
		}
	}
}

// WaitForElement waits until an element matches selector.
func (p *Page) WaitForElement(selector string) {
	p.T.Helper()
	p.WaitUntil("document.querySelector(%s)", selector)
}

// WaitForText waits until the body's visible text contains text.
func (p *Page) WaitForText(text string) {
	p.T.Helper()
	p.WaitUntil("document.body.innerText.includes(%s)", text)
}

// WaitForNoText waits until the body's visible text does not contain text.
func (p *Page) WaitForNoText(text string) {
	p.T.Helper()
	p.WaitUntil("!document.body.innerText.includes(%s)", text)
}

// GetText returns the innerText of the first element that matches selector.
func (p *Page) GetText(selector string) string {
	p.T.Helper()
	p.WaitForElement(selector)
	return EvaluateScript[string](p, "document.querySelector(%s).innerText", selector)
}

// ClickElement clicks the first visible, enabled element that matches.
func (p *Page) ClickElement(selector string) {
	p.T.Helper()
	p.clickFirstEnabled(formatScript("[...document.querySelectorAll(%s)]", selector))
}

// ClickLabel clicks the button, link, label or summary whose text or aria-label equals label or, failing
// that, contains it.
func (p *Page) ClickLabel(label string) {
	p.T.Helper()
	p.clickFirstEnabled(formatScript(`((all, words) => {
		const names = (e) => [e.innerText.trim(), e.ariaLabel ?? ""];
		return [...all.filter((e) => names(e).includes(words)), ...all.filter((e) => names(e).some((n) => n.includes(words)))];
	})([...document.querySelectorAll("button, a, label, summary, input[aria-label]")], %s)`, label))
}

// clickFirstEnabled finds and clicks an element in one evaluation, so that no render can occur in between.
func (p *Page) clickFirstEnabled(elements string) {
	p.T.Helper()
	p.WaitUntil("((e) => e && (e.focus(), e.click(), true))(" + elements + ".find((e) => !e.disabled && e.ariaDisabled !== \"true\" && e.checkVisibility()))")
}

// SetFieldValue sets the value of an input or select, and dispatches input and change events.
func (p *Page) SetFieldValue(selector, value string) {
	p.T.Helper()
	p.WaitUntil(`((e) => e && (e.value = %s, ["input", "change"].map((type) => e.dispatchEvent(new Event(type, {bubbles: true})))))(document.querySelector(%s))`, value, selector)
}

// UploadFiles selects the files at paths in the file input that matches selector.
func (p *Page) UploadFiles(selector string, paths ...string) {
	p.T.Helper()
	p.WaitForElement(selector)
	files := make([]string, len(paths))
	for i, path := range paths {
		var err error
		files[i], err = filepath.Abs(path)
		p.requireNoError("upload", err)
	}
	p.requireNoError("upload", p.driver.selectFiles(selector, files))
}

// WriteTempFile writes content to a file in a temporary directory of the test, and returns its path.
func (p *Page) WriteTempFile(name, content string) string {
	p.T.Helper()
	path := filepath.Join(p.T.TempDir(), name)
	p.requireNoError("write "+name, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// CaptureDownload calls trigger, and returns the name and content of the file that the browser then
// downloads.
func (p *Page) CaptureDownload(trigger func()) (name, content string) {
	p.T.Helper()
	p.driver.captureDownload(trigger)
	p.pollOrFail("a download", func() bool {
		entries, _ := os.ReadDir(p.downloadDirectory)
		if len(entries) != 1 {
			return false
		}
		name = entries[0].Name()
		info, err := entries[0].Info()
		return err == nil && info.Size() > 0 && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".crdownload") && !strings.HasSuffix(name, ".part")
	})
	path := filepath.Join(p.downloadDirectory, name)
	bytes, err := os.ReadFile(path)
	p.requireNoError("read the download", err)
	p.requireNoError("remove the download", os.Remove(path))
	return name, string(bytes)
}

// OpenResultTab shows the tab of a result whose title, in lower case with hyphens, is name.
func (p *Page) OpenResultTab(name string) {
	p.T.Helper()
	p.ClickElement("#tab-" + name)
	p.WaitForElement("#panel-" + name)
}

// ReadResultTabs opens each tab of a result in turn, and returns the text of the first screen and of all of them.
func (p *Page) ReadResultTabs() string {
	p.T.Helper()
	text := p.GetText("#verdict-card")
	for _, id := range EvaluateScript[[]string](p, `[...document.querySelectorAll(".tabs button")].map((tab) => tab.id)`) {
		p.OpenResultTab(strings.TrimPrefix(id, "tab-"))
		text += "\n" + p.GetText("#details")
	}
	return text
}
