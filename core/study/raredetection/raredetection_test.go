package raredetection_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/example"
	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run/runtest"
	"pare/core/table"
)

func TestSupervisedDetectorsFindTheRareSpectra(t *testing.T) {
	res := runtest.RunRecipe(t, example.SimulateSpectra(5, 1417, 5000, 400), runtest.NewRecipe("pca-dimensions", "dimensions=2,10"))
	for _, detector := range []string{"Neural network", "Naive Bayes", "Nearest neighbours"} {
		row := []string{"Ordinary PCA", detector, "10"}
		output, candidates := runtest.FindNumber(t, res.Table("sweep"), "found", row...), runtest.FindNumber(t, res.Table("sweep"), "candidates", row...)
		if output < 45 || candidates-output > 10 {
			t.Errorf("%s finds %v of 50 with %v candidates", detector, output, candidates)
		}
	}
	sn, aboveCutCount := res.Table("candidates").Column("sn").Numbers, 0
	for i, v := range sn {
		if v > 10 && strings.Contains(res.Table("candidates").Column("flagged_by").Text[i], strings.FieldsFunc(res.Verdict[0], func(r rune) bool { return r == '“' || r == '”' })[1]) {
			aboveCutCount++
		}
	}
	runtest.AssertContains(t, res.Verdict, fmt.Sprintf("above 10 leaves %d candidates", aboveCutCount))
	for _, name := range []string{"candidates", "spectra", "projection"} {
		if table := res.Table(name); table.Len() == 0 || !table.PerRow {
			t.Errorf("%s has %d rows, marked per row: %v", name, table.Len(), table.PerRow)
		}
	}
}

func TestAnUnlabelledSetGivesCandidates(t *testing.T) {
	spectra := example.SimulateSpectra(5, 800, 500, 200)
	for i := 800; i < spectra.RowCount; i++ {
		spectra.FindColumn("class").Values[i] = math.NaN()
	}
	res := runtest.RunRecipe(t, spectra, runtest.NewRecipe("pca-dimensions", "dimensions=8"))
	runtest.AssertContains(t, res.Verdict, "cannot be checked")
	if ids := res.Table("candidates").Column("id").Text; !slices.Contains(ids, "simulated-00908") {
		t.Errorf("the candidates %v lack a rare row", ids)
	}
}

func TestNoiseInFoldsFindsNothing(t *testing.T) {
	text := runtest.FormatCSV(testkit.GenerateNoise(1, 200, 10), func(i int) any { return i%10 == 0 })
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, text), runtest.NewRecipe("pca-dimensions", "dimensions=2,5,50", "folds=4"))
	runtest.AssertContains(t, res.Verdict[:1], "No detector is shown")
	if maxCount := slices.Max(res.Table("sweep").Column("dimensions").Numbers); maxCount != 10 {
		t.Errorf("the sweep reaches %v components of 10 columns", maxCount)
	}
}

// readSearchTable has 100 training rows, of which 10 are rare, and 40 further rows u0 to u39, of which the first 5 are rare.
// formatRest returns the last cells of those.
func readSearchTable(t *testing.T, formatRest func(i int) string) *table.Table {
	lines := []string{"name,a,b,c,kind,set"}
	for i, row := range testkit.GenerateNoise(1, 140, 3) {
		name, rest, isRare := fmt.Sprint("k", i), "common,train", i < 10 || i >= 100 && i < 105
		if isRare {
			row[0], row[1], rest = row[0]+9, row[1]+9, "rare,train"
		}
		if i >= 100 {
			name, rest = fmt.Sprint("u", i-100), formatRest(i-100)
		}
		lines = append(lines, fmt.Sprintf("%s,%.2f,%.2f,%.2f,%s", name, row[0], row[1], row[2], rest))
	}
	return runtest.ReadCSV(t, strings.Join(lines, "\n"))
}

func runSearch(t *testing.T, data *table.Table) *result.Result {
	r := runtest.NewRecipe("pca-dimensions", "dimensions=2,3", "folds=5")
	r.Roles = map[string]table.Role{"kind": table.Outcome, "set": table.Ignored}
	return runtest.RunRecipe(t, data, r)
}

func TestUnlabelledRowsAreSearched(t *testing.T) {
	res := runSearch(t, readSearchTable(t, func(int) string { return ",train" }))
	if actual := res.Table("candidates").Column("id").Text; !slices.Equal(actual, []string{"u0", "u1", "u2", "u3", "u4"}) {
		t.Errorf("the candidates are %q", actual)
	}
	runtest.AssertContains(t, res.Verdict[:1], "flags 5 of the 40 rows")
	runtest.AssertContains(t, res.Verdict, "finds 10 of the 10")
}

func TestUncheckedCandidatesAreCounted(t *testing.T) {
	res := runSearch(t, readSearchTable(t, func(i int) string {
		if i == 0 {
			return "rare,search"
		}
		return ",search"
	}))
	runtest.AssertContains(t, res.Verdict[:1], "1 known to be true, 0 known to be false, and 4 unchecked")
	if unchecked := runtest.FindNumber(t, res.Table("sweep"), "unchecked", "Ordinary PCA", "Naive Bayes", "2"); unchecked != 4 {
		t.Errorf("%v unchecked candidates", unchecked)
	}
}

// Only the nearest neighbour can learn a class that lies in several narrow bands.
func TestTheDetectorIsChosenWithinTheTrainingRows(t *testing.T) {
	lines := []string{"a,b,kind,set"}
	for i, row := range testkit.GenerateNoise(1, 480, 2) {
		band, kind, set := i%24, "common", "train"
		if band%4 == 1 {
			kind = "rare"
		}
		if i >= 360 {
			kind, set = "", "search"
		}
		lines = append(lines, fmt.Sprintf("%.3f,%.3f,%s,%s", float64(band)+0.05*row[0], float64(band)+0.05*row[1], kind, set))
	}
	res := runSearch(t, runtest.ReadCSV(t, strings.Join(lines, "\n")))
	runtest.AssertContains(t, res.Verdict[:1], "“Nearest neighbours” flags 30 of the 120 rows")
	if flaggedBy := res.Table("candidates").Column("flagged_by").Text; len(flaggedBy) <= 30 || strings.Contains(flaggedBy[30], "Nearest") || res.Table("validation") == nil {
		t.Errorf("the other detectors' candidates are not listed after the chosen one's: %q", flaggedBy)
	}
}
