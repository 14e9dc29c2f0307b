//go:build js

// Package privacy implements the screen with the storage inventory, the storage preferences and Erase.
package privacy

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

type screen struct {
	*session.Session
	usageBytes             float64
	isErased, isPersistent bool
}

// New returns the screen. After Erase, the page reloads at "#/privacy/erased".
func New(s *session.Session) shell.Screen {
	v := &screen{Session: s}
	return shell.Screen{Path: "privacy", NavLabel: "Privacy", Render: v.renderScreen, OnEnter: func(arg string) {
		v.isErased, v.usageBytes = arg == "erased", -1
		v.usageBytes, v.isPersistent = workspace.EstimateUsageBytes(), workspace.IsPersistent()
	}}
}

func (v *screen) renderScreen() g.Node {
	listing := v.Workspace.Listing()
	isEmpty := listing.IsLoaded && len(listing.Runs)+len(listing.Unfinished)+listing.UnreadableCount == 0
	return g.Group{
		components.RenderHeading("Privacy", "Your data never leaves this computer. Pare has no server, no account and no analytics, and the browser forbids it to contact any other site."),
		g.If(v.isErased && isEmpty, components.RenderMessage(components.Success, "Erased. This browser now holds none of your runs or rows.")),
		h.Div(h.Class("grid"), v.renderPreferences(listing), v.renderEraseCard()),
		components.RenderCard("What is stored, and where", g.If(listing.IsLoaded, v.renderInventory(listing))),
		components.RenderCard("Check it yourself", components.RenderBulletList([]string{
			"Turn off your network, then open a file and run a study. After one visit, all of Pare works offline.",
			"Watch the Network panel of your browser's developer tools. Pare fetches its own files and sends nothing.",
			"Read the content security policy at the top of the page's source. It binds the workers that do the computing too.",
			"Look in the Application or Storage panel. Your runs and rows are in the IndexedDB database named “pare”.",
		})),
	}
}

func (v *screen) renderPreferences(listing workspace.Listing) g.Node {
	current := v.Workspace.Preferences()
	renderOption := func(id, label, help string, preferences workspace.Preferences) g.Node {
		return h.Label(h.Class("choice"),
			h.Input(h.ID(id), h.Type("radio"), h.Name("keep"), g.If(preferences == current, h.Checked()), on.HandleCheck(func(bool) { v.Workspace.SetPreferences(preferences) })),
			h.Span(h.Strong(g.Text(label)), h.Span(h.Class("hint"), g.Text(help))))
	}
	hasStoredRuns := len(listing.Unfinished) > 0
	for _, r := range listing.Runs {
		hasStoredRuns = hasStoredRuns || r.Status == workspace.Saved
	}
	return components.RenderCard("What Pare may keep",
		h.Div(h.Class("stack"), h.Role("radiogroup"), h.Aria("label", "What Pare may keep"),
			renderOption("keep-results", "Results, but not my rows", "To rerun or export later, you open the file again and Pare checks that it is the same.", workspace.Preferences{}),
			renderOption("keep-rows", "Results and my rows", "New runs keep their table too. Anyone who uses this browser profile can read it.", workspace.Preferences{KeepRows: true}),
			renderOption("store-nothing", "Store nothing", "For a shared computer. Runs last until you close or reload the tab.", workspace.Preferences{StoreNothing: true}),
		),
		g.If(current.StoreNothing && hasStoredRuns, components.RenderMessage(components.Warning, "Runs that were saved earlier are still here. Erase removes them.")),
	)
}

func (v *screen) renderEraseCard() g.Node {
	action := components.RenderDangerButton("Erase everything…", h.ID("erase"), on.HandleClick(func() { v.RequestConfirmation("erase") }))
	if v.Confirmation.IsPending("erase") {
		action = v.Confirmation.RenderButtons("Erase for good", "Keep my work", func() {
			if !v.ReportError(v.Workspace.EraseAll()) {
				workspace.ReloadPage("#/privacy/erased")
			}
		}, func() { v.FocusElement("#erase") })
	}
	return components.RenderCard("Erase",
		components.RenderParagraph("Deletes every saved run, unfinished run, kept row and lesson answer from this browser, and closes the data that is open in Pare's tabs. It cannot be undone."),
		components.RenderHint("Files that you downloaded stay where you saved them."),
		action)
}

func (v *screen) renderInventory(listing workspace.Listing) g.Node {
	runCount, tableKeys := listing.UnreadableCount, map[string]bool{}
	for _, r := range listing.Runs {
		if r.Status == workspace.Saved {
			if runCount++; r.KeepsRows {
				tableKeys[r.Data.Key] = true
			}
		}
	}
	offlineStatus := "Not stored"
	if workspace.IsAvailableOffline() {
		offlineStatus = "Ready to work offline"
	}
	t := result.NewTable("stored", "In this browser", result.AsText.NewColumn("what", "What"), result.AsText.NewColumn("holds", "It holds"),
		result.AsText.NewColumn("where", "Where"), result.AsText.NewColumn("now", "Now"))
	t.AddRow("Results", "Scores, charts and the recipe; the file's name, shape and hash; names of columns and classes, and summaries such as rules or top words.", "IndexedDB", result.FormatCount(runCount, "run"))
	t.AddRow("Unfinished runs", "What the finished tasks of a long run found, such as scores and cluster labels, until it ends.", "IndexedDB", result.FormatCount(len(listing.Unfinished), "run"))
	t.AddRow("Your rows", "The table, the names of files that hold a row each, charts of single rows, and summaries of fewer than five distinct rows. Only if you choose.", "IndexedDB", result.FormatCount(len(tableKeys), "table"))
	t.AddRow("Lesson answers", "What you type in a lesson or its draft, and your choice of columns and rows, until the tab closes.", "Session storage", "–")
	t.AddRow("Your choice above", "One word, if it is not the default, and a random number with which Erase reaches other tabs.", "Local storage", "–")
	t.AddRow("Pare itself", "The program, and nothing of yours.", "Cache storage", offlineStatus)
	if v.usageBytes >= 0 {
		t.Note = fmt.Sprintf("The browser counts %.1f MB for this site, Pare itself included.", v.usageBytes/1e6)
	}
	eviction := "The browser may clear this storage when the disk is nearly full or, in Safari, after seven days without a visit. A project file is your archive."
	if v.isPersistent {
		eviction = "The browser has agreed to keep this storage until you clear it."
	}
	return g.Group{components.RenderError(listing.ReadErr), h.Div(h.Class("wrapped-table"), components.RenderTable(t, nil)), components.RenderHint(eviction)}
}
