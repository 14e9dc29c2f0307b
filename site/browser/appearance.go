package browser

import (
	"os"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// SetViewport sets the viewport's size in CSS pixels.
func (p *Page) SetViewport(width, height int64) {
	p.T.Helper()
	p.RunActions(chromedp.EmulateViewport(width, height))
}

// SetColorScheme emulates prefers-color-scheme, "light" or "dark", and prefers-reduced-motion.
func (p *Page) SetColorScheme(scheme string) {
	p.T.Helper()
	CallCommand(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}}})
	p.waitForTransitions()
}

// waitForTransitions waits for the next animation frame and for all CSS transitions to end.
func (p *Page) waitForTransitions() {
	p.T.Helper()
	EvaluateScript[any](p, "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
	p.WaitUntil("!document.getAnimations().some((a) => a instanceof CSSTransition)")
}

// SaveScreenshot writes a full-page PNG to path.
func (p *Page) SaveScreenshot(path string) {
	p.T.Helper()
	p.waitForTransitions()
	png, err := chromedp.Run(p.Ctx, chromedp.FullScreenshot(100))
	p.requireNoError("screenshot", err)
	p.requireNoError("screenshot", os.WriteFile(path, png, 0o644))
}

// AssertAccessible fails the test if axe-core reports a serious or critical violation in either colour
// scheme.
func (p *Page) AssertAccessible() {
	p.T.Helper()
	if !EvaluateScript[bool](p, "Boolean(globalThis.axe)") {
		source, err := os.ReadFile(GetArtifactPath(p.T, "site/node_modules/axe-core/axe.min.js"))
		p.requireNoError("read axe-core", err)
		CallCommand(p, runtime.Evaluate, runtime.EvaluateParams{Expression: string(source)})
	}
	for _, scheme := range []string{"dark", "light"} {
		p.SetColorScheme(scheme)
		violations := EvaluateScript[[]string](p, `(await axe.run({resultTypes: ["violations"], preload: false})).violations
			.filter((v) => v.impact === "serious" || v.impact === "critical")
			.map((v) => v.id + ": " + v.nodes.slice(0, 3).map((n) => n.html.slice(0, 200) + " " + n.failureSummary).join("\n"))`)
		for _, violation := range violations {
			p.T.Errorf("axe, %s, at %s: %s", scheme, EvaluateScript[string](p, "location.hash"), violation)
		}
	}
}
