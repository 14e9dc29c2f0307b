//go:build js && wasm

package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// Banner is a message that is shown until it is dismissed or the route changes.
type Banner struct {
	Severity components.Severity
	Text     string
	// ActionLabel, if non-empty, labels a button that dismisses the banner and calls OnAction.
	ActionLabel string
	OnAction    func()
	// IsPersistent keeps the banner across route changes.
	IsPersistent bool
}

// ShowBanner adds a banner, replacing any with the same Text.
func (a *App) ShowBanner(banner Banner) {
	a.dismissBanner(banner.Text)
	a.banners = append(a.banners, banner)
	if banner.Severity != components.Failure { // a failure has role="alert", which screen readers already announce
		a.AnnounceText(banner.Text)
	}
	a.ScheduleRender()
}

// ShowInfo shows sentence in an informational banner.
func (a *App) ShowInfo(sentence string) {
	a.ShowBanner(Banner{Severity: components.Info, Text: sentence})
}

// ReportError shows err in a banner, unless it is nil or context.Canceled, and reports whether err is
// non-nil.
func (a *App) ReportError(err error) bool {
	if err != nil && !errors.Is(err, context.Canceled) {
		a.ShowBanner(Banner{Severity: components.Failure, Text: components.FormatSentence(err.Error())})
	}
	return err != nil
}

// AnnounceText writes sentence to the ARIA live region.
func (a *App) AnnounceText(sentence string) {
	if region := dom.GetElementByID("announcer"); region.IsPresent() {
		region.Set("textContent", sentence)
	}
	a.ScheduleRender()
}

// recoverPanic, must be deferred. It converts a panic to a banner, because exiting the program would lose
// the user's unsaved state.
func (a *App) recoverPanic() {
	if recovered := recover(); recovered != nil {
		if text := formatPanic(recovered); !slices.ContainsFunc(a.banners, func(banner Banner) bool { return banner.Text == text }) {
			a.ShowBanner(Banner{Severity: components.Failure, Text: text})
		}
	}
}

func formatPanic(recovered any) string {
	return fmt.Sprintf("A fault in Pare stopped that step (%v). Your data and saved runs are untouched.", recovered)
}

func (a *App) dismissBanner(text string) {
	a.banners = slices.DeleteFunc(a.banners, func(banner Banner) bool { return banner.Text == text })
}

func (a *App) dropTransientBanners() {
	a.banners = slices.DeleteFunc(a.banners, func(banner Banner) bool { return !banner.IsPersistent })
}

func (a *App) renderBanner(banner Banner) g.Node {
	return components.RenderCallout(banner.Severity,
		h.P(g.Text(banner.Text)),
		g.If(banner.ActionLabel != "", components.RenderButton(banner.ActionLabel, on.HandleClick(func() { a.dismissBanner(banner.Text); banner.OnAction() }))),
		components.RenderIconButton(components.CloseIcon, "Dismiss", on.HandleClick(func() { a.dismissBanner(banner.Text); a.FocusElement("main h1") })),
	)
}
