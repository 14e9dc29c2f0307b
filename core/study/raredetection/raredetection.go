// Package raredetection holds the study that looks for one rare class after PCA.
package raredetection

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/study"
	"pare/core/table"
	"pare/core/task"
)

// setColumnName is the column in which the reader marks the rows to search.
const setColumnName = "set"

// PCADimensions is the study of Bai, Yang, Wang and Pan.
var PCADimensions = &study.Study{
	ID:       "pca-dimensions",
	Title:    "Searching for a rare class",
	Question: "How many principal components does it take to find a rare class?",
	Help: "Reduces spectra, or any labelled table, to more and more components, and has a neural network, naive Bayes, nearest neighbours and " +
		"k-means look for one class. Cross-validation within the training rows chooses the detector, which then searches a second set of files and any unlabelled rows.",
	Citation:            "Bai, Yang, Wang and Pan, “Performance Analysis of Data Mining Algorithms Based on PCA”.",
	IsSupervised:        true,
	ReservedColumnNames: []string{setColumnName},
	Params: estimator.Params{
		{Name: "positive", Title: "Class to find", Type: estimator.Class, Help: "Empty takes the rarest class with at least five training rows."},
		{Name: "dimensions", Title: "Numbers of components", Type: estimator.String, Default: "2,3,5,10,20,43,100", Help: "The numbers of components to try, with commas between."},
		{Name: "scaling", Title: "Scaling", Type: estimator.Choice, Default: "auto", Choices: []string{"auto", "l2", "standardize", "minmax", pipeline.None},
			Help: "Auto scales each row to length 1 (l2) where the columns are named by wavelength, and otherwise standardises the columns."},
		{Name: "sn", Title: "Signal-to-noise column", Type: estimator.Column, Help: "Empty takes the column “sn” that spectra come with, if there is one."},
		{Name: "sn-cut", Title: "Signal-to-noise cut", Type: estimator.Float, Default: "10", Max: 1e6, Help: "Candidates are counted again, keeping those above this ratio."},
		{Name: "folds", Title: "Folds", Type: estimator.Int, Default: "auto", Min: 2, Max: 100, Choices: []string{"auto"}, Help: "The number of folds of the training rows in which the detector is chosen."},
	},
	Plan: planSearch,
	Run:  runSearch,
	Data: func(job *study.Job) (*dataset.Dataset, error) {
		s, err := newSetup(job.Env, job.Recipe.Settings, job.Recipe.Seed)
		if err != nil {
			return nil, err
		}
		return s.trainingData, nil
	},
}

// The class indices after relabelOneVersusRest.
const (
	otherClass = iota
	rareClass
)

// detectors are the paper's four. The last is a clustering, whose clusters are named by their training rows.
var detectors = []string{"mlp", "naive-bayes", "knn", "kmeans-classifier"}

// basis is a way to find the components.
type basis string

const (
	ordinaryBasis  basis = "Ordinary PCA"
	rareClassBasis basis = "Rare class's basis"
	leakyBasis     basis = "Rare class's basis, leaky"
)

// scope says which rows a sweep tests on.
type scope int

const (
	// foldScope cross-validates within the training rows.
	foldScope scope = iota
	// searchScope fits on all training rows, and tests on the search rows.
	searchScope
)

// setup holds the data, relabelled as two classes, and how its rows are split.
type setup struct {
	// trainingData holds the trainingRows of data.
	data, trainingData *dataset.Dataset
	// trainingRows lists the labelled rows outside a second set, and searchRows all others.
	trainingRows, searchRows []int
	// mainScope is the scope in which all bases are tried: searchScope if there is a second set.
	mainScope scope
	// strategy divides trainingRows into folds.
	strategy         resample.Strategy
	scaling          string
	dimensions       []int
	hasMissingValues bool
}

