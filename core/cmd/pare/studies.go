package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/run"
	"pare/core/study"
	"pare/core/study/clustering"
	"pare/core/task"
)

func comparePipelines(ctx context.Context, in *invocation) error {
	return in.executeStudy(ctx, "compare")
}

// clusterRows finds groups or, given a flag that only the comparison has, compares pipelines by clustering.
func clusterRows(ctx context.Context, in *invocation) error {
	isComparisonFlag := func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		hasParam := func(s *study.Study) bool {
			return slices.ContainsFunc(s.Params, func(p estimator.Param) bool { return p.Name == name })
		}
		return strings.HasPrefix(word, "-") && (name == "pipeline" || name == "model" || hasParam(clustering.Compare) && !hasParam(clustering.FindGroups))
	}
	if slices.ContainsFunc(in.arguments, isComparisonFlag) {
		return in.executeStudy(ctx, clustering.Compare.ID, result.Memberships)
	}
	return in.executeStudy(ctx, clustering.FindGroups.ID, result.Memberships)
}

func runStudy(ctx context.Context, in *invocation) error {
	if id := in.popPositional(); id != "" {
		return in.executeStudy(ctx, id)
	}
	in.defineOutputFlags()
	if _, err := in.parseFlags(); err != nil {
		return err
	}
	res := &result.Result{}
	t := res.AddTable("studies", "Studies", result.AsText.NewColumn("id", "Name"), result.AsText.NewColumn("question", "Question"))
	for _, s := range run.Studies {
		t.AddRow(s.ID, s.Question)
	}
	return in.printResult(res)
}

func runRecipe(ctx context.Context, in *invocation) error {
	path := in.popPositional()
	if path == "" {
		if _, err := in.parseFlags(); err != nil {
			return err
		}
		return usageError("name a recipe first")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if in.recipe, err = recipe.ParseJSON(text); err != nil {
		return err
	}
	return in.executeStudy(ctx, in.recipe.Study)
}

// executeStudy runs the recipe as the study id, and appends the exports in includedExports to the result's tables.
func (in *invocation) executeStudy(ctx context.Context, id string, includedExports ...result.ExportKind) error {
	s, err := run.FindStudy(id)
	if err != nil {
		return err
	}
	in.recipe.Study = id
	in.defineStudyFlags(s.Params, s.ModelKind != "")
	data, err := in.loadData(ctx, s.CanSimulate)
	if err != nil {
		return err
	}
	runner := task.NewLocalRunner(data.env, in.workerCount)
	res, planned, err := run.ExecuteRecipe(ctx, data.env, in.recipe, runner, run.Watcher{Progress: in.newProgressReporter()})
	if err != nil {
		return err
	}
	restoreUserSpelling(res, slices.Concat(in.recipe.Pipelines, in.recipe.Models))
	if t := data.env.Table; t != nil {
		res.Notices = slices.Concat(t.FormatNotices(), res.Notices)
	}
	for _, e := range res.Exports {
		if slices.Contains(includedExports, e.Kind) && res.Table(string(e.Kind)) == nil {
			t, err := run.ExportTable(ctx, data.env, planned, runner, e)
			if err != nil {
				return err
			}
			res.Tables = append(res.Tables, t)
		}
	}
	if err := in.printResult(res); err != nil || in.outputDirectory == "" {
		return err
	}
	text, err := json.MarshalIndent(planned, "", "  ")
	if err := in.saveFile(run.NewTextFile("recipe.json", text), err); err != nil {
		return err
	}
	if err := in.saveFile(run.NewTextFile("methods.txt", []byte(res.Methods+"\n")), nil); err != nil {
		return err
	}
	for _, e := range res.Exports {
		if err := in.saveFile(run.ExportFile(ctx, data.env, planned, runner, e)); err != nil {
			return err
		}
	}
	return nil
}

// restoreUserSpelling replaces the canonical pipeline and model names in the scores table by the user's specs.
func restoreUserSpelling(res *result.Result, specs []string) {
	scores := res.Table("scores")
	if scores == nil {
		return
	}
	spelling := map[string]string{}
	for _, text := range specs {
		if p, err := registry.ParsePipeline(text); err == nil {
			spelling[p.String()] = text
		}
	}
	for _, c := range scores.Columns {
		for i, cell := range c.Text {
			if text, ok := spelling[cell]; ok {
				c.Text[i] = text
			}
		}
	}
}

// newProgressReporter returns a callback that prints progress to standard error at a fixed interval.
func (in *invocation) newProgressReporter() func(task.Progress) {
	const interval = 3 * time.Second
	startTime := time.Now()
	nextReportTime := startTime.Add(interval)
	return func(p task.Progress) {
		if now := time.Now(); now.After(nextReportTime) && p.DoneCost > 0 {
			fraction := p.DoneCost / p.TotalCost
			remaining := time.Duration(float64(now.Sub(startTime)) * (1/fraction - 1))
			fmt.Fprintf(in.stderr, "%.0f %% done, about %v left\n", 100*fraction, remaining.Round(time.Second))
			nextReportTime = now.Add(interval)
		}
	}
}
