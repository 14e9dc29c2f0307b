//go:build js && wasm

package resultview

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/chart"
	"pare/wasm/chart/figure"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// maxColumnChipCount is the number of column names that the first screen has space for.
const maxColumnChipCount = 16

// getLayout returns the cached layout of res, whose lead chart must fit beside the verdict.
func (v *Viewer) getLayout(res *result.Result) result.Layout {
	if v.arrangedResult != res {
		v.arrangedResult, v.layout = res, res.ArrangeSections(func(c result.Chart) bool { return !figure.NeedsFullWidth(res, c) })
	}
	return v.layout
}

// RenderAnswer returns the first screen of res: its verdict, its warnings and its lead chart. id is the verdict's element id.
// controls go under the verdict.
func (v *Viewer) RenderAnswer(id string, res *result.Result, controls ...g.Node) g.Node {
	if len(res.Verdict) == 0 {
		return nil
	}
	leadChart := v.getLayout(res).LeadChart
	return h.Div(h.ID(id+"-card"), h.Class("card answer"),
		h.Section(h.ID(id), h.Class("stack"), g.If(v.PendingSize > 0, h.Aria("busy", "true")),
			v.renderVerdictBody(res),
			g.If(v.PendingSize == 0, components.RenderMessage(components.Warning, res.Warnings...)),
			g.Group(controls),
		),
		g.Iff(leadChart != nil, func() g.Node {
			return h.Div(h.Class("stack lead-chart"), v.renderChart(res, *leadChart), g.Iff(v.canChooseSize(res), func() g.Node { return v.renderSizePicker(res.Answer) }))
		}),
	)
}

func (v *Viewer) renderVerdictBody(res *result.Result) g.Node {
	answer, sentences := res.Answer, slices.DeleteFunc(slices.Clone(res.Verdict), func(s string) bool { return slices.Contains(res.Details, s) })
	if answer == nil || len(sentences) < result.AnswerLineCount {
		return g.Group{g.If(v.IsProvisional, renderEyebrow("Provisional")), g.If(!v.IsProvisional, renderEyebrow("Verdict")), renderHeadline(sentences[0]), g.Map(sentences[1:], components.RenderParagraph)}
	}
	label := "Recommended"
	if v.getShownSize(answer) != answer.RecommendedSize {
		label = "Your choice"
	}
	if option := answer.FindSizeOption(v.PendingSize); option != nil {
		return g.Group{renderEyebrow(label), renderHeadline("Fitting the model with " + result.FormatCount(option.Size, "column") + "…"), g.Map(option.ScoreLines, renderScoreLine),
			components.RenderProgressBar("Fitting the model", -1)}
	}
	return g.Group{
		renderEyebrow(label), renderHeadline(sentences[0]), g.Map(sentences[1:result.AnswerLineCount], renderScoreLine),
		renderColumnChips(answer.ColumnNames),
		h.P(h.Class("hint"), g.Text(answer.PipelineTitle)),
		g.Map(sentences[result.AnswerLineCount:], components.RenderHint),
	}
}

func renderEyebrow(text string) g.Node { return h.H2(h.Class("eyebrow"), g.Text(text)) }

func renderHeadline(text string) g.Node {
	const maxShortByteCount = 100
	return h.P(h.Class("headline"), g.If(len(text) > maxShortByteCount, h.Data("long", "")), g.Text(text))
}

// renderScoreLine emphasises the numbers in the first clause of sentence, except a percentage.
func renderScoreLine(sentence string) g.Node {
	var nodes g.Group
	words, isFirstClause := strings.SplitAfter(sentence, " "), true
	for i, word := range words {
		number := strings.TrimRight(word, " ,;.")
		_, err := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64)
		if isFirstClause && err == nil && (i+1 == len(words) || words[i+1] != "% ") {
			nodes = append(nodes, h.Strong(g.Text(number)), g.Text(word[len(number):]))
			isFirstClause = word[len(number):] == " "
		} else {
			nodes = append(nodes, g.Text(word))
		}
	}
	return h.P(h.Class("score-line"), nodes)
}

func renderColumnChips(names []string) g.Node {
	return g.If(len(names) > 0, h.Ul(h.ID("chosen-columns"), h.Class("chips"), h.Aria("label", "Chosen columns"),
		g.Map(names[:min(len(names), maxColumnChipCount)], func(name string) g.Node { return h.Li(g.Text(name)) }),
		g.If(len(names) > maxColumnChipCount, h.Li(h.Class("remainder"), g.Text("and "+result.FormatInteger(len(names)-maxColumnChipCount)+" more, under Columns"))),
	))
}

func (v *Viewer) canChooseSize(res *result.Result) bool {
	return v.OnChooseSize != nil && res.Answer != nil && len(res.Answer.SizeOptions) > 1
}

func (v *Viewer) getShownSize(answer *result.Answer) int {
	if v.PendingSize > 0 {
		return v.PendingSize
	}
	return answer.Size
}

// renderSizePicker returns radio buttons, which are the keyboard equivalent of a click on the size curve.
func (v *Viewer) renderSizePicker(answer *result.Answer) g.Node {
	return h.Div(h.ID("size-picker"), h.Class("size-picker"), h.Role("radiogroup"), h.Aria("labelledby", "size-picker-label"),
		h.Span(h.ID("size-picker-label"), g.Text("Choose a size")),
		g.Map(answer.SizeOptions, func(option result.SizeOption) g.Node {
			name, isRecommended := result.FormatCount(option.Size, "column"), option.Size == answer.RecommendedSize
			if isRecommended {
				name += ", recommended"
			}
			return h.Label(h.Title(name), g.If(isRecommended, h.Class("recommended")),
				h.Input(h.ID("size-"+strconv.Itoa(option.Size)), h.Type("radio"), h.Name("size"), h.Aria("label", name),
					g.If(option.Size == v.getShownSize(answer), h.Checked()), on.HandleCheck(func(bool) { v.OnChooseSize(option.Size) })),
				g.Text(result.FormatInteger(option.Size)))
		}),
	)
}

// renderSizeCurve returns the size curve, on which a click chooses the nearest point if that is an option.
func (v *Viewer) renderSizeCurve(res *result.Result, c result.Chart) g.Node {
	sizes := res.Table(c.Table).Column(c.X).Numbers
	selection := chart.Selection{OnSelect: func(rows []int, _ bool) {
		if len(rows) > 0 && res.Answer.FindSizeOption(int(sizes[rows[0]])) != nil {
			v.OnChooseSize(int(sizes[rows[0]]))
		}
	}}
	if row := slices.Index(sizes, float64(v.getShownSize(res.Answer))); row >= 0 {
		selection.Rows = []int{row}
	}
	return chart.RenderSelectableChart(chart.FormatID(v.idPrefix, c), res, c, selection)
}

// RenderNotes returns the verdict's details and the notices that are not warnings. They
// are initially collapsed, except the notices if opensNotices.
func RenderNotes(res *result.Result, opensNotices bool) g.Node {
	notices := slices.DeleteFunc(slices.Clone(res.Notices), func(s string) bool { return slices.Contains(res.Warnings, s) })
	renderList := func(id, summary string, sentences []string, isOpen bool) g.Node {
		return g.If(len(sentences) > 0, h.Details(h.ID(id), g.If(isOpen, g.Attr("open")), h.Summary(g.Text(summary)), components.RenderBulletList(sentences)))
	}
	return h.Div(h.Class("notes"),
		renderList("verdict-details", "More on this answer", res.Details, false),
		renderList("notices", result.FormatCount(len(notices), "notice"), notices, opensNotices))
}
