package clustering

import (
	"fmt"

	"pare/core/result"
)

// addNotices reports failures, omitted columns and rows, and the notices of the fitted steps.
func (r *comparisonRun) addNotices(res *result.Result) {
	for _, v := range r.listVariants() {
		if v.err != nil {
			res.AddNotices(fmt.Sprintf("%s failed: %v.", v.name, v.err))
		}
	}
	if r.evidenceErr != nil {
		res.AddWarning(fmt.Sprintf("The test for groups failed: %v.", r.evidenceErr))
	} else if r.evidence != nil {
		r.evidence.addNotices(res, r.data.RowCount)
	}
	if r.finalErr != nil {
		res.AddWarning(fmt.Sprintf("The clustering to show could not be made: %v.", r.finalErr))
	}
	addScaleItemNotice(res, r.job.Table())
	r.addScopeNotices(res)
	r.addTrialNotices(res)
	for _, v := range r.listVariants() {
		res.AddNotices(v.space.Notices...)
	}
	if r.final != nil {
		res.AddNotices(r.final.Notices...)
	}
}

func (r *comparisonRun) addScopeNotices(res *result.Result) {
	if all, _ := loadClusteredData(r.job.Env); len(all.Columns) > len(r.data.Columns) {
		var others []string
		for _, c := range all.Columns {
			if !isNumeric(c) {
				others = append(others, c.Name)
			}
		}
		res.AddNotices(fmt.Sprintf("This study takes only numbers, so it left out %s: %s.", result.FormatCount(len(others), "column"), result.FormatList(others, maxListedNames)))
	}
	if r.sampleSize > 0 {
		res.AddNotices(fmt.Sprintf("The comparison and all silhouettes are of a random sample of %s of the %s rows. The reducers, the clustering shown and the downloads use all of them.",
			result.FormatInteger(r.sampleSize), result.FormatInteger(r.data.RowCount)))
	}
	if r.fuzziness > 0 && r.fuzziness < 2 {
		res.AddNotices(fmt.Sprintf("Fuzzy c-means ran with m = %.3g in every variant. At the usual m = 2 its centres could all fall on the mean of these data.", r.fuzziness))
	}
}

func (r *comparisonRun) addTrialNotices(res *result.Result) {
	var collapsed, fewer, unconverged, singletons []string
	for _, v := range r.listVariants() {
		addCount := func(list *[]string, matches func(t trial, requested int) bool) {
			n, counts, trials := 0, v.listTrialCounts(), v.listTrials()
			for i, t := range trials {
				if matches(t, counts[i]) {
					n++
				}
			}
			if n > 0 {
				*list = append(*list, fmt.Sprintf("%s (%d of %s)", v.name, n, result.FormatCount(len(trials), "run")))
			}
		}
		addCount(&collapsed, func(t trial, _ int) bool { return t.ClusterCount == 1 })
		addCount(&fewer, func(t trial, requested int) bool { return t.ClusterCount > 1 && t.ClusterCount < requested })
		addCount(&unconverged, func(t trial, _ int) bool { return t.IsUnconverged })
		addCount(&singletons, func(t trial, _ int) bool { return t.ClusterCount == r.countComparedRows() })
	}
	addNotice := func(list []string, format string) {
		if len(list) > 0 {
			res.AddNotices(fmt.Sprintf(format, result.FormatList(list, 6)))
		}
	}
	addNotice(collapsed, "All centres merged into one in %s. Such a run is no clustering, and has no score.")
	addNotice(fewer, "Fewer clusters were found than asked for in %s, because centres merged or too few rows differ. Those runs are scored with the clusters that they have, and compared only with runs that have as many.")
	addNotice(unconverged, "Fuzzy c-means reached its limit of steps before it had converged in %s.")
	addNotice(singletons, "Every row is a cluster of its own in %s. Such a run has no silhouette: ask for fewer clusters.")
}
