package clustering

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/groups"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

// textPipeline turns a table of nothing but text into the numbers that are tested for groups.
const textPipeline = "bag-of-words+l2+pca:keep=30"

// referenceSpec is the clustering that tests a table for groups.
type referenceSpec struct {
	Source spaceSpec
	Model  string
}

// newReferenceSpec returns the test for the features d. Text columns are tested only
// if there are no others. clusterCount is a value of the setting "clusters".
func newReferenceSpec(d *dataset.Dataset, source spaceSpec, clusterCount string) referenceSpec {
	model, _ := registry.NewSpec(groups.Method, estimator.Settings{"clusters": clusterCount}) // the study has validated the count
	source.Pipeline = pipeline.None
	switch others := listNonTextColumns(d); len(others) {
	case 0:
		source.Pipeline, model = textPipeline, model.WithSetting("scale", false)
	case len(d.Columns):
	default:
		source.Columns = table.TakeElements(d.ColumnNames(), others)
	}
	return referenceSpec{source, model.String()}
}

func (r referenceSpec) estimateSeconds(d *dataset.Dataset) float64 {
	steps, _ := registry.ParsePipeline(r.Source.Pipeline, r.Model) // newReferenceSpec wrote them
	return taskSeconds + pipeline.NewWorkload(d, 1).EstimateSeconds(steps)
}

func (d *design) newReferenceSpec() referenceSpec {
	return newReferenceSpec(d.data, d.newSpaceSpec(nil), d.clusterCount)
}

// evidence is what the test for groups found.
type evidence struct {
	groups.Support
	// ClusterCount is that of the reference clustering, which is the supported groups if IsSeparated, and otherwise segments.
	ClusterCount int
	IsSeparated  bool
	// MultimodalNames names Support.MultimodalColumns.
	MultimodalNames []string
	// SelectedNames lists the fewest columns that reproduce the reference clustering, and
	// Recalls the mean recall after each. Labels holds the packed clusters of the sampled rows.
	SelectedNames []string
	Recalls       []float64
	Labels        []byte
	// Dominance is that of the raw numeric columns.
	Dominance dominance
}

type supportInput struct {
	referenceSpec
	// IsDetailed asks for SelectedNames, Recalls, Labels and Dominance.
	IsDetailed bool
}

var supportTask = task.DefineKind("clustering/support", func(ctx context.Context, env *task.Env, in supportInput) (*evidence, error) {
	fit, err := in.Source.loadPartition(ctx, env, in.Model)
	if err != nil {
		return nil, err
	}
	model, tested := fit.model.(*groups.Model), fit.Output
	if model.ClusterCount() < 2 {
		return nil, errors.New("no column varies enough to cluster the rows: choose features whose values differ between rows")
	}
	e := &evidence{Support: model.Support, ClusterCount: model.ClusterCount(), IsSeparated: model.IsSeparated()}
	if !tested.IsProjected {
		e.MultimodalNames = table.TakeElements(tested.ColumnNames(), e.MultimodalColumns)
	}
	if !in.IsDetailed {
		return e, nil
	}
	e.Labels = packLabels(in.Source.sampleLabels(fit.labels))
	if tested.IsProjected {
		return e, nil
	}
	e.Dominance = measureDominance(slices.DeleteFunc(slices.Clone(tested.Columns), func(c table.Column) bool { return !isNumeric(c) }))
	steps, err := groups.SelectColumns(ctx, tested.Columns, fit.labels, estimator.NewRand(in.Source.Seed, "columns"))
	for _, step := range steps {
		e.SelectedNames, e.Recalls = append(e.SelectedNames, tested.Columns[step.Column].Name), append(e.Recalls, step.Recall)
	}
	return e, err
})

// formatHeadline says whether there are groups and, unless they are what is shown, what the shownCount clusters are.
func (e *evidence) formatHeadline(shownCount int, isGroups bool) string {
	const minConclusiveRows = 40
	switch {
	case e.Count < 2 && e.RowCount < minConclusiveRows:
		return fmt.Sprintf("No clusters were found, but %s are too few to rule them out. Treat the %d segments shown as a division of a continuum.", result.FormatCount(e.RowCount, "distinct row"), shownCount)
	case e.Count < 2:
		return fmt.Sprintf("No clusters were found. The %d segments shown are a division of a continuum.", shownCount)
	case isGroups:
		return fmt.Sprintf("The rows form %d separate groups.", e.Count)
	}
	return fmt.Sprintf("The rows form %d separate groups. The %d clusters shown are another division of them.", e.Count, shownCount)
}

// addNotices says so if the test did not use all rowCount rows.
func (e *evidence) addNotices(res *result.Result, rowCount int) {
	if e.RowCount < rowCount {
		res.AddNotices(fmt.Sprintf("The test for groups used %s of the %s rows: it takes a random sample of a large table, and counts repeated records once. Every row was then assigned.",
			result.FormatInteger(e.RowCount), result.FormatInteger(rowCount)))
	}
}

func (e *evidence) formatMethods() string {
	return fmt.Sprintf("Group structure was tested on %s against the null hypothesis of one unimodal distribution. Columns were scaled so that no category outweighed a standardised number, "+
		"skewed positive columns were log-transformed, and ties were dithered. The rows were cut into k-means cells, which were merged until every remaining pair had a density valley "+
		"along its cross-fitted linear discriminant, with a scan statistic of at least %v. "+
		"Curved clusters that a nearest-neighbour graph connected were joined. That supported %s.",
		result.FormatCount(e.RowCount, "row"), groups.MinSeparation, result.FormatCount(e.Count, "group"))
}
