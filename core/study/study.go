// Package study holds the contract of a study: a recipe and a table go in, tasks
// run, and a result comes out. Each study has a package below this one.
package study

import (
	"context"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

// Study describes one kind of run. The page's set-up screen and the command
// line's flags come from this value.
type Study struct {
	ID    string
	Title string
	// Question is what the study answers, in one plain sentence.
	Question string
	// Help gives the design in a few sentences.
	Help     string
	Citation string
	Params   estimator.Params
	// IsSupervised studies need an outcome.
	IsSupervised bool
	// ModelKind, if set, says that the user edits the recipe's pipelines and models,
	// and which kind of method the models are.
	ModelKind estimator.Kind
	// CanSimulate says that the study can run with no table.
	CanSimulate bool
	// IgnoresFeatures says that the study reads the columns that its settings name in place of the features.
	IgnoresFeatures bool
	// ReservedColumnNames lists the columns that the study reads by name, whatever their role.
	ReservedColumnNames []string

	// Plan checks that the table suits the study, replaces each "auto" in the
	// recipe's complete settings, and an empty grid, by values sized to the
	// table, and estimates the run. It is quick, and changes nothing the second time.
	Plan func(ctx context.Context, env *task.Env, r *recipe.Recipe) (Estimate, error)
	// Run does a planned recipe. All heavy work is in tasks.
	Run func(ctx context.Context, job *Job) (*result.Result, error)
	// Data returns what exports are fitted on, if that is not all of the features.
	Data func(job *Job) (*dataset.Dataset, error)
	// Calibrate, if set, returns the calibration that a saved classifier gets.
	Calibrate func(ctx context.Context, job *Job, e result.Export) (*calibration.Calibration, error)
	// Predictions makes the out-of-fold export, if the study offers one.
	Predictions func(ctx context.Context, job *Job, e result.Export) (*result.Table, error)
}

// Estimate is what the user is told before a run.
type Estimate struct {
	// Seconds is for one core in a browser.
	Seconds float64
	// Summary says in a sentence or two what will be done.
	Summary string
	// SuggestedPipelines and SuggestedModels are where a grid editor starts from when the recipe leaves the grid to a search.
	SuggestedPipelines, SuggestedModels []string
}

// Job is one run in progress.
type Job struct {
	Recipe    *recipe.Recipe
	Env       *task.Env
	Scheduler *task.Scheduler
	// ShowPartial offers the result so far. It calls build only if someone is
	// watching and has not been shown one very recently.
	ShowPartial func(build func() *result.Result)
}

// Table returns the job's table, with the recipe's view applied.
func (j *Job) Table() *table.Table { return j.Env.Table }