// newSetup resolves the settings that are auto or empty in place.
func newSetup(env *task.Env, settings estimator.Settings, seed uint64) (*setup, error) {
	all, err := env.Data()
	if err != nil {
		return nil, err
	}
	s := &setup{hasMissingValues: all.InputTags()&dataset.MissingValues != 0}
	set := env.Table.FindColumn(setColumnName)
	for i, class := range all.Labels {
		if set != nil && set.FormatCell(i) == "search" {
			s.searchRows, s.mainScope = append(s.searchRows, i), searchScope
		} else if class == dataset.Unlabelled {
			s.searchRows = append(s.searchRows, i)
		} else {
			s.trainingRows = append(s.trainingRows, i)
		}
	}
	if s.data, err = relabelOneVersusRest(all, s.trainingRows, settings); err != nil {
		return nil, err
	}
	s.trainingData = viewRows(s.data, s.trainingRows)
	if settings["scaling"] == "auto" {
		if settings["scaling"] = "standardize"; findWavelengths(all) != nil {
			settings["scaling"] = "l2"
		}
	}
	if s.dimensions, err = settings.ParseIntegerList("dimensions", 2000); err != nil {
		return nil, err
	}
	foldCount := resample.DefaultFoldCount
	if s.mainScope == searchScope && len(s.trainingRows)*len(all.Columns) > 100_000 {
		foldCount = 3 // these folds only choose the detector, and each costs a PCA
	}
	resampling := estimator.Settings{"folds": settings["folds"], "repeats": "1", "twins": "auto"}
	if err := resample.PlanStrategy(s.trainingData, resampling, foldCount); err != nil {
		return nil, err
	}
	s.scaling, settings["folds"], s.strategy = settings["scaling"], resampling["folds"], resample.NewStrategy(s.trainingData, resampling, seed)
	return s, nil
}

// relabelOneVersusRest relabels the data as the class to find and the rest.
func relabelOneVersusRest(all *dataset.Dataset, trainingRows []int, settings estimator.Settings) (*dataset.Dataset, error) {
	counts := (&dataset.Target{Labels: table.TakeElements(all.Labels, trainingRows), Classes: all.Classes}).ClassCounts()
	if settings["positive"] == "" {
		minCount := len(trainingRows)
		for class, count := range counts {
			if count >= min(5, slices.Max(counts)/2) && count > 1 && count < minCount {
				minCount, settings["positive"] = count, all.Classes[class]
			}
		}
	}
	name := settings["positive"]
	positive := slices.Index(all.Classes, name)
	switch {
	case name == "":
		return nil, errors.New("the training rows need two classes with a few rows each: add labelled rows or choose another outcome")
	case positive < 0:
		return nil, fmt.Errorf("the outcome has no class %q: its classes are %s", name, result.FormatList(all.Classes, 10))
	case counts[positive] < 2 || len(trainingRows)-counts[positive] < 2:
		return nil, fmt.Errorf("“%s” has %d of the %s, and a detector needs two both in and outside it: choose another class",
			name, counts[positive], result.FormatCount(len(trainingRows), "training row"))
	}
	d := all.WithFeatures(all.Features)
	d.Labels, d.Classes = slices.Clone(all.Labels), []string{"not " + name, name}
	for i, class := range all.Labels {
		if class == positive {
			d.Labels[i] = rareClass
		} else if class != dataset.Unlabelled {
			d.Labels[i] = otherClass
		}
	}
	return d, nil
}

// findWavelengths returns the wavelength of each column, or nil unless all are dense numbers named by wavelength.
func findWavelengths(d *dataset.Dataset) []float64 {
	if d.InputTags()&^dataset.MissingValues != 0 {
		return nil
	}
	return dataset.ParseWavelengths(d.ColumnNames())
}

// viewRows is d.TakeRows, but copies no cells if rows are consecutive and all columns are dense, as spectra are.
func viewRows(d *dataset.Dataset, rows []int) *dataset.Dataset {
	isViewable := len(rows) > 0 && d.InputTags()&(dataset.Sparse|dataset.Text) == 0
	for k, row := range rows {
		isViewable = isViewable && row == rows[0]+k
	}
	if !isViewable {
		return d.TakeRows(rows)
	}
	columns := slices.Clone(d.Columns)
	for j := range columns {
		columns[j].Values = columns[j].Values[rows[0]:][:len(rows):len(rows)]
	}
	return d.WithColumns(nil).TakeRows(rows).WithColumns(columns)
}

// makeSplit returns the table rows on which one split of a scope is fitted and tested.
func (s *setup) makeSplit(in scope, fold int) (train, test []int) {
	if in == searchScope {
		return s.trainingRows, s.searchRows
	}
	rows := resample.NewPlan(s.trainingData, s.strategy).MakeSplit(fold)
	return table.TakeElements(s.trainingRows, rows.TrainRows), table.TakeElements(s.trainingRows, rows.TestRows)
}

