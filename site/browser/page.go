package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Page is a browser tab. Its methods poll for their preconditions, and fail the test after Timeout. A
// console error or a cross-origin request also fails the test.
type Page struct {
	T testing.TB
	// Ctx is the tab's chromedp context. It is nil outside Chromium.
	Ctx    context.Context
	Server *Server
	// URL is the base to which NavigateTo appends a fragment.
	URL string

	driver            driver
	downloadDirectory string
	closeTab          func()

	mu            sync.Mutex
	failures      []string
	allowedErrors []string
}

// OpenPage loads the site at fragment, such as "" or "#/saved", in a new browser profile.
func OpenPage(t testing.TB, fragment string) *Page {
	t.Helper()
	p := New(t)
	p.NavigateTo(fragment)
	return p
}

// New returns a blank tab in a new browser profile, with its own server for dist/.
func New(t testing.TB) *Page {
	t.Helper()
	chrome, err := getSharedBrowser()
	if err != nil {
		t.Fatal(err)
	}
	p := newUnattachedPage(t)
	p.attachContext(chromedp.NewContext(chrome, chromedp.WithNewBrowserContext(), chromedp.WithNewWindow(true)))
	_, err = chromedp.CallBrowser(p.Ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allow", BrowserContextID: chromedp.FromContext(p.Ctx).BrowserContextID, DownloadPath: p.downloadDirectory})
	p.requireNoError("allow downloads", err)
	return p
}

// newUnattachedPage returns a page with a server and no driver.
func newUnattachedPage(t testing.TB) *Page {
	t.Helper()
	server := StartServer(t, GetArtifactPath(t, "dist"))
	return &Page{T: t, Server: server, URL: server.URL, downloadDirectory: t.TempDir()}
}

// OpenTab returns another blank tab in the same profile. Closing p also closes it.
func (p *Page) OpenTab() *Page {
	p.T.Helper()
	tab := &Page{T: p.T, Server: p.Server, URL: p.URL, downloadDirectory: p.downloadDirectory}
	tab.attachContext(chromedp.NewContext(p.Ctx, chromedp.WithNewWindow(true)))
	return tab
}

// closeOnCleanup calls closeTab when the test ends, and then reports the recorded failures.
func (p *Page) closeOnCleanup(closeTab func()) {
	p.closeTab = closeTab
	p.T.Cleanup(func() {
		p.Close()
		for _, failure := range p.listUnexpectedFailures() {
			p.T.Error(failure)
		}
	})
}

func (p *Page) attachContext(ctx context.Context, cancel func()) {
	p.T.Helper()
	p.Ctx, p.driver = ctx, chromiumDriver{p}
	p.closeOnCleanup(cancel)
	p.requireNoError("open a tab", chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !p.isLocalURL(sent.Request.URL) {
			p.recordFailure("request to another origin: " + sent.Request.URL)
		}
	}))
	messages := chromedp.Console(ctx)
	go func() {
		for m, err := range messages {
			if err == nil && (m.Type == "error" || m.Type == chromedp.ConsoleException || strings.HasPrefix(m.Text, "panic:")) {
				p.recordFailure(fmt.Sprintf("console: %s (%s)", m.Text, m.URL))
			}
		}
	}()
	p.SetViewport(1366, 768)
}

func (p *Page) isLocalURL(url string) bool {
	return slices.ContainsFunc([]string{p.Server.Origin + "/", "blob:", "data:", "about:", "file:"}, func(prefix string) bool { return strings.HasPrefix(url, prefix) })
}

func (p *Page) recordFailure(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures = append(p.failures, text)
}

// AllowConsoleError makes the test ignore console errors that contain text.
func (p *Page) AllowConsoleError(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowedErrors = append(p.allowedErrors, text)
}

func (p *Page) listUnexpectedFailures() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.failures), func(failure string) bool {
		return slices.ContainsFunc(p.allowedErrors, func(text string) bool { return strings.Contains(failure, text) })
	})
}

// Close closes the tab.
func (p *Page) Close() { p.closeTab() }

func (p *Page) requireNoError(description string, err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatalf("%s: %v", description, err)
	}
}

// RunActions runs chromedp actions.
func (p *Page) RunActions(actions ...chromedp.Action[chromedp.Void]) {
	p.T.Helper()
	p.requireNoError("browser", p.tryActions(actions...))
}

func (p *Page) tryActions(actions ...chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(p.Ctx, Timeout)
	defer cancel()
	return chromedp.Do(ctx, actions...)
}

// CallCommand runs one DevTools protocol command, and returns its result.
func CallCommand[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.T.Helper()
	ctx, cancel := context.WithTimeout(p.Ctx, Timeout)
	defer cancel()
	reply, err := chromedp.Call(ctx, command, params)
	p.requireNoError("browser", err)
	return reply
}

// AddInitScript runs script before the page's own scripts, on every later load of this tab.
func (p *Page) AddInitScript(script string) {
	p.T.Helper()
	CallCommand(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// NavigateTo navigates to fragment. It does not reload if the site is already loaded.
func (p *Page) NavigateTo(fragment string) {
	p.T.Helper()
	if EvaluateScript[bool](p, "Boolean(globalThis.pare)") {
		EvaluateScript[any](p, "void (location.hash = %s)", fragment)
		return
	}
	p.LoadURL(p.URL + fragment)
	p.waitForStartup()
}

// LoadURL loads url, which need not be a page of Pare.
func (p *Page) LoadURL(url string) {
	p.T.Helper()
	p.requireNoError("load "+url, p.driver.loadURL(url))
}

// ReloadPage reloads the page, and waits for the application to start.
func (p *Page) ReloadPage() {
	p.T.Helper()
	p.requireNoError("reload", p.driver.reloadPage())
	p.waitForStartup()
}

func (p *Page) waitForStartup() {
	p.T.Helper()
	p.WaitUntil(`document.getElementById("app") && !document.getElementById("starting")`)
}

// GoOffline waits until a service worker controls the page, then makes the server drop all requests.
func (p *Page) GoOffline() {
	p.T.Helper()
	p.WaitUntil("navigator.serviceWorker.controller")
	p.AllowConsoleError("fetching the script") // the browser still checks for a service worker update
	p.Server.isOffline.Store(true)
}
