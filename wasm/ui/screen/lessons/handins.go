//go:build js && wasm

package lessons

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format"
	"pare/core/lesson"
	"pare/core/publish"
	"pare/core/result"
	"pare/wasm/dom"
	"pare/wasm/rpc"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

const (
	handInsPath     = "hand-ins"
	handInsFragment = "#/" + handInsPath
)

// handInsScreen holds a class's hand-ins, in memory only.
type handInsScreen struct {
	*session.Session
	// collection has the published tables and the errors. Its hand-ins are moved to gradebook.
	collection  publish.Collection
	gradebook   lesson.Gradebook
	sheets      []lesson.Sheet
	tableStates map[string]*components.TableState

	// checkLock serialises checkHandIns. cancelCheck is nil unless that is running, and progressText then describes it.
	checkLock    sync.Mutex
	cancelCheck  func()
	progressText string
	// datasetKey identifies the hash and import settings of dataset, the table that was last read.
	dataset    *workspace.Dataset
	datasetKey string
}

// NewHandInsScreen returns the screen at "#/hand-ins", which tabulates hand-ins and reruns their recipes.
func NewHandInsScreen(s *session.Session) shell.Screen {
	v := &handInsScreen{Session: s, tableStates: map[string]*components.TableState{}}
	s.DropHandlers[handInsPath] = v.addFiles
	return shell.Screen{Path: handInsPath, ParentPath: "lessons", Render: v.renderScreen}
}

func (v *handInsScreen) addFiles(files []workspace.File) {
	for _, file := range files {
		if rpc.GetBlobSize(file.Blob) > publish.MaxCollectedFileBytes {
			v.collection.SetError(file.Name, fmt.Errorf("it is over the limit of %d MB", int(publish.MaxCollectedFileBytes/1e6)))
		} else if content, err := file.ReadPrefix(publish.MaxCollectedFileBytes); err != nil {
			v.collection.SetError(file.Name, err)
		} else {
			v.collection.CollectFile(file.Name, content)
		}
	}
	for _, file := range v.collection.HandIns {
		v.gradebook.AddHandIn(file)
	}
	v.collection.HandIns = nil
	v.checkHandIns()
}

func (v *handInsScreen) refreshSheets() {
	v.sheets = v.gradebook.BuildSheets(workspace.GetBuildID())
	v.ScheduleRender()
}

// checkHandIns reruns each distinct recipe that has no result yet.
func (v *handInsScreen) checkHandIns() {
	v.refreshSheets()
	v.checkLock.Lock()
	defer v.checkLock.Unlock()
	ctx, cancel := context.WithCancel(context.Background())
	defer func() { cancel(); v.cancelCheck = nil }()
	v.cancelCheck = cancel
	v.gradebook.ClearFailedReruns()
	pending := v.gradebook.ListPendingRuns()
	for index, handIn := range pending {
		v.progressText = fmt.Sprintf("Recipe %d of %d", index+1, len(pending))
		v.refreshSheets()
		res, err := v.rerunHandIn(ctx, handIn)
		if ctx.Err() != nil {
			return
		}
		v.gradebook.RecordRerun(handIn, lesson.NewRerun(res, err))
	}
	v.refreshSheets()
	v.AnnounceText("The hand-ins are checked.")
}

var errMissingTable = errors.New("this copy of Pare lacks the student's table: add the file or zip that you published, or open Hand-ins on the lesson's site")

func (v *handInsScreen) rerunHandIn(ctx context.Context, handIn *lesson.HandIn) (*result.Result, error) {
	r := handIn.Lesson.Recipe
	if key := format.ComputeKey(handIn.Lesson.Example, handIn.DataHash, r.Import); key != v.datasetKey {
		source, err := v.findSource(handIn)
		if err != nil {
			return nil, errMissingTable
		}
		dataset, err := v.Workspace.OpenSource(ctx, source, r.Import, nil)
		if err != nil {
			return nil, err
		}
		if dataset.Hash != handIn.DataHash {
			return nil, errMissingTable
		}
		v.dataset, v.datasetKey = dataset, key
	}
	return v.Workspace.ComputeResult(ctx, v.dataset, r)
}

// findSource returns the table of handIn from a publication that the teacher added, or else from this site.
func (v *handInsScreen) findSource(handIn *lesson.HandIn) (workspace.Source, error) {
	if file, isAdded := v.collection.Tables[handIn.DataHash]; isAdded {
		return workspace.Source{Files: []workspace.File{{Name: file.Name, Blob: dom.NewFile(file.Name, file.Content)}}}, nil
	}
	data, err := findLessonData(v.Session, &handIn.Lesson)
	return data.source, err
}

func (v *handInsScreen) renderScreen() g.Node {
	var messages []string
	for _, name := range slices.Sorted(maps.Keys(v.collection.Errors)) {
		messages = append(messages, components.FormatSentence(v.collection.Errors[name].Error()))
	}
	isChecking := v.cancelCheck != nil
	return g.Group{
		components.RenderHeading("Hand-ins", "Add your class's files to get one table of names and answers. Pare reruns each recipe to check its numbers."),
		h.Div(h.Class("drop-zone"),
			h.Strong(g.Text("Drop the hand-ins here")),
			session.RenderFileButton("hand-in-files", "Choose files", v.addFiles, h.Multiple()),
			components.RenderHint("HTML files, or a zip of them. If the lesson's table is not in this copy of Pare, add the file that you published too. Nothing is stored."),
		),
		g.If(len(messages) > 0, h.Div(h.ID("hand-in-errors"), components.RenderMessage(components.Failure, messages...))),
		g.If(v.gradebook.HasFailedReruns(), components.RenderMessage(components.Warning, "Some hand-ins could not be rerun. The column “Result of the rerun” says why.")),
		g.If(isChecking, session.RenderActivity("Checking the numbers…", v.progressText, -1, components.RenderButton("Cancel", on.HandleClick(v.cancelCheck)))),
		g.If(!isChecking && len(v.gradebook.ListPendingRuns()) > 0, components.RenderRow(components.RenderButton("Check the rest", on.HandleClick(v.checkHandIns)))),
		g.Map(v.sheets, v.renderSheet),
	}
}

func (v *handInsScreen) renderSheet(sheet lesson.Sheet) g.Node {
	t := sheet.Table
	if v.tableStates[t.Name] == nil {
		v.tableStates[t.Name] = new(components.TableState)
	}
	return components.RenderCard(result.FormatCount(t.Len(), "hand-in"),
		h.Div(h.Class("stack hand-ins"),
			components.RenderTable(t, v.tableStates[t.Name], shell.RenderCSVButton(t)),
			h.Ol(h.Class("bullets"), h.Aria("label", "Questions"), g.Map(sheet.Questions, func(question string) g.Node { return h.Li(g.Text(question)) })),
		),
	)
}
