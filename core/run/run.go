// Package run is the entry point that the page and the command line share: it lists the studies, plans and executes
// recipes, generates exports and applies model files.
package run

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/study"
	"pare/core/table"
	"pare/core/task"
)

// ErrNoOutcome is the error of a supervised study on a table that has no outcome.
var ErrNoOutcome = errors.New("this study needs an outcome: choose the column to predict")

// FindStudy returns the study with that id.
func FindStudy(id string) (*study.Study, error) {
	var ids []string
	for _, s := range Studies {
		if s.ID == id {
			return s, nil
		}
		ids = append(ids, s.ID)
	}
	return nil, fmt.Errorf("there is no study %q: the studies are %s", id, strings.Join(ids, ", "))
}

// NewEnv returns the task environment for t, as read from its files, with view applied. t is nil for a study that
// simulates its data.
func NewEnv(t *table.Table, view recipe.View) (*task.Env, error) {
	if t == nil {
		return task.NewEnv(nil), nil
	}
	prepared, report, err := view.PrepareTable(t)
	if err != nil {
		return nil, err
	}
	env := task.NewEnv(prepared)
	env.Preparation = report
	return env, nil
}

// Plan is a recipe with every default made explicit, and the estimated cost of running it.
type Plan struct {
	Recipe *recipe.Recipe
	study.Estimate
}

// PlanTask is PlanRecipe as a task, for a caller that does not hold the table.
var PlanTask = task.DefineKind("plan", PlanRecipe)

// PlanRecipe validates r against env's table, and returns a copy with its defaults filled in.
func PlanRecipe(ctx context.Context, env *task.Env, r *recipe.Recipe) (Plan, error) {
	s, err := FindStudy(r.Study)
	if err != nil {
		return Plan{}, err
	}
	switch t := env.Table; {
	case t == nil && !s.CanSimulate:
		return Plan{}, fmt.Errorf("%s needs data: open a file or an example", s.Title)
	case t != nil && s.IsSupervised && t.FindByRole(table.Outcome) == nil:
		return Plan{}, ErrNoOutcome
	}
	plan := Plan{Recipe: r.Clone()}
	plan.Recipe.UpgradeVersion()
	if plan.Recipe.Settings, err = s.Params.CompleteSettings(plan.Recipe.Settings); err != nil {
		return Plan{}, fmt.Errorf("%s: %w", s.ID, err)
	}
	if limit, forcedCount := plan.Recipe.Settings.Int("most"), len(env.Preparation.ForcedNames); limit > 0 && forcedCount > limit {
		return Plan{}, fmt.Errorf("%d columns are forced into every model, but the maximum number of features is %d: raise it, or force fewer", forcedCount, limit)
	}
	plan.Recipe.Version = r.Version // defaults that depend on the data may also depend on the version
	plan.Estimate, err = s.Plan(ctx, env, plan.Recipe)
	plan.Recipe.Version = recipe.Version
	return plan, err
}

// Watcher receives the progress and partial results of a run. Either callback may be nil.
type Watcher struct {
	Progress func(task.Progress)
	Partial  func(*result.Result)
}

// partialResultInterval throttles partial results, whose rendering competes with the run for a core.
const partialResultInterval = 2 * time.Second

// firstPartialDelay keeps a run that is estimated to end within one interval from showing a partial result at once.
const firstPartialDelay = 300 * time.Millisecond

// ExecuteRecipe runs r. The tasks of runner must use an Env equivalent to env. It also returns the planned recipe,
// which should be stored with the result.
func ExecuteRecipe(ctx context.Context, env *task.Env, r *recipe.Recipe, runner task.Runner, w Watcher) (*result.Result, *recipe.Recipe, error) {
	s, job, err := newJob(ctx, env, r, runner, w)
	if err != nil {
		return nil, nil, err
	}
	res, err := s.Run(ctx, job)
	if err != nil {
		return nil, nil, err
	}
	if res.Title == "" {
		res.Title = s.Title
	}
	res.Methods = env.Preparation.PrependMethods(res.Methods)
	if n := len(r.Exclude); n > 0 {
		res.AddNotices(fmt.Sprintf("You excluded %s before this run.", result.FormatCount(n, "row")))
	}
	return res, job.Recipe, nil
}

func newJob(ctx context.Context, env *task.Env, r *recipe.Recipe, runner task.Runner, w Watcher) (*study.Study, *study.Job, error) {
	plan, err := PlanRecipe(ctx, env, r)
	if err != nil {
		return nil, nil, err
	}
	job := &study.Job{Recipe: plan.Recipe, Env: env, Scheduler: task.NewScheduler(ctx, runner, w.Progress)}
	job.Scheduler.SetExpectedCost(plan.Seconds)
	lastPartialTime := time.Now().Add(firstPartialDelay - partialResultInterval)
	if plan.Seconds > partialResultInterval.Seconds() {
		lastPartialTime = time.Time{}
	}
	job.ShowPartial = func(build func() *result.Result) {
		if w.Partial != nil && time.Since(lastPartialTime) >= partialResultInterval {
			w.Partial(build())
			lastPartialTime = time.Now()
		}
	}
	s, err := FindStudy(r.Study)
	return s, job, err
}
