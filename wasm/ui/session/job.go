//go:build js && wasm

package session

import (
	"context"
	"errors"
	"reflect"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// Job is a run that is in progress or has failed.
type Job struct {
	Title    string
	Data     *workspace.Dataset
	Recipe   *recipe.Recipe
	Progress workspace.Progress
	// PartialResult is the result so far, or nil.
	PartialResult *result.Result
	// Err is the error with which the run ended, or nil.
	Err    error
	Cancel func()
}

// RunningAddress is the URL fragment of the screen that shows the job.
const RunningAddress = "#/running"

// GetRunAddress returns the address of a finished run.
func GetRunAddress(id string) string { return "#/run/" + id }

// IsRunning reports whether a run is in progress.
func (s *Session) IsRunning() bool { return s.Job != nil && s.Job.Err == nil }

var errBusy = errors.New("another run is still going: wait for it, or cancel it first")

// ExecuteRecipe runs r on d, which is nil for a study that simulates its data, without navigating. s.Job describes
// the run until it succeeds.
func (s *Session) ExecuteRecipe(d *workspace.Dataset, r *recipe.Recipe) (finished *workspace.Run, err error) {
	err = s.runAsJob(d, r, func(ctx context.Context, watcher workspace.RunListener) (err error) {
		finished, err = s.Workspace.RunRecipe(ctx, d, r, watcher)
		return err
	})
	if err == nil {
		s.AnnounceText("Finished. " + finished.Headline)
	}
	return finished, err
}

// runAsJob calls execute, and reports its progress through s.Job. It returns errBusy if a run is in progress.
func (s *Session) runAsJob(d *workspace.Dataset, r *recipe.Recipe, execute func(context.Context, workspace.RunListener) error) error {
	if s.IsRunning() {
		return errBusy
	}
	st, err := run.FindStudy(r.Study)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	job := &Job{Title: st.Title, Data: d, Recipe: r, Cancel: cancel}
	s.Job = job
	s.AnnounceText("Running: " + st.Title + ".")
	job.Err = execute(ctx, workspace.RunListener{
		OnProgress:      func(p workspace.Progress) { job.Progress = p; s.ScheduleRender() },
		OnPartialResult: func(res *result.Result) { job.PartialResult = res; s.ScheduleRender() },
	})
	if job.Err == nil {
		s.Job = nil
	}
	return job.Err
}

// RunAndShow runs r on d, shows its progress, and then navigates to the result, or shows a banner if the user has
// left the progress screen. A second request for the run in progress only shows that run.
func (s *Session) RunAndShow(d *workspace.Dataset, r *recipe.Recipe) {
	isRepeat := s.IsRunning() && s.Job.Data == d && reflect.DeepEqual(s.Job.Recipe, r)
	if s.IsRunning() && !isRepeat {
		s.ReportError(errBusy)
		return
	}
	if s.NavigateTo(RunningAddress); isRepeat {
		return
	}
	if d != nil && d.Example == "" {
		s.pendingRecipe = nil // the user has settled on this table, so no recipe waits for another
	}
	finished, err := s.ExecuteRecipe(d, r)
	switch {
	case err == nil && s.isShowingJob():
		s.RedirectTo(GetRunAddress(finished.ID))
	case err == nil:
		s.ShowBanner(shell.Banner{Severity: components.Success, Text: "“" + finished.Name + "” has finished.", ActionLabel: "See the result",
			OnAction: func() { s.NavigateTo(GetRunAddress(finished.ID)) }, IsPersistent: true})
	case !s.isShowingJob() || s.Job == nil:
		s.ReportError(err)
	}
}

// RunExample opens an example and runs the study that it suits.
func (s *Session) RunExample(e *example.Example) {
	s.NavigateTo("#/data")
	if s.OpenSource(workspace.Source{Example: e.ID}) {
		s.RunAndShow(s.Data, s.GetDraftRecipe(e.Study))
	}
}

func (s *Session) isShowingJob() bool {
	path, _ := s.CurrentRoute()
	return "#/"+path == RunningAddress
}

// RenderJobProgress returns the running job's progress bar, remaining time and Cancel button, or nil.
func (s *Session) RenderJobProgress(actions ...g.Node) g.Node {
	if !s.IsRunning() {
		return nil
	}
	p, fraction := s.Job.Progress, -1.0
	var details []string
	if p.CompletedCount > 0 {
		fraction = p.Fraction
		details = append(details, result.FormatInteger(p.CompletedCount)+" of "+result.FormatCount(p.TotalCount, "task"))
	}
	if p.ResumedCount > 0 {
		details = append(details, result.FormatInteger(p.ResumedCount)+" kept from last time")
	}
	if p.Remaining > 0 {
		details = append(details, components.FormatDurationEstimate(p.Remaining)+" left")
	}
	return h.Div(h.ID("progress"), RenderActivity("Running: "+s.Job.Title, strings.Join(details, " · "), fraction,
		g.Group(actions), components.RenderButton("Cancel", on.HandleClick(s.Job.Cancel))))
}

// renderJobStatusBar shows the job's progress on screens other than its own.
func (s *Session) renderJobStatusBar() g.Node {
	if s.isShowingJob() {
		return nil
	}
	return s.RenderJobProgress(components.RenderLink("Watch", RunningAddress))
}
