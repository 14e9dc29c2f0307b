//go:build js && wasm

package lessons

import (
	"context"
	"errors"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"pare/core/format"
	"pare/core/lesson"
	"pare/core/run"
	"pare/core/study"
	"pare/wasm/chart"
	"pare/wasm/dom"
	"pare/wasm/report"
	"pare/wasm/ui/editor/grid"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// lessonScreen is the state of one open lesson. It loads its own copy of the example, so the user's open
// table is unaffected.
type lessonScreen struct {
	*session.Session
	// lesson is nil while it loads, and if loading failed with err.
	lesson    *lesson.Lesson
	isBuiltIn bool
	err       error
	study     *study.Study
	data      lessonData
	dataset   *workspace.Dataset

	storageKey string
	*worksheet
	pipelineEditor, modelEditor grid.Editor

	isRunning bool
	// selectedRun is the run of the displayed attempt, or nil.
	selectedRun *workspace.Run
	viewer      *resultview.Viewer
	// submissionErr is why the submission cannot be downloaded yet. submissionFileName is set once it has
	// been.
	submissionErr      error
	submissionFileName string
}

// NewLessonScreen returns the screen at "#/lesson/ID", "#/lesson/CODE" or "#/lesson/hosted/ID".
func NewLessonScreen(s *session.Session) shell.Screen {
	workspace.AddOfflineListener(s.ScheduleRender)
	current := new(lessonScreen)
	screensByCode := map[string]*lessonScreen{}
	onEnter := func(code string) {
		// A lesson that failed to open is tried again, since a hosted file may have become reachable.
		if current = screensByCode[code]; current == nil || current.lesson == nil {
			c := &lessonScreen{Session: s, viewer: resultview.NewViewer("lesson")}
			current, screensByCode[code] = c, c
			c.loadLesson(code)
			c.restoreLastRun()
		}
	}
	return shell.Screen{Path: "lesson", ParentPath: "lessons", OnEnter: onEnter, Render: func() g.Node { return current.renderScreen() }}
}

func (c *lessonScreen) loadLesson(code string) {
	if c.lesson, c.isBuiltIn, c.data, c.err = openLesson(c.Session, code); c.err != nil {
		return
	}
	c.study, _ = run.FindStudy(c.lesson.Recipe.Study) // openLesson has validated it
	c.storageKey = "lesson:" + format.ComputeKey(c.lesson)
	c.worksheet = loadWorksheet(c.Workspace, c.storageKey, c.lesson)
	newEditor := func(id string, set func([]string)) grid.Editor {
		return grid.Editor{ID: id, Supervised: c.study.IsSupervised, OnChange: func(texts []string) { set(texts); c.saveWorksheet() }}
	}
	c.pipelineEditor = newEditor("pipelines", func(texts []string) { c.Draft.Pipelines = texts })
	c.modelEditor = newEditor("models", func(texts []string) { c.Draft.Models = texts })
	c.modelEditor.Models = c.study.ModelKind
}

// restoreLastRun selects the run of the last attempt after a reload, if it was saved.
func (c *lessonScreen) restoreLastRun() {
	if c.worksheet != nil && len(c.Attempts) > 0 {
		c.selectedRun, _ = c.Workspace.LoadRun(context.Background(), c.Attempts[len(c.Attempts)-1].RunID)
	}
}

func (c *lessonScreen) saveWorksheet() {
	c.submissionErr, c.submissionFileName = nil, ""
	c.Workspace.SaveTabState(c.storageKey, c.worksheet)
}

func (c *lessonScreen) runLesson() {
	c.isRunning, c.err = true, nil
	defer func() { c.isRunning = false }()
	r := c.Draft.Clone()
	if c.dataset == nil {
		if c.dataset, c.err = c.Workspace.OpenSource(context.Background(), c.data.source, r.Import, nil); c.err != nil {
			return
		}
	}
	completedRun, err := c.ExecuteRecipe(c.dataset, r)
	if err != nil {
		if !errors.Is(err, context.Canceled) {
			c.err = err
		}
		return
	}
	c.selectedRun, c.Attempts = completedRun, append(c.Attempts, attempt{completedRun.ID, describeChanges(c.lesson.Recipe, r), completedRun.Headline})
	c.saveWorksheet()
	c.ScrollToElement("#lesson-result")
}

func (c *lessonScreen) selectAttempt(a attempt) {
	if loadedRun, err := c.Workspace.LoadRun(context.Background(), a.RunID); !c.ReportError(err) {
		c.selectedRun = loadedRun
		c.FocusElement("#" + shownAttemptID)
	}
}

func (c *lessonScreen) downloadSubmission() {
	switch {
	case c.selectedRun == nil:
		c.submissionErr = errors.New("run the lesson first: its result goes into the file")
	case strings.TrimSpace(c.Name) == "":
		c.submissionErr = errors.New("type your name first")
		c.FocusElement("#student-name")
	default:
		reportInput := resultview.NewReportInput(c.selectedRun, true) // the lesson's table is public
		attemptIndex := slices.IndexFunc(c.Attempts, func(a attempt) bool { return a.RunID == c.selectedRun.ID })
		reportInput.Title, reportInput.Preface = c.lesson.Title, g.Group{c.renderHandInData(attemptIndex), c.renderPreface(c.lesson, attemptIndex)}
		c.submissionFileName = chart.FormatFileName(c.Name+" "+c.lesson.Title) + ".html"
		dom.DownloadBytes(c.submissionFileName, report.RenderHTML(reportInput))
	}
}

// renderHandInData returns the hidden element from which lesson.ParseHandIn reads the selected run, which is that of
// the attempt at attemptIndex.
func (c *lessonScreen) renderHandInData(attemptIndex int) g.Node {
	handIn := lesson.HandIn{
		Lesson: *c.lesson, StudentName: strings.TrimSpace(c.Name), Answers: c.Answers, Changes: c.Attempts[attemptIndex].Changes,
		DataHash: c.selectedRun.Data.Hash, ResultDigest: lesson.ComputeDigest(c.selectedRun.Result), Build: c.selectedRun.Build,
	}
	handIn.Lesson.Recipe = c.selectedRun.Recipe
	return g.El("div", g.Attr("hidden"), g.Attr(lesson.HandInAttribute, handIn.EncodeAttribute()))
}
