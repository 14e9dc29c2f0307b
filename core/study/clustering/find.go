package clustering

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/methods/cluster"
	"pare/core/methods/groups"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/study"
	"pare/core/task"
)

// The values of the setting "variant".
const (
	allColumns      = "all"
	selectedColumns = "selected"
	pcaComponents   = "pca"
	spqrColumns     = "spqr"
	hierarchical    = "hierarchical"
)

var variantOptions = []result.ControlOption{
	{Value: allColumns, Title: "All columns"}, {Value: selectedColumns, Title: "Fewest columns"},
	{Value: pcaComponents, Title: "PCA"}, {Value: spqrColumns, Title: "SPQR"}, {Value: hierarchical, Title: "Hierarchical"},
}

// FindGroups tests a table for groups, and describes them.
var FindGroups = &study.Study{
	ID: "find-groups", Title: "Find groups",
	Question: "Are there groups in my rows, how many, and what sets them apart?",
	Help: "The rows are tested against one continuous cloud of any correlation and skew. Groups count only if there is a gap in density between every two of them. " +
		"Pare then finds the fewest columns that reproduce the groups, and checks whether PCA and SPQR find them too. " +
		"Where there are no groups, it says so and divides the rows into segments. No outcome is needed.",
	Citation: "Hennig (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data Analysis.",
	Params: estimator.Params{
		clusterCountParam,
		{
			Name: "variant", Title: "Variant", Type: estimator.Choice, Choices: []string{allColumns, selectedColumns, pcaComponents, spqrColumns, hierarchical}, Default: allColumns,
			Help: "The clustering to show and export: from all columns, from the fewest that reproduce it, after PCA, after SPQR, or a cut tree with a dendrogram and a heat map.",
		},
		cluster.LinkageParam,
		{Name: "keep", Title: "Keep", Type: estimator.FeatureCount, Default: "0.9", Help: "How much PCA and SPQR keep: a share of the variance, or a number of columns."},
		namesParam,
	},
	Data: loadExportedData,
	Plan: func(_ context.Context, env *task.Env, r *recipe.Recipe) (study.Estimate, error) {
		search, err := newGroupSearch(env, r)
		if err != nil {
			return study.Estimate{}, err
		}
		return study.Estimate{
			Seconds: search.estimateSeconds(),
			Summary: fmt.Sprintf("%s and %s will be tested for groups.", result.FormatCount(search.data.RowCount, "row"), result.FormatCount(search.countColumns(), "column")),
		}, nil
	},
	Run: func(_ context.Context, job *study.Job) (*result.Result, error) {
		search, err := newGroupSearch(job.Env, job.Recipe)
		if err == nil {
			err = search.runTasks(job.Scheduler)
		}
		if err != nil {
			return nil, err
		}
		return applyGroupNames(search.buildResult(job.Table()), job.Recipe.Settings)
	},
}

// groupSearch is one run of FindGroups. Its fields from evidence on are set by runTasks.
type groupSearch struct {
	data      *dataset.Dataset
	settings  estimator.Settings
	reference referenceSpec

	evidence *evidence
	// variants begins with the reference clustering. shown is the one that final describes.
	variants []*groupVariant
	shown    *groupVariant
	final    *finalClustering
}

// groupVariant is one way to cluster the rows at the reference clustering's count.
type groupVariant struct {
	result.ControlOption
	spec clusteringSpec
	variantOutcome
	err error
}

// variantOutcome is what a variant's task returns.
type variantOutcome struct {
	Scores clusteringScores
	// ReferenceARI is the adjusted Rand index against the reference clustering.
	ReferenceARI float64
	Space        spaceSummary
	// ColumnCount is the number of the user's columns that the variant needs.
	ColumnCount int
}

// minReproducingARI is the agreement with the reference from which a variant counts as finding the same clusters.
const minReproducingARI = 0.9

func (v *groupVariant) reproducesReference() bool {
	return v.err == nil && v.ReferenceARI >= minReproducingARI
}

func newGroupSearch(env *task.Env, r *recipe.Recipe) (*groupSearch, error) {
	d, err := loadClusteredData(env)
	if err != nil {
		return nil, err
	}
	if _, err := checkClusterable(d, r.Settings); err != nil {
		return nil, err
	}
	const maxSampleRows, minSampleRows, maxSampleCells = 3000, 500, 300_000
	source := spaceSpec{Seed: r.Seed, SampleSize: max(minSampleRows, min(maxSampleRows, maxSampleCells/len(d.Columns))), IsRotatable: true}
	s := &groupSearch{data: d, settings: r.Settings, reference: newReferenceSpec(d, source, r.Settings["clusters"])}
	switch variant := r.Settings["variant"]; {
	case variant == hierarchical:
		return s, s.newHierarchicalSpec(2).CheckRowCount(d.RowCount)
	case variant != allColumns && s.isText():
		return nil, fmt.Errorf("variant=%s needs columns of numbers or categories, and this table has only text: choose %s or %s", variant, allColumns, hierarchical)
	}
	return s, nil
}

func (s *groupSearch) isText() bool { return s.reference.Source.Pipeline != pipeline.None }

