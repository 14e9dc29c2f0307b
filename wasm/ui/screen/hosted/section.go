//go:build js && wasm

package hosted

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/manifest"
	"pare/wasm/ui/components"
	"pare/wasm/ui/session"
)

// RenderSection returns the start page's section of hosted examples, with a message for each that cannot be used.
// It is nil on a site without any.
func RenderSection(s *session.Session) g.Node {
	catalog := &s.Hosted
	if len(catalog.Examples) == 0 && len(catalog.ManifestErrors) == 0 {
		return nil
	}
	var messages []string
	for _, err := range catalog.ManifestErrors {
		messages = append(messages, components.FormatSentence(err.Error()))
	}
	var tiles g.Group
	for _, entry := range catalog.Examples {
		if err := catalog.FileErrors[entry.ID]; err != nil {
			messages = append(messages, components.FormatSentence(err.Error()))
		} else {
			tiles = append(tiles, renderTile(entry))
		}
	}
	return h.Section(h.ID("hosted"), h.Class("shelf stack"), g.If(catalog.IsPrefetched, h.Data("prefetched", "")),
		h.H2(g.Text("Examples on this site")),
		components.RenderTileGrid(tiles...),
		components.RenderMessage(components.Warning, messages...),
	)
}

func renderTile(entry manifest.Entry) g.Node {
	renderAction := func(label string, action manifest.Action) g.Node {
		return components.RenderLink(label, entry.FormatFragment(action), h.Aria("label", label+": "+entry.Title))
	}
	return h.Div(h.ID("hosted-example-"+entry.ID), h.Class("card hosted-tile"),
		h.H3(g.Text(entry.Title)),
		components.RenderParagraph(entry.Description),
		components.RenderHint(entry.Credit),
		components.RenderRow(
			g.If(entry.LessonPath != "", renderAction("Lesson", manifest.OpenLesson)),
			renderAction("Run", manifest.RunRecipe),
			renderAction("Open", manifest.OpenTable),
		),
	)
}
