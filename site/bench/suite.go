package main

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pare/core/bench"
	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/load"
)

const suiteDirectory = "../shared/suite"

// registerSuiteJobs adds the suite's tables to datasets, and returns the job of each whose id matches idPattern.
func registerSuiteJobs(idPattern *regexp.Regexp) (jobs []bench.Job) {
	paths, _ := filepath.Glob(suiteDirectory + "/*/*.csv.gz") // the pattern is well-formed
	for _, path := range paths {
		if job := bench.NewSuiteTableJob(strings.TrimSuffix(filepath.Base(path), ".csv.gz"), path); idPattern.MatchString(job.ID) {
			jobs, datasets[job.DatasetName] = append(jobs, job), datasetSpec{buildTable: func() (*table.Table, error) { return readSuiteTable(path) }}
		}
	}
	return jobs
}

func readSuiteTable(path string) (*table.Table, error) {
	t, _, err := load.ReadTable(context.Background(), []load.File{load.NewDiskFile(path)}, table.Import{}, load.Options{})
	if err == nil {
		t, _, err = recipe.View{Roles: map[string]table.Role{bench.PartColumn: table.Ignored, "outcome": table.Outcome}}.PrepareTable(t)
	}
	return t, err
}

// printSuite runs jobs with one worker, and prints the figures of each and their geometric mean.
func (rep *report) printSuite(ctx context.Context, env *environment, jobs []bench.Job) {
	results := slices.Collect(env.runJobs(ctx, jobs, 1))
	mean := jobResult{job: bench.SuiteJob, workerCount: 1, skipReason: errors.New(suiteDirectory + " is absent")}
	var rows [][]string
	var browsers, natives, peers []*participant
	for _, r := range results {
		if mean.skipReason = r.skipReason; r.skipReason != nil {
			break
		}
		browsers, natives, peers = append(browsers, r.browser), append(natives, r.native), append(peers, r.peers...)
		row := []string{r.job.Title, rep.formatTime(r.browser), rep.formatTime(r.native)}
		for _, peer := range r.peers {
			_, summary := bench.SuiteJob.Check.CompareQuality(r.browser.best.Quality, peer.best.Quality)
			row = append(row, rep.formatTime(peer), formatRatio(peer.best.Seconds/r.browser.best.Seconds), strings.TrimPrefix(summary, "mean "))
		}
		rows = append(rows, row)
	}
	if mean.skipReason == nil {
		printTable("The suite's tables, on the first of their three splits", []string{"Table", "Pare in Chromium, s", "Pare native, s", "Script, s", "Chromium's speed", "Quality, Pare against peer"}, rows)
		if mean.browser, mean.native = averageParticipants(browsers), averageParticipants(natives); len(peers) > 0 {
			mean.peers = []*participant{averageParticipants(peers)}
		}
	}
	rep.printSection("The default comparison: one worker against one thread", slices.Values([]jobResult{mean}))
}

// averageParticipants returns a participant with the geometric mean of their times, and all of their quality values.
func averageParticipants(participants []*participant) *participant {
	mean := &participant{peer: participants[0].peer}
	var seconds []float64
	for _, p := range participants {
		seconds, mean.best.Quality = append(seconds, p.best.Seconds), append(mean.best.Quality, p.best.Quality...)
		if p.best.Error != "" {
			mean.best.Error = p.request.DatasetName + ": " + p.best.Error
		}
	}
	mean.best.Seconds = computeGeometricMean(seconds)
	return mean
}
