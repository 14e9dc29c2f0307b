// Package browser is the harness for end-to-end tests of the built site, in Chromium, Firefox and
// WebKitGTK. The tests need dist/ and bin/, which ./build.sh builds.
package browser

import (
	"context"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/dom"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// FindChrome returns the path of the executable in $CHROME, or of the first known browser on PATH.
func FindChrome() (string, error) {
	return findExecutable("Chrome or Chromium", "CHROME", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
}

// LaunchBrowser starts Chromium, which runs until stop is called.
func LaunchBrowser() (ctx context.Context, stop func(), err error) {
	path, err := FindChrome()
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.StartTimeout(Timeout), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		// With no name resolution and no proxy, background services can reach no host.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"), chromedp.Flag("no-proxy-server", true))
	if runtime.GOOS == "linux" && os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root without this
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	stop = func() { closeBrowser(); release() }
	if err := chromedp.Do(ctx); err != nil {
		stop()
		return nil, nil, err
	}
	return ctx, stop, nil
}

// Timeout limits every wait in a test; $BROWSER_TEST_TIMEOUT overrides it. Tests assert results,
// never speed.
var Timeout = 2 * time.Minute

var stopSharedBrowser = func() {}

var getSharedBrowser = sync.OnceValues(func() (context.Context, error) {
	ctx, stop, err := LaunchBrowser()
	if err == nil {
		stopSharedBrowser = stop
	}
	return ctx, err
})

// RunTests runs a package's tests, which share one browser process. Call it from TestMain.
func RunTests(m *testing.M) {
	if timeout, err := time.ParseDuration(os.Getenv("BROWSER_TEST_TIMEOUT")); err == nil {
		Timeout = timeout
	}
	m.Run()
	stopSharedBrowser()
}

// chromiumDriver is a driver for the DevTools protocol.
type chromiumDriver struct{ page *Page }

func (d chromiumDriver) evaluateString(promise string) (string, error) {
	ctx, cancel := context.WithTimeout(d.page.Ctx, Timeout)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](promise, chromedp.EvalAwaitPromise))
}

func (d chromiumDriver) loadURL(url string) error { return d.page.tryActions(chromedp.Navigate(url)) }

func (d chromiumDriver) reloadPage() error { return d.page.tryActions(chromedp.Reload()) }

func (d chromiumDriver) selectFiles(selector string, paths []string) error {
	input := CallCommand(d.page, cdpruntime.Evaluate, cdpruntime.EvaluateParams{Expression: formatScript("document.querySelector(%s)", selector)})
	CallCommand(d.page, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: input.Result.ObjectID})
	return nil
}

func (d chromiumDriver) captureDownload(trigger func()) { trigger() }
