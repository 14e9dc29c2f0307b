//go:build js

package library

import (
	"context"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format"
	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

// comparison is the state of the side-by-side view of two runs.
type comparison struct {
	runs             [2]*workspace.Run
	differences      *result.Table
	loadErr          error
	differencesState components.TableState
	// tablePairs holds the displayed tables that both results have.
	tablePairs []*tablePair
}

type tablePair struct {
	tables [2]*result.Table
	states [2]components.TableState
}

func (c *comparison) loadRuns(w *workspace.Workspace, ids ...string) {
	for i, id := range ids {
		if c.runs[i], c.loadErr = w.LoadRun(context.Background(), id); c.loadErr != nil {
			return
		}
	}
	for _, section := range c.runs[0].Result.Sections {
		for _, name := range section.Tables {
			if a, b := c.runs[0].Result.Table(name), c.runs[1].Result.Table(name); a != nil && b != nil {
				second := *b
				second.Name += "-second" // element ids are derived from the name
				c.tablePairs = append(c.tablePairs, &tablePair{tables: [2]*result.Table{a, &second}})
			}
		}
	}
	c.differences = format.ListDifferences(c.runs[0].Record, c.runs[1].Record)
}

func (c *comparison) renderComparison() g.Node {
	heading := components.RenderHeading("Two runs side by side", "Each verdict is tested within its own run. A difference between the two runs is not tested.",
		components.RenderLink("All saved runs", "#/saved"))
	if c.differences == nil {
		return g.Group{heading, components.RenderError(c.loadErr), g.If(c.loadErr == nil, components.RenderProgressBar("Opening the runs", -1))}
	}
	differences := components.RenderCard("", h.Div(h.Class("wrapped-table"), components.RenderTable(c.differences, &c.differencesState)))
	if c.differences.Len() == 0 {
		differences = components.RenderMessage(components.Info, "These runs have the same data and the same recipe.")
	}
	return g.Group{
		heading,
		renderSideBySide(func(i int) g.Node {
			run := c.runs[i]
			return components.RenderCard([]string{"First: ", "Second: "}[i]+run.Name, components.RenderHint(session.FormatProvenance(run.Record)),
				g.Map(run.Result.Verdict, components.RenderParagraph), components.RenderLink("Open this run", session.GetRunAddress(run.ID)))
		}),
		differences,
		g.Map(c.tablePairs, func(p *tablePair) g.Node {
			// Two result tables do not fit side by side.
			return components.RenderCard("", g.Map([]int{0, 1}, func(i int) g.Node {
				return h.Div(h.P(h.Class("eyebrow"), g.Text([]string{"First run", "Second run"}[i])), components.RenderTable(p.tables[i], &p.states[i]))
			}))
		}),
	}
}

func renderSideBySide(renderSide func(i int) g.Node) g.Node {
	return h.Div(h.Class("grid"), renderSide(0), renderSide(1))
}
