package clustering

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/kernel"
	"pare/core/methods/cluster"
	"pare/core/methods/groups"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/task"
)

// design holds the variants that a comparison will cluster, and how it scores them.
type design struct {
	// isPaper marks pca-vs-spqr, which takes numeric columns only, and sets the starts of its trials.
	isPaper       bool
	startCount    int
	data          *dataset.Dataset
	distinctCount int
	seed          uint64
	// sampleSize is the number of rows on which variants are compared, or 0 for all.
	sampleSize int
	distance   metric.Distance
	margin     float64
	// clusterCount is the value of the setting "clusters".
	clusterCount string
	// hasVerdict is false where only own-space silhouettes are requested.
	hasVerdict bool
	families   []*family
}

// family holds the variants that can be compared: those of one scaling and one clusterer.
type family struct {
	scaling pipeline.Pipeline
	model   estimator.Spec
	// sweepCounts lists the cluster counts of the sweep, if there is one.
	sweepCounts []int
	// Variants are compared over repeatCount runs at comparedCount clusters. That count is 0 until the
	// test for groups has chosen it, and repeatCount is 0 if there is no verdict.
	comparedCount, repeatCount int
	// variants begins with the unreduced one.
	variants []*variant
}

// variant is one pipeline with one clusterer, and its results so far.
type variant struct {
	*family
	name string
	// reducer is the rest of the pipeline after the scaling, and label its name.
	reducer pipeline.Pipeline
	label   string
	// isImplicit marks an unreduced variant that was not requested, and serves only as the reference.
	isImplicit bool

	space spaceSummary
	// trialSet holds the repeats at comparedCount or, where there are none, the sweep.
	trialSet
	sweep trialSet
	err   error
}

// trialSet holds some clusterings of one variant.
type trialSet struct {
	// counts[i] is the cluster count that trials[i] asked for.
	counts []int
	trials []trial
	// ownScores and commonScores are the trials' scores in the variant's columns and in the unreduced ones.
	ownScores, commonScores []silhouetteSummary
}

func (s trialSet) sliceTrials(from, to int) trialSet {
	sliced := trialSet{counts: s.counts[from:to], trials: s.trials[from:to], ownScores: s.ownScores[from:to]}
	if s.commonScores != nil {
		sliced.commonScores = s.commonScores[from:to]
	}
	return sliced
}

func (v *variant) getPipeline() pipeline.Pipeline { return v.scaling.AppendSteps(v.reducer...) }

// listTrials returns the finished trials, in the order of listTrialCounts.
func (v *variant) listTrials() []trial {
	return slices.Concat(v.sweep.trials, v.trials[:min(v.repeatCount, len(v.trials))])
}

func (g *family) getUnreduced() *variant { return g.variants[0] }

// listTrialCounts returns the counts of the sweep, followed by those of the repeats.
// Before the test for groups, the latter are a guess for cost estimates.
func (g *family) listTrialCounts() []int {
	const typicalCount = 4
	return slices.Concat(g.sweepCounts, slices.Repeat([]int{cmp.Or(g.comparedCount, typicalCount)}, g.repeatCount))
}

// isScaled reports whether any step changes the weight of the columns.
func (g *family) isScaled() bool { return len(listRescalingSteps(g.scaling)) > 0 }

// listRescalingSteps returns the steps that change how much each column counts.
func listRescalingSteps(p pipeline.Pipeline) pipeline.Pipeline {
	return p.DeleteSteps(func(s estimator.Spec) bool { return s.Method.Removes != 0 || s.Method.KeepsDistances })
}

func (d *design) listVariants() (all []*variant) {
	for _, g := range d.families {
		all = append(all, g.variants...)
	}
	return all
}

// countComparedRows returns how many rows the variants are compared on.
func (d *design) countComparedRows() int {
	if d.sampleSize > 0 {
		return d.sampleSize
	}
	return d.data.RowCount
}

func newDesign(env *task.Env, r *recipe.Recipe, isPaper bool) (*design, error) {
	data, err := selectFeatures(env, isPaper)
	if err != nil {
		return nil, err
	}
	d := &design{
		isPaper: isPaper, data: data, clusterCount: r.Settings["clusters"], seed: r.Seed,
		distance: metric.Distance(r.Settings["silhouette"]), margin: r.Settings.Float("margin"), hasVerdict: r.Settings["scores"] == "both",
	}
	if d.distinctCount, err = checkClusterable(data, r.Settings); err != nil {
		return nil, err
	}
	if r.Settings["sample"] == auto {
		r.Settings["sample"] = d.chooseSampleSize()
	}
	if n := r.Settings.Int("sample"); n < data.RowCount {
		d.sampleSize = n
	}
	return d, nil
}

