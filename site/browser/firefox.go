package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func findFirefox() (string, error) {
	return findExecutable("Firefox", "FIREFOX", "firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
}

// newFirefoxPage starts a headless Firefox that ends with the test. Firefox has a Marionette server of its own, so it
// needs no geckodriver.
func newFirefoxPage(t testing.TB) *Page {
	t.Helper()
	p, profileDirectory := newUnattachedPage(t), createProfileDirectory(t)
	path, err := findFirefox()
	p.requireNoError("find Firefox", err)
	p.requireNoError("write user.js", os.WriteFile(filepath.Join(profileDirectory, "user.js"), formatFirefoxPreferences(p.downloadDirectory), 0o644))
	firefox := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profileDirectory, "--window-size", "1366,768")
	firefox.Env = append(firefox.Environ(), "HOME="+profileDirectory, "MOZ_CRASHREPORTER_DISABLE=1")
	firefox.Stdout = &consoleScanner{page: p, errorMarkers: []string{"JavaScript error: " + p.Server.Origin, "JavaScript error: blob:", "panic:"}}
	firefox.Stderr = firefox.Stdout
	startProcess(t, firefox)

	var connection net.Conn
	if !pollUntil(func() bool {
		var port []byte
		if port, err = os.ReadFile(filepath.Join(profileDirectory, "MarionetteActivePort")); err == nil && len(port) > 0 {
			connection, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return connection != nil
	}) {
		t.Fatalf("Firefox started no Marionette server: %v", err)
	}
	client := &marionetteClient{connection: connection, reader: bufio.NewReader(connection)}
	p.requireNoError("read Marionette's greeting", client.readPacket(new(any)))
	p.requireNoError("start a session", client.sendCommand(webDriverCommand{marionetteName: "WebDriver:NewSession"}, getTimeoutCapabilities(), nil))
	p.driver = webDriver{client.sendCommand}
	p.closeOnCleanup(func() { _ = connection.Close() })
	return p
}

// formatFirefoxPreferences returns the content of a profile's user.js.
func formatFirefoxPreferences(downloadDirectory string) (text []byte) {
	for name, value := range (jsonObject{
		"marionette.port": 0, // any free port

		// With no name resolution and no proxy, background services can reach no host.
		"network.dns.disabled":                   true,
		"network.trr.mode":                       5,
		"network.proxy.type":                     0,
		"network.captive-portal-service.enabled": false,
		"network.connectivity-service.enabled":   false,

		"browser.download.folderList":      2, // use browser.download.dir
		"browser.download.dir":             downloadDirectory,
		"browser.download.alwaysOpenPanel": false,
		"browser.dom.window.dump.enabled":  true,
		"devtools.console.stdout.content":  true,
	}) {
		text = append(text, formatScript("user_pref(%s, %s);\n", name, value)...)
	}
	return text
}

// marionetteClient exchanges packets of the form LENGTH:JSON.
type marionetteClient struct {
	connection net.Conn
	reader     *bufio.Reader
	messageID  int
}

func (c *marionetteClient) readPacket(target any) error {
	if err := c.connection.SetDeadline(time.Now().Add(2 * Timeout)); err != nil {
		return err
	}
	var length int64
	if _, err := fmt.Fscanf(c.reader, "%d:", &length); err != nil {
		return err
	}
	packet := make([]byte, length)
	if _, err := io.ReadFull(c.reader, packet); err != nil {
		return err
	}
	return json.Unmarshal(packet, target)
}

// sendCommand sends [0, ID, NAME, PARAMETERS], to which the response is [1, ID, ERROR, RESULT].
func (c *marionetteClient) sendCommand(command webDriverCommand, parameters jsonObject, target any) error {
	c.messageID++
	packet, err := json.Marshal([]any{0, c.messageID, command.marionetteName, parameters})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(c.connection, "%d:%s", len(packet), packet); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := c.readPacket(&[]any{new(int), new(int), &failure, &struct{ Value any }{target}}); err != nil {
		return err
	}
	if failure.Error != "" {
		return fmt.Errorf("%s: %s: %s", command.marionetteName, failure.Error, failure.Message)
	}
	return nil
}
