package raredetection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pare/core/metric"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/study"
	"pare/core/table"
)

// search gathers the sweeps of a run.
type search struct {
	*setup
	table *table.Table
	// sweeps holds one entry per split, which is nil until its task has finished.
	sweeps map[sweepKey][]*sweep
	// signalToNoise is nil without a signal-to-noise column.
	signalToNoise    *table.Column
	minSignalToNoise float64
}

// detection holds one detector's candidates with one number of components, over all splits of a scope.
type detection struct {
	scope scope
	// detector is an index into detectors, and dimensionIndex one into setup.dimensions.
	detector, dimensionIndex, dimensions int
	rows                                 []int
	// A candidate without a label is neither a true nor a false positive.
	truePositives, falsePositives, aboveCutCount, aboveCutTruePositives int
	seconds                                                             float64
}

func (d detection) countUnchecked() int { return len(d.rows) - d.truePositives - d.falsePositives }

func runSearch(_ context.Context, job *study.Job) (*result.Result, error) {
	r := job.Recipe
	setup, err := newSetup(job.Env, r.Settings, r.Seed)
	if err != nil {
		return nil, err
	}
	s := &search{setup, job.Table(), map[sweepKey][]*sweep{}, job.Table().FindColumn(r.Settings["sn"]), r.Settings.Float("sn-cut")}
	var failures []string
	addFailure := func(what string, err error) { failures = append(failures, what+" failed because of "+err.Error()+".") }
	for _, key := range s.listSweeps() {
		s.sweeps[key] = make([]*sweep, s.countSplits(key.Scope))
		for fold := range s.sweeps[key] {
			sweepTask.SubmitTask(job.Scheduler, sweepInput{r.Settings, r.Seed, key, fold}, s.estimateSeconds(key), func(out sweep, err error) {
				if err != nil {
					addFailure(string(key.Basis), err)
					return
				}
				s.sweeps[key][fold] = &out
				job.ShowPartial(func() *result.Result { return s.buildSweepResult() })
			})
		}
	}
	var points projection
	projectionTask.SubmitTask(job.Scheduler, sweepInput{Settings: r.Settings, Seed: r.Seed}, s.estimateSeconds(sweepKey{rareClassBasis, s.mainScope}), func(out projection, err error) {
		if points = out; err != nil {
			addFailure("The projection", err)
		}
	})
	if err := job.Scheduler.WaitForTasks(); err != nil {
		return nil, err
	}
	res := s.buildSweepResult()
	slices.Sort(failures)
	res.AddNotices(failures...)
	validated := s.poolFolds(sweepKey{ordinaryBasis, foldScope}, res)
	if len(validated) == 0 {
		return nil, errors.New("no detector could run. " + res.Notices[0])
	}
	chosen := s.chooseSmallest(validated)
	searched := s.poolFolds(sweepKey{ordinaryBasis, searchScope}, res)
	s.addVerdict(res, chosen, len(validated), findSameSetting(searched, chosen))
	if s.searchRows != nil {
		s.addCandidates(res, "candidates", "The candidates", searched, chosen)
	}
	if s.mainScope == searchScope {
		s.addSweepTable(res, "validation", "Cross-validation within the training rows", sweepKey{ordinaryBasis, foldScope})
		res.Sections = append(res.Sections, result.Section{Title: "How the detector was chosen", IsCollapsed: true, Tables: []string{"validation"}})
	} else if s.searchRows != nil {
		s.addCandidates(res, "validation_candidates", "Labelled rows flagged in cross-validation", validated, chosen)
	} else {
		s.addCandidates(res, "candidates", "The candidates", validated, chosen)
	}
	s.addProjections(res, points)
	return res, s.addMethodsAndExports(res, chosen)
}

// findSameSetting returns the detection with the detector and components of chosen, or nil if that failed.
// A basis of lower rank ends at a smaller index, which then stands for the larger ones.
func findSameSetting(detections []detection, chosen detection) (found *detection) {
	for i, d := range detections {
		if d.detector == chosen.detector && d.dimensionIndex <= chosen.dimensionIndex {
			found = &detections[i]
		}
	}
	return found
}

// poolFolds pools the splits of a sweep, once all have finished. It omits numbers of components beyond the basis's rank.
func (s *search) poolFolds(key sweepKey, res *result.Result) []detection {
	folds := s.sweeps[key]
	if len(folds) == 0 || slices.Contains(folds, nil) {
		return nil
	}
	rank := slices.MaxFunc(folds, func(x, y *sweep) int { return x.Rank - y.Rank }).Rank
	var detections []detection
	for dimensionIndex, dimensions := range s.dimensions {
		for k := range detectors {
			c, failure := detection{scope: key.Scope, detector: k, dimensionIndex: dimensionIndex, dimensions: min(dimensions, rank)}, ""
			for _, fold := range folds {
				f := fold.Outputs[dimensionIndex][k]
				c.rows, c.seconds, failure = append(c.rows, f.Rows...), c.seconds+f.Seconds, cmp.Or(failure, f.Failure)
			}
			if failure != "" {
				res.AddNotices("A detector failed because of " + failure + ".")
				continue
			}
			s.countOutcomes(&c)
			detections = append(detections, c)
		}
		if dimensions >= rank {
			break
		}
	}
	return detections
}