// countDistinct returns the number of distinct rows, or the row count where counting would be slow.
func countDistinct(d *dataset.Dataset) int {
	if d.InputTags()&(dataset.Text|dataset.Sparse) != 0 || d.Shape().CellCount > 5e6 {
		return d.RowCount
	}
	first, _ := kernel.FindDistinctRows(d.ColumnVectors())
	return len(first)
}

// chooseSampleSize returns a value of the setting "sample" that bounds the cost to that of 12,000 rows of 25
// columns.
func (d *design) chooseSampleSize() string {
	const cells, minCount, maxCount = 300_000, 2000, 12_000
	n := min(max(cells/pipeline.NewWorkload(d.data, 1).ColumnCount()/1000*1000, minCount), maxCount)
	if d.distinctCount <= n && d.data.RowCount <= 2*maxCount {
		return "all"
	}
	return strconv.Itoa(n)
}

// getMaxClusterCount is the highest count that has a silhouette.
func (d *design) getMaxClusterCount() int { return min(d.distinctCount, d.countComparedRows()-1) }

// getSmallTableCount returns the largest count, up to limit, that gives clusters of about ten rows.
func (d *design) getSmallTableCount(limit int) int {
	return min(max(d.countComparedRows()/10, 4), limit, d.getMaxClusterCount())
}

func listCounts(from, to, by int) (list []int) {
	for k := from; k <= to; k += by {
		list = append(list, k)
	}
	return list
}

// planSweep resolves the settings from, to and starts in place, and returns the counts of the sweep.
func (d *design) planSweep(s estimator.Settings) ([]int, error) {
	from, to, starts := 10, 50, 1
	if d.countComparedRows() < 20*to || d.distinctCount < 2*to {
		from, to, starts = 2, d.getSmallTableCount(12), 5
	}
	if s["starts"] == auto {
		s["starts"] = strconv.Itoa(starts)
	}
	d.startCount = s.Int("starts")
	if s["from"] == auto {
		if s["to"] != auto && s.Int("to") < 2*from {
			from = 2
		}
		s["from"] = strconv.Itoa(from)
	}
	if from = s.Int("from"); s["to"] == auto {
		s["to"] = strconv.Itoa(max(to, from))
	}
	switch to = s.Int("to"); {
	case from > to:
		return nil, fmt.Errorf("the sweep cannot run from %d down to %d clusters: make “from” no larger than “to”", from, to)
	case to > d.getMaxClusterCount():
		return nil, fmt.Errorf("%s, %s of them distinct, cannot be scored as %d clusters: ask for at most %d",
			result.FormatCount(d.countComparedRows(), "row"), result.FormatInteger(min(d.distinctCount, d.countComparedRows())), to, d.getMaxClusterCount())
	}
	return listCounts(from, to, s.Int("by")), nil
}

func newPaperDesign(env *task.Env, r *recipe.Recipe) (*design, error) {
	d, err := newDesign(env, r, true)
	if err != nil {
		return nil, err
	}
	s, fcmSettings := r.Settings, estimator.Settings{}
	sweep, err := d.planSweep(s)
	if err != nil {
		return nil, err
	}
	for _, p := range listFuzzyParams() {
		fcmSettings[p.Name] = s[p.Name]
	}
	model, err := registry.NewSpec(cluster.FCMMethod, fcmSettings)
	if err != nil {
		return nil, err
	}
	imputation := pipeline.None
	if d.data.InputTags()&dataset.MissingValues != 0 {
		if imputation = s["gaps"]; imputation == "drop-rows" {
			imputation = "drop-incomplete:what=rows"
		}
	}
	for _, scaling := range []string{"minmax", pipeline.None} {
		for _, reducer := range []string{pipeline.None, "pca:keep=" + s["keep"], "spqr:keep=" + s["keep"] + ",center=" + s["center"]} {
			p, err := registry.ParsePipeline(imputation, scaling, reducer)
			if err != nil {
				return nil, err
			}
			d.addVariant(p, model, sweep)
		}
	}
	d.nameVariants()
	return d, nil
}