// buildReducer returns the steps that give that many components of a basis.
func (s *setup) buildReducer(b basis, components int) (pipeline.Pipeline, error) {
	p, err := registry.ParsePipeline(s.scaling, fmt.Sprintf("pca:keep=%d", components))
	if err == nil && b != ordinaryBasis {
		pca := p.Reducer()
		pca.Settings = pca.Settings.WithValue("center", false).WithValue("class", s.data.Classes[rareClass])
	}
	return p, err
}

// listBases lists the bases of the main scope. The leaky one needs test rows that are known to be in the class.
func (s *setup) listBases() []basis {
	if s.countPositives(s.mainScope) == 0 {
		return []basis{ordinaryBasis, rareClassBasis}
	}
	return []basis{ordinaryBasis, rareClassBasis, leakyBasis}
}

// sweepKey identifies the sweeps of one basis over the splits of one scope.
type sweepKey struct {
	Basis basis
	Scope scope
}

// listSweeps lists every basis in the main scope, and ordinary PCA in the other scope if that has rows.
func (s *setup) listSweeps() (keys []sweepKey) {
	for _, b := range s.listBases() {
		keys = append(keys, sweepKey{b, s.mainScope})
	}
	if s.mainScope == searchScope {
		return append(keys, sweepKey{ordinaryBasis, foldScope})
	} else if s.searchRows != nil {
		return append(keys, sweepKey{ordinaryBasis, searchScope})
	}
	return keys
}

func (s *setup) countSplits(in scope) int {
	if in == searchScope {
		return 1
	}
	return s.strategy.FoldCount
}

// listTestRows returns the rows that the splits of a scope test on.
func (s *setup) listTestRows(in scope) []int {
	if in == searchScope {
		return s.searchRows
	}
	return s.trainingRows
}

// countPositives counts the test rows of a scope that are known to be in the class.
func (s *setup) countPositives(in scope) (count int) {
	for _, row := range s.listTestRows(in) {
		if s.data.Labels[row] == rareClass {
			count++
		}
	}
	return count
}

// estimateSeconds estimates the time of one split of a sweep.
func (s *setup) estimateSeconds(key sweepKey) float64 {
	train, test := s.makeSplit(key.Scope, 0)
	trainCount, searchCount, columns := float64(len(train)), float64(len(test)), float64(len(s.data.Columns))
	maxComponents := min(columns, float64(slices.Max(s.dimensions)))
	if key.Basis != ordinaryBasis {
		maxComponents = min(maxComponents, 15)
	}
	seconds := (trainCount + searchCount) * columns * (1.5e-8 + maxComponents*3e-10)
	if key.Basis == ordinaryBasis {
		seconds += trainCount * columns * min(trainCount, columns) * 1.5e-10
	}
	for _, d := range s.dimensions {
		seconds += 0.01 + min(maxComponents, float64(d))*trainCount*(2e-6+searchCount*3e-10)
	}
	return seconds
}

func planSearch(_ context.Context, env *task.Env, r *recipe.Recipe) (study.Estimate, error) {
	s, err := newSetup(env, r.Settings, r.Seed)
	if err != nil {
		return study.Estimate{}, err
	}
	if c := env.Table.FindColumn("sn"); r.Settings["sn"] == "" && c != nil && c.Kind == table.Numeric {
		r.Settings["sn"] = c.Name
	}
	if c := env.Table.FindColumn(r.Settings["sn"]); r.Settings["sn"] != "" && (c == nil || c.Kind != table.Numeric) {
		return study.Estimate{}, fmt.Errorf("there is no numeric column %q: choose the one that holds the signal-to-noise ratio, or none", r.Settings["sn"])
	}
	estimate := study.Estimate{Summary: fmt.Sprintf("Four detectors look for “%s” %s, with up to %s.",
		s.data.Classes[rareClass], s.formatScope(), result.FormatCount(min(len(s.data.Columns), slices.Max(s.dimensions)), "component"))}
	for _, key := range s.listSweeps() {
		estimate.Seconds += float64(s.countSplits(key.Scope)) * s.estimateSeconds(key)
	}
	return estimate, nil
}

// formatScope says which rows are searched.
func (s *setup) formatScope() string {
	folds := fmt.Sprintf("in %s, by %s", result.FormatCount(len(s.trainingRows), "row"), s.strategy)
	switch {
	case s.mainScope == searchScope:
		return fmt.Sprintf("in a second set of %s, after the detector is chosen %s", result.FormatCount(len(s.searchRows), "row"), folds)
	case s.searchRows != nil:
		return folds + ", and then in " + result.FormatCount(len(s.searchRows), "unlabelled row")
	}
	return folds
}
