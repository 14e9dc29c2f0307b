package browser

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Engine is a browser engine that a test can run in.
type Engine struct {
	Name string
	// DebianPackages are the packages that provide it.
	DebianPackages []string
	// CheckInstalled returns an error that says what to install, or nil.
	CheckInstalled func() error

	// newPage returns a blank page in a new profile.
	newPage func(t testing.TB) *Page
}

// The engines. Outside Chromium a Page has no Ctx, so only the methods that
// navigate, evaluate, wait, click, upload and download are available.
var (
	Chromium = Engine{"Chromium", []string{"chromium", "fonts-liberation"}, func() error { _, err := FindChrome(); return err }, New}
	Firefox  = Engine{"Firefox", []string{"firefox-esr"}, func() error { _, err := findFirefox(); return err }, newFirefoxPage}
	WebKit   = Engine{"WebKit", []string{"webkit2gtk-driver", "xvfb"}, findWebKitDriver, newWebKitPage}

	Engines = []Engine{Chromium, Firefox, WebKit}
)

// OpenPage loads the site at fragment in a new profile of the engine. It skips the test if the engine is not
// installed.
func (e Engine) OpenPage(t testing.TB, fragment string) *Page {
	t.Helper()
	if err := e.CheckInstalled(); err != nil {
		t.Skip(err)
	}
	p := e.newPage(t)
	p.NavigateTo(fragment)
	return p
}

// driver is the part of a Page that depends on the automation protocol.
type driver interface {
	// evaluateString returns the string to which a JavaScript promise resolves.
	evaluateString(promise string) (string, error)
	loadURL(url string) error
	reloadPage() error
	// selectFiles sets the files of the input that matches selector. paths are absolute.
	selectFiles(selector string, paths []string) error
	// captureDownload calls trigger, and returns once the download has started into the page's downloadDirectory.
	captureDownload(trigger func())
}

// consoleScanner is an io.Writer for a browser's output. It records each line that contains one of errorMarkers
// as a failure of page.
type consoleScanner struct {
	page         *Page
	errorMarkers []string
	pending      []byte
}

func (s *consoleScanner) Write(output []byte) (int, error) {
	s.pending = append(s.pending, output...)
	for {
		line, rest, isComplete := bytes.Cut(s.pending, []byte("\n"))
		if !isComplete {
			return len(output), nil
		}
		for _, marker := range s.errorMarkers {
			if strings.Contains(string(line), marker) {
				s.page.recordFailure("console: " + string(line))
			}
		}
		s.pending = rest
	}
}

// findExecutable returns the path in the environment variable variableName, or else of the first of candidates that
// is installed.
func findExecutable(browserName, variableName string, candidates ...string) (string, error) {
	if path := os.Getenv(variableName); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no %s was found: install it, or set $%s to its path", browserName, variableName)
}

// startProcess starts command, and terminates it when the test ends.
func startProcess(t testing.TB, command *exec.Cmd) {
	t.Helper()
	command.WaitDelay = time.Second // a child process may keep the output pipe open
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // it may have exited already
		_ = command.Wait()
	})
}

// createProfileDirectory is t.TempDir, except that it tolerates a browser's child process that is still writing at
// cleanup.
func createProfileDirectory(t testing.TB) string {
	t.Helper()
	directory, err := os.MkdirTemp("", "pare-browser-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pollUntil(func() bool { return os.RemoveAll(directory) == nil }) })
	return directory
}

func findFreePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// pollUntil reports whether condition became true within Timeout.
func pollUntil(condition func() bool) bool {
	for deadline := time.Now().Add(Timeout); !condition(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
