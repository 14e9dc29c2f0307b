package components

import (
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/ui/on"
)

// confirmationDelay exceeds the default double-click interval of 500 ms.
const confirmationDelay = 700 * time.Millisecond

// CancelSelector selects the Cancel button of the confirmation that is shown.
const CancelSelector = "#cancel-confirmation"

// Confirmation is the state of the prompt that precedes a destructive action.
// Its Confirm button is disabled at first, so that a double click or a double
// tap on the action cannot reach it. The zero value has no pending action.
type Confirmation struct {
	pendingID    string
	requestCount int
	isEnabled    bool
}

// RequestAction makes the action with that id pending. It blocks until the
// Confirm button is enabled, so it must be the last call of an event handler.
func (c *Confirmation) RequestAction(id string) {
	c.pendingID, c.isEnabled = id, false
	c.requestCount++
	request := c.requestCount
	time.Sleep(confirmationDelay)
	if c.requestCount == request {
		c.isEnabled = true
	}
}

// IsPending reports whether the action with that id awaits confirmation.
func (c *Confirmation) IsPending(id string) bool { return c.pendingID == id }

// CancelAction withdraws the pending action, if there is one.
func (c *Confirmation) CancelAction() { c.pendingID = "" }

// RenderButtons returns the Confirm and Cancel buttons. Either closes the prompt
// and then calls its handler.
func (c *Confirmation) RenderButtons(confirmLabel, cancelLabel string, onConfirm, onCancel func()) g.Node {
	return RenderRow(
		RenderDangerButton(confirmLabel, DisableIf(!c.isEnabled), on.HandleClick(func() {
			if c.pendingID != "" && c.isEnabled { // a second click may arrive before the next render
				c.CancelAction()
				onConfirm()
			}
		})),
		RenderButton(cancelLabel, h.ID(CancelSelector[1:]), on.HandleClick(func() { c.CancelAction(); onCancel() })),
	)
}
