package inference

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"pare/core/resample"
)

// ShortlistEntry is the evidence for one column or word.
type ShortlistEntry struct {
	Name string
	// IsSelected says that the lead candidate selects it when fitted on all rows.
	IsSelected bool
	// Frequency is the fraction of the lead's splits that selected it, and OverallFrequency the mean over every selecting pipeline.
	Frequency, OverallFrequency float64
	// MethodTitles names the selectors that chose it in at least half of the splits, at the size nearest to the lead's.
	MethodTitles []string
}

// The shortlist has at least minShortlistLength entries where so many were ever selected,
// and lists at most maxShortlistLength selected columns.
const minShortlistLength, maxShortlistLength = 20, 60

// minRunnerUpCount runners-up follow the selected columns, however many of those there are.
const minRunnerUpCount = 10

// ComputeSelectionFrequencies returns the fraction of a candidate's splits that selected each column or word.
func ComputeSelectionFrequencies(c *resample.CandidateResult) map[string]float64 {
	frequencies := map[string]float64{}
	for _, r := range c.SplitResults {
		for _, name := range r.SelectedFeatures.ListNames(c.Plan.Data.Features) {
			frequencies[name]++
		}
	}
	for name := range frequencies {
		frequencies[name] /= float64(len(c.SplitResults))
	}
	return frequencies
}

// BuildShortlist lists selectedNames, which is what lead selects on all rows, and then the runners-up.
func (c *Comparison) BuildShortlist(lead *resample.CandidateResult, selectedNames []string) []ShortlistEntry {
	isSeen := map[string]bool{}
	selectors := resample.FilterCandidates(c.Candidates, func(a *resample.CandidateResult) bool {
		key := a.Pipeline.String()
		if a.Failure != "" || len(a.SplitResults) < a.Plan.FoldCount || !a.SelectsOnMerit() || a != lead && c.Screening != nil && a.Dimensions() > 3*lead.Dimensions() || isSeen[key] {
			return false
		}
		isSeen[key] = true
		return true
	})
	overall, nearestByMethod := map[string]float64{}, map[string]*resample.CandidateResult{}
	sizeDistance := func(a *resample.CandidateResult) float64 {
		return math.Abs(math.Log(a.Dimensions() / lead.Dimensions()))
	}
	for _, a := range selectors {
		for name, frequency := range ComputeSelectionFrequencies(a) {
			overall[name] += frequency / float64(len(selectors))
		}
		if title := a.Pipeline.Reducer().Method.Title; nearestByMethod[title] == nil || sizeDistance(a) < sizeDistance(nearestByMethod[title]) {
			nearestByMethod[title] = a
		}
	}
	methodTitles := map[string][]string{}
	for _, title := range slices.Sorted(maps.Keys(nearestByMethod)) {
		for name, frequency := range ComputeSelectionFrequencies(nearestByMethod[title]) {
			if frequency >= 0.5 {
				methodTitles[name] = append(methodTitles[name], title)
			}
		}
	}
	frequencies := ComputeSelectionFrequencies(lead)
	runnersUp := slices.DeleteFunc(slices.Sorted(maps.Keys(overall)), func(name string) bool { return slices.Contains(selectedNames, name) })
	slices.SortStableFunc(runnersUp, func(a, b string) int {
		return cmp.Or(cmp.Compare(frequencies[b], frequencies[a]), cmp.Compare(overall[b], overall[a]))
	})
	selectedNames = selectedNames[:min(len(selectedNames), maxShortlistLength)]
	names := slices.Concat(selectedNames, runnersUp)
	entries := make([]ShortlistEntry, min(len(names), max(minShortlistLength, len(selectedNames)+minRunnerUpCount)))
	for k := range entries {
		entries[k] = ShortlistEntry{names[k], k < len(selectedNames), frequencies[names[k]], overall[names[k]], methodTitles[names[k]]}
	}
	return entries
}