func newGridDesign(env *task.Env, r *recipe.Recipe) (*design, error) {
	d, err := newDesign(env, r, false)
	if err != nil {
		return nil, err
	}
	if len(r.Models) == 0 {
		r.Models = []string{"kmeans"}
	}
	_, models, err := registry.ParseGrid([]string{pipeline.None}, r.Models, estimator.ClustererKind)
	if err != nil {
		return nil, err
	}
	if len(r.Pipelines) == 0 {
		r.Pipelines = d.listDefaultPipelines(hasRestarts(models[0][0]))
	}
	pipelines, _, err := registry.ParseGrid(r.Pipelines, r.Models, estimator.ClustererKind)
	if err != nil {
		return nil, err
	}
	if index := slices.IndexFunc(pipelines, pipeline.Pipeline.IsSupervised); index >= 0 {
		return nil, fmt.Errorf("the pipeline %s reads the outcome, which clustering must not see: reduce with pca or spqr instead", pipelines[index])
	}
	r.Pipelines, r.Models = pipeline.FormatPipelines(pipelines), pipeline.FormatPipelines(models)
	for _, model := range models {
		if err := model[0].CheckRowCount(d.data.RowCount); err != nil {
			return nil, err
		}
		var sweepCounts []int
		if model[0].Settings.Int("clusters") == 0 && (hasRestarts(model[0]) || !d.hasVerdict) {
			sweepCounts = listCounts(2, d.getSmallTableCount(10), 1)
		}
		for _, p := range pipelines {
			d.addVariant(p, model[0], sweepCounts)
		}
	}
	d.nameVariants()
	return d, nil
}

// hasRestarts reports whether a clusterer runs from random starts. One that does not is slow, and gains nothing from repeats.
func hasRestarts(model estimator.Spec) bool { return model.Settings["starts"] != "" }

// listDefaultPipelines returns a grid of scalings and reducers or, unless isGrid, its first entry.
func (d *design) listDefaultPipelines(isGrid bool) (pipelines []string) {
	scalings, reducers := []string{"minmax", "standardize", pipeline.None}, []string{pipeline.None, "pca:keep=0.9", "spqr:keep=0.9", "pca:keep=2"}
	switch {
	case d.data.InputTags()&dataset.Text != 0:
		scalings, reducers = []string{"bag-of-words+l2"}, []string{pipeline.None, "pca:keep=50", "pca:keep=10"}
	case d.data.InputTags()&dataset.Categories != 0 || !isGrid:
		scalings = []string{groups.Balance.ID}
	case len(d.data.Columns) == 1:
		scalings, reducers = scalings[2:], reducers[:1]
	case len(d.data.Columns) <= 4:
		reducers = reducers[:3]
	}
	if !isGrid {
		return scalings[:1]
	}
	for _, scaling := range scalings {
		for _, reducer := range reducers {
			pipelines = append(pipelines, scaling+"+"+reducer)
		}
	}
	return pipelines
}

// addVariant adds the pipeline to its family, which it creates if necessary.
func (d *design) addVariant(p pipeline.Pipeline, model estimator.Spec, sweepCounts []int) {
	reducerIndex := slices.IndexFunc(p, func(s estimator.Spec) bool { return s.IsReducer() })
	if reducerIndex < 0 {
		reducerIndex = len(p)
	}
	scaling, reducer := p[:reducerIndex], p[reducerIndex:]
	index := slices.IndexFunc(d.families, func(g *family) bool {
		return g.scaling.String() == scaling.String() && g.model.String() == model.String()
	})
	if index < 0 {
		const restartRepeatCount, minRepeatCount = 5, 2 // an interval needs two pairs
		g := &family{scaling: scaling, model: model, sweepCounts: sweepCounts, comparedCount: model.Settings.Int("clusters")}
		switch {
		case !d.hasVerdict && g.comparedCount == 0:
		case hasRestarts(model):
			g.repeatCount = restartRepeatCount
		default:
			g.repeatCount = minRepeatCount
		}
		g.variants = []*variant{{family: g, isImplicit: true}}
		index, d.families = len(d.families), append(d.families, g)
	}
	g := d.families[index]
	if same := slices.IndexFunc(g.variants, func(v *variant) bool { return v.reducer.String() == reducer.String() }); same >= 0 {
		g.variants[same].isImplicit = false
	} else {
		g.variants = append(g.variants, &variant{family: g, reducer: reducer})
	}
}

// nameVariants gives each variant a distinct name.
func (d *design) nameVariants() {
	severalModels := slices.ContainsFunc(d.families, func(g *family) bool { return g.model.String() != d.families[0].model.String() })
	for _, v := range d.listVariants() {
		v.name, v.label = d.formatScalingName(v.family), v.reducer.Title()
		if len(v.reducer) > 0 {
			if d.isPaper {
				v.label = v.reducer[0].Method.Title
			}
			v.name += " + " + v.label
		}
		if severalModels {
			v.name += ", " + v.model.Title()
		}
	}
}

func (d *design) formatScalingName(g *family) string {
	switch {
	case d.isPaper && g.isScaled():
		return "Min-max"
	case d.isPaper, len(g.scaling) == 0:
		return "Raw"
	}
	return g.scaling.Title()
}
