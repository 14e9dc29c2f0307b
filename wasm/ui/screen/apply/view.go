//go:build js && wasm

package apply

import (
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/wasm/chart"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/editor/importing"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

func (s *screen) renderScreen() g.Node {
	chooseModel := func(files []workspace.File) {
		s.Model = files[0]
		s.openModel()
	}
	return g.Group{
		components.RenderHeading("Apply a saved model", "Use a fitted pipeline on new rows. Columns are matched by name."),
		h.Div(h.Class("grid"),
			renderStep("1. The model", s.renderModel(), session.RenderFileButton("apply-model", "Choose a model", chooseModel, h.Accept(".json"))),
			renderStep("2. The new data", s.renderSource(), session.RenderFileButton("apply-data", "Choose the new data", s.setFiles, h.Multiple())),
		),
		h.Div(h.ID("reader"), h.Class("pinned"), s.reader.RenderStatus()),
		g.Iff(s.reply != nil, s.renderReply),
	}
}

func renderStep(title string, content, button g.Node) g.Node {
	return h.Section(h.Class("card question"), h.H2(g.Text(title)), content, components.RenderRow(button))
}

func renderChoice(text string) g.Node {
	return h.P(h.Class("promise"), components.CheckIcon.RenderSVG(), g.Text(text))
}

func (s *screen) renderModel() g.Node {
	const maxListedCount = 6
	switch {
	case s.model == nil:
		return components.RenderHint("A model file, downloaded from a result.")
	case s.model.err != nil:
		return components.RenderError(s.model.err)
	case s.model.description == nil:
		return components.RenderProgressBar("Opening the model", -1)
	}
	model := s.model.description
	return h.Div(h.ID("model"), h.Class("stack"),
		renderChoice(s.Model.Name),
		components.RenderParagraph("Pipeline: "+model.Title),
		g.If(model.Outcome != "" && len(model.Classes) == 0, components.RenderParagraph("Outcome: "+model.Outcome)),
		g.If(len(model.Classes) > 0, components.RenderParagraph("Outcome: "+model.Outcome+" ("+result.FormatList(model.Classes, maxListedCount)+")")),
		components.RenderHint("It needs "+result.FormatCount(len(model.NeededInputs), "column")+": "+result.FormatList(model.NeededInputs, maxListedCount)+"."),
	)
}

func (s *screen) renderSource() g.Node {
	switch files := s.source.Files; {
	case s.reply != nil:
		return renderChoice(s.reply.Data.Name + " · " + session.FormatShape(s.reply.Data.Rows, s.reply.Data.Columns))
	case len(files) == 1:
		return components.RenderParagraph(files[0].Name)
	case len(files) > 1:
		return components.RenderParagraph(result.FormatCount(len(files), "file"))
	}
	return components.RenderHint("A file with the columns that the model uses. You can drop it on the page.")
}

func (s *screen) renderReply() g.Node {
	reply := s.reply
	applyFix := func(fix table.Fix) { s.changeSetting(fix.Setting, fix.Value) }
	return g.Group{
		g.Iff(reply.MissingColumns != nil, func() g.Node { return components.RenderError(reply.MissingColumns) }),
		s.renderMapping(),
		g.Iff(reply.Result != nil, func() g.Node { return resultview.RenderVerdict(reply.Result) }),
		g.Iff(reply.Validation != nil && s.validation != nil, s.renderValidationLink),
		g.If(len(reply.Notices) > 0, importing.RenderNotices("notices", reply.Notices, reply.NoticeFixes, applyFix)),
		g.Iff(reply.Result != nil, s.renderRows),
		components.RenderCollapsedCard("import", "How the new data was read", reply.Report.Format, importing.RenderDecisions("import", reply.Report, s.changeSetting)),
	}
}

func (s *screen) renderValidationLink() g.Node {
	return components.RenderCard("External validation", h.ID("validation"),
		components.RenderParagraph("The file has the outcome, so there is a report with intervals, charts and the columns that have shifted."),
		components.RenderRow(components.RenderLink("Open the validation", session.GetRunAddress(s.validation.ID)), components.RenderHint(s.validation.DescribeStatus())))
}

func (s *screen) renderRows() g.Node {
	rows, dataName := s.reply.Result.Tables[0], s.source.Files[0].Name
	fileName, blob := chart.FormatFileName(strings.TrimSuffix(dataName, path.Ext(dataName))+" "+rows.Name)+".csv", s.reply.CSV
	return components.RenderCard("", components.RenderTable(rows, &s.tableState,
		components.RenderPrimaryButton("Download "+rows.Title+" as CSV", components.DownloadIcon.RenderSVG(), on.HandleClick(func() { dom.DownloadBlob(fileName, blob) }))))
}

func (s *screen) getMappingFieldID(modelColumn string) string {
	return "map-" + strconv.Itoa(slices.Index(s.model.description.NeededInputs, modelColumn)+1)
}

// renderMapping offers the file's unused columns for each needed input that has no
// match, and shows the mappings already made. A file that lacks more than
// maxFieldCount inputs is better renamed.
func (s *screen) renderMapping() g.Node {
	const maxFieldCount, maxOptionCount = 30, 500
	var missing, unused []string
	if err := s.reply.MissingColumns; err != nil {
		missing, unused = err.Missing, err.Unused[:min(len(err.Unused), maxOptionCount)]
	}
	if len(s.mapping) == 0 && (len(unused) == 0 || len(missing) > maxFieldCount) {
		return nil
	}
	var fields g.Group
	for _, name := range s.model.description.NeededInputs {
		if s.mapping[name] != "" || slices.Contains(missing, name) {
			options := append([]components.Option{{Label: "No column"}}, components.NewOptions(unused...)...)
			fields = append(fields, components.RenderSelectField(s.getMappingFieldID(name), name, "The column of the new data that holds it.",
				s.mapping[name], options, func(fileColumn string) { s.mapColumn(name, fileColumn) }))
		}
	}
	return components.RenderCard("Column mapping", h.ID("mapping"), components.RenderFieldGrid(fields))
}
