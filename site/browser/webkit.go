package browser

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// findWebKitDriver returns an error unless WebKitGTK's WebDriver server and Xvfb are on PATH.
func findWebKitDriver() error {
	for _, name := range []string{"WebKitWebDriver", "Xvfb"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("%s is not on PATH: install WebKitGTK's WebDriver server and Xvfb", name)
		}
	}
	return nil
}

// newWebKitPage starts WebKitGTK's MiniBrowser, which ends with the test and has no background services. Under
// automation its storage is ephemeral, as in a private window of Safari.
func newWebKitPage(t testing.TB) *Page {
	t.Helper()
	p, port := newUnattachedPage(t), findFreePort(t)
	server := exec.Command("WebKitWebDriver", "--host=127.0.0.1", "--port="+port)
	// With a home directory of its own, the browser leaves no files behind.
	server.Env = append(server.Environ(), "DISPLAY="+startVirtualDisplay(t), "HOME="+createProfileDirectory(t), "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1")
	startProcess(t, server)

	serverURL := "http://127.0.0.1:" + port
	if !pollUntil(func() bool { return sendWebDriverRequest(http.MethodGet, serverURL+"/status", nil, nil) == nil }) {
		t.Fatalf("WebKitWebDriver does not respond on port %s", port)
	}
	var session struct{ SessionID string }
	capabilities := jsonObject{"capabilities": jsonObject{"alwaysMatch": getTimeoutCapabilities()}}
	p.requireNoError("start a session", sendWebDriverRequest(http.MethodPost, serverURL+"/session", capabilities, &session))
	sessionURL := serverURL + "/session/" + session.SessionID
	p.driver = webKitDriver{page: p, webDriver: webDriver{func(command webDriverCommand, parameters jsonObject, target any) error {
		return sendWebDriverRequest(http.MethodPost, sessionURL+command.path, parameters, target)
	}}}
	p.closeOnCleanup(func() { _ = sendWebDriverRequest(http.MethodDelete, sessionURL, nil, nil) }) // closes the browser
	return p
}

type webKitDriver struct {
	webDriver
	page *Page
}

// captureDownload intercepts the click on a download link, because MiniBrowser would open a dialog that WebDriver
// cannot answer.
func (d webKitDriver) captureDownload(trigger func()) {
	p := d.page
	p.T.Helper()
	EvaluateScript[any](p, `(() => {
		const { createObjectURL } = URL, blobs = new Map();
		window.capturedDownload = undefined;
		URL.createObjectURL = (blob) => ((url) => (blobs.set(url, blob), url))(createObjectURL(blob));
		HTMLAnchorElement.prototype.click = function () {
			if (this.download) window.capturedDownload = { name: this.download, blob: blobs.get(this.href) };
			else HTMLElement.prototype.click.call(this);
		};
	})()`)
	trigger()
	p.WaitUntil("window.capturedDownload")
	download := EvaluateScript[struct {
		Name    string `json:"name"`
		Content []byte `json:"content"`
	}](p, `{name: capturedDownload.name, content: btoa(Array.from(new Uint8Array(await capturedDownload.blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""))}`)
	p.requireNoError("write the download", os.WriteFile(filepath.Join(p.downloadDirectory, download.Name), download.Content, 0o644))
}

// sendWebDriverRequest decodes the response's value into target. body and target may be nil.
func sendWebDriverRequest(method, url string, body, target any) error {
	var encodedBody bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encodedBody).Encode(body); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, &encodedBody)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("WebDriver %s %s: %s: %s", method, url, response.Status, text)
	}
	return json.Unmarshal(text, &struct{ Value any }{target})
}

// startVirtualDisplay starts Xvfb on a free display, and returns the value for $DISPLAY.
func startVirtualDisplay(t testing.TB) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24")
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	startProcess(t, server)
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb printed no display number: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}