// countColumns returns the number of features that are clustered.
func (s *groupSearch) countColumns() int {
	if names := s.reference.Source.Columns; names != nil {
		return len(names)
	}
	return len(s.data.Columns)
}

func (s *groupSearch) newHierarchicalSpec(count int) estimator.Spec {
	spec, _ := registry.NewSpec(cluster.HierarchicalMethod, estimator.Settings{"linkage": s.settings["linkage"]}) // the study has validated it
	return spec.WithSetting("clusters", count)
}

// estimateFitSeconds is the cost of one variant, with its silhouettes.
func (s *groupSearch) estimateFitSeconds() float64 {
	sample := s.data.Shape()
	sample.RowCount = min(sample.RowCount, float64(s.reference.Source.SampleSize))
	return s.reference.estimateSeconds(s.data) + 2*estimateSilhouetteSeconds(sample, 1)
}

func (s *groupSearch) estimateFinalSeconds() float64 {
	if s.settings["variant"] == hierarchical {
		return s.estimateFitSeconds() + s.newHierarchicalSpec(2).EstimateSeconds(s.data.Shape())
	}
	return s.estimateFitSeconds()
}

func (s *groupSearch) estimateSeconds() float64 {
	return 4*s.estimateFitSeconds() + s.estimateFinalSeconds()
}

// listVariants returns the variants to compare. The hierarchical one is among them only if it is to be shown.
func (s *groupSearch) listVariants() (variants []*groupVariant) {
	source, common := s.reference.Source, s.reference.Source
	if !s.isText() {
		common.Pipeline, common.IsMemoryBounded = groups.Balance.ID, true
	}
	model, _ := registry.NewSpec(groups.Method, nil) // defaults are valid
	model = model.WithSetting("clusters", s.evidence.ClusterCount).WithSetting("test", s.evidence.IsSeparated)
	for _, option := range variantOptions {
		spec := clusteringSpec{Source: source, Model: s.reference.Model, OwnSpace: common, CommonSpace: common, Distance: metric.Euclidean}
		switch {
		case option.Value == allColumns:
		case option.Value == hierarchical && s.settings["variant"] == hierarchical:
			spec.Source.Pipeline, spec.Model = common.Pipeline, s.newHierarchicalSpec(s.evidence.ClusterCount).String()
		case option.Value == hierarchical || s.isText():
			continue
		case option.Value == selectedColumns:
			spec.Source.Columns, spec.OwnSpace.Columns, spec.Model = s.evidence.SelectedNames, s.evidence.SelectedNames, model.String()
		default: // the option's value is the reducer's id
			spec.OwnSpace.Pipeline += "+" + option.Value + ":keep=" + s.settings["keep"]
			spec.OwnSpace.IsMemoryBounded = option.Value != s.settings["variant"] // the one shown must equal its exports
			spec.Source, spec.Model = spec.OwnSpace, model.WithSetting("scale", false).String()
		}
		variants = append(variants, &groupVariant{ControlOption: option, spec: spec})
	}
	return variants
}

type variantInput struct {
	clusteringSpec
	ReferenceLabels []byte
}

var variantTask = task.DefineKind("clustering/variant", func(ctx context.Context, env *task.Env, in variantInput) (outcome variantOutcome, err error) {
	// The space keeps only a sample of the rows, so loading it first lowers the peak memory.
	own, err := in.OwnSpace.loadSpace(ctx, env)
	if err != nil {
		return outcome, err
	}
	fit, err := in.Source.loadPartition(ctx, env, in.Model)
	if err != nil {
		return outcome, err
	}
	outcome = variantOutcome{
		ReferenceARI: metric.ComputeAgreement(in.Source.sampleLabels(fit.labels), unpackLabels(in.ReferenceLabels)).ARI,
		Space:        own.summary, ColumnCount: len(fit.RequiredColumns()),
	}
	outcome.Scores, _, err = in.scorePartition(ctx, env, fit)
	return outcome, err
})

func (s *groupSearch) runTasks(scheduler *task.Scheduler) (err error) {
	if s.evidence, err = supportTask.RunTask(scheduler, supportInput{s.reference, true}, s.estimateFitSeconds()); err != nil {
		return err
	}
	s.variants = s.listVariants()
	s.shown = s.variants[slices.IndexFunc(s.variants, func(v *groupVariant) bool { return v.Value == s.settings["variant"] })]
	noun := "Segment"
	if s.evidence.IsSeparated {
		noun = "Group"
	}
	finalTask.SubmitTask(scheduler, finalInput{s.shown.spec, noun, s.evidence.Count}, s.estimateFinalSeconds(), func(final *finalClustering, finalErr error) {
		s.final, err = final, finalErr
	})
	for _, v := range s.variants {
		variantTask.SubmitTask(scheduler, variantInput{v.spec, s.evidence.Labels}, 0.75*s.estimateFitSeconds(), func(outcome variantOutcome, err error) {
			if v.variantOutcome, v.err = outcome, err; err != nil {
				nan := math.NaN()
				v.ReferenceARI, v.Scores = nan, clusteringScores{OwnSilhouette: nan, CommonSilhouette: nan, Agreement: metric.Agreement{ARI: nan, NMI: nan}}
			}
		})
	}
	if stopped := scheduler.WaitForTasks(); stopped != nil {
		return stopped
	}
	return err
}
