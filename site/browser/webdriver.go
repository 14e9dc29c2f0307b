package browser

import (
	"errors"
	"strings"
)

// webDriverCommand is a WebDriver command, under its HTTP path and its name in Firefox's Marionette protocol.
type webDriverCommand struct{ path, marionetteName string }

var (
	executeScriptCommand = webDriverCommand{"/execute/sync", "WebDriver:ExecuteScript"}
	navigateCommand      = webDriverCommand{"/url", "WebDriver:Navigate"}
)

type jsonObject = map[string]any

// webDriver is a driver for a WebDriver session.
type webDriver struct {
	// sendCommand sends one command, and decodes the response's value into target, which may be nil.
	sendCommand func(command webDriverCommand, parameters jsonObject, target any) error
}

func (d webDriver) executeScript(script string, target any) error {
	return d.sendCommand(executeScriptCommand, jsonObject{"script": script, "args": []any{}}, target)
}

func (d webDriver) evaluateString(promise string) (text string, err error) {
	err = d.executeScript("return "+promise, &text)
	return text, err
}

func (d webDriver) loadURL(url string) error {
	return d.sendCommand(navigateCommand, jsonObject{"url": url}, nil)
}

// reloadPage does not use the Refresh command, which bypasses the service worker in Firefox.
func (d webDriver) reloadPage() error {
	if err := d.executeScript("window.isStale = true; setTimeout(() => location.reload())", nil); err != nil {
		return err
	}
	if !pollUntil(func() (isReloaded bool) {
		return d.executeScript("return !window.isStale", &isReloaded) == nil && isReloaded
	}) {
		return errors.New("the page did not reload")
	}
	return nil
}

func (d webDriver) selectFiles(selector string, paths []string) error {
	var reference map[string]string
	if err := d.executeScript(formatScript("return document.querySelector(%s)", selector), &reference); err != nil {
		return err
	}
	id := reference["element-6066-11e4-a52e-4f735466cecf"] // the key that the WebDriver standard assigns
	return d.sendCommand(webDriverCommand{"/element/" + id + "/value", "WebDriver:ElementSendKeys"}, jsonObject{"id": id, "text": strings.Join(paths, "\n")}, nil)
}

func (d webDriver) captureDownload(trigger func()) { trigger() }

// getTimeoutCapabilities returns the session capabilities that apply Timeout.
func getTimeoutCapabilities() jsonObject {
	return jsonObject{"timeouts": jsonObject{"script": Timeout.Milliseconds(), "pageLoad": Timeout.Milliseconds()}}
}