func (s *search) countOutcomes(c *detection) {
	for _, row := range c.rows {
		switch s.data.Labels[row] {
		case rareClass:
			c.truePositives++
		case otherClass:
			c.falsePositives++
		}
		if s.signalToNoise != nil && s.signalToNoise.At(row) > s.minSignalToNoise {
			if c.aboveCutCount++; s.data.Labels[row] == rareClass {
				c.aboveCutTruePositives++
			}
		}
	}
}

func (s *search) computeF1(c detection) float64 {
	return 2 * float64(c.truePositives) / float64(s.countPositives(c.scope)+c.truePositives+c.falsePositives)
}

func getDetectorTitle(k int) string {
	m, _ := registry.Resolver.FindMethod(detectors[k], true) // a sweep has parsed it
	return m.Title
}

// addSweepTable adds a table with one row per basis, detector and number of components.
func (s *search) addSweepTable(res *result.Result, name, title string, keys ...sweepKey) *result.Table {
	newTextColumn, newCountColumn := result.AsText.NewColumn, result.AsCount.NewColumn
	t := res.AddTable(name, title, newTextColumn("basis", "Basis"), newTextColumn("detector", "Detector"), newCountColumn("dimensions", "Components"),
		newCountColumn("candidates", "Candidates").WithHelp("The rows that the detector flags."), newCountColumn("found", "True finds").WithHelp("The candidates known to be in the class."),
		newCountColumn("clear_candidates", "Candidates above the cut"), newCountColumn("clear_found", "True finds above the cut"),
		result.AsScore.NewColumn("f1", metric.F1.Title).WithHelp(metric.F1.Help+" Only labelled rows count."),
		result.AsSeconds.NewColumn("seconds", "Time").WithHelp("To fit the detector and search, over all folds."),
		newCountColumn("unchecked", "Unchecked").WithHelp("The candidates that have no label."))
	for _, key := range keys {
		for _, c := range s.poolFolds(key, res) {
			t.AddRow(string(key.Basis), getDetectorTitle(c.detector), c.dimensions, len(c.rows), c.truePositives, c.aboveCutCount, c.aboveCutTruePositives, s.computeF1(c), c.seconds, c.countUnchecked())
		}
	}
	t.Columns = slices.DeleteFunc(t.Columns, func(c result.Column) bool {
		return s.signalToNoise == nil && (c.Name == "clear_candidates" || c.Name == "clear_found") || keys[0].Scope == foldScope && c.Name == "unchecked"
	})
	return t
}

func (s *search) buildSweepResult() *result.Result {
	res, positiveCount := &result.Result{}, s.countPositives(s.mainScope)
	t := s.addSweepTable(res, "sweep", "Candidates by number of components", s.listSweeps()[:len(s.listBases())]...)
	section := result.Section{Title: t.Title, Tables: []string{t.Name},
		Text: "A good detector finds nearly all of the class and flags little else. The paper builds its components from the rare class alone; " +
			"the leaky version lets that basis see the very rows being sought."}
	for _, y := range []string{"found", "candidates", "f1", "seconds"} {
		chart := result.Chart{Kind: result.Line, Title: t.Column(y).Title, Table: t.Name, X: "dimensions", Y: y, Series: "detector", Pick: "basis", LogX: true}
		if y == "found" || y == "candidates" {
			chart.Guides = []result.Guide{{Label: "In the class", Axis: "y", Value: float64(positiveCount)}}
		}
		if positiveCount > 0 || y == "candidates" || y == "seconds" {
			section.Charts = append(section.Charts, chart)
		}
	}
	res.Sections = append(res.Sections, section)
	return res
}

// chooseSmallest returns the detection with the fewest components whose F1 is within 0.02 of the best.
func (s *search) chooseSmallest(detections []detection) detection {
	byF1 := func(a, b detection) int { return cmp.Compare(s.computeF1(a), s.computeF1(b)) }
	best := s.computeF1(slices.MaxFunc(detections, byF1))
	dimensionIndex := detections[slices.IndexFunc(detections, func(c detection) bool { return s.computeF1(c) >= best-0.02 })].dimensionIndex
	return slices.MaxFunc(slices.DeleteFunc(slices.Clone(detections), func(c detection) bool { return c.dimensionIndex != dimensionIndex }), byF1)
}

// addMethodsAndExports adds the methods paragraph and the exports.
func (s *search) addMethodsAndExports(res *result.Result, chosen detection) error {
	p, err := s.buildReducer(ordinaryBasis, chosen.dimensions)
	if err != nil {
		return err
	}
	res.Methods = fmt.Sprintf("We looked for the class “%s” %s (seed %d). The %s were prepared by “%s”, for several numbers of components, and a multilayer perceptron, "+
		"naive Bayes, one nearest neighbour and a k-means classifier were trained on the scores with the two classes weighted equally. Every step was fitted on training rows only, "+
		"except in the basis marked as leaky. The detector and the number of components were chosen by F1 in cross-validation within the training rows. The share found has a Clopper–Pearson interval.",
		s.data.Classes[rareClass], s.formatScope(), s.strategy.Seed, result.FormatCount(len(s.data.Columns), "column"), p.Title())
	res.Exports = []result.Export{
		{Kind: result.ReducedRows, Name: "reduced", Title: "Reduced training rows", Pipeline: p.FullString()},
		{Kind: result.FittedModel, Name: "detector", Title: "Fitted detector, to apply to new files", Pipeline: p.FullString() + "+class-weights", Model: detectors[chosen.detector]},
	}
	return nil
}
