// Package wekasets reads the tables that ../shared/reference/weka-*.json were
// computed on. It is apart from testkit because the readers' own tests import that.
package wekasets

import (
	"testing"

	"pare/core/dataset"
	"pare/core/internal/testkit"
	"pare/core/table"
	"pare/core/table/load"
)

// Files gives each reference's file in ../shared/data.
var Files = map[string]string{
	"sonar":      "ufs-study/sonar.arff",
	"ionosphere": "ufs-study/ionosphere.arff",
	"spambase":   "ufs-study/spambase.arff",
	"biodeg":     "ufs-study/biodeg.csv",
	"libras":     "ufs-study/movement_libras.dat",
	"kdd":        "ufs-study/KDDTrain+_20Percent.arff.gz",
	"heart":      "feature-clustering-study/heart-c.arff",
	"squash":     "feature-clustering-study/squash-stored.arff",
	"colon":      "feature-clustering-study/colon.csv",
}

// ReadDataset reads a file of ../shared/data as Weka does: its last column is the class, and all others are features.
func ReadDataset(t testing.TB, file string) *dataset.Dataset {
	t.Helper()
	files := []load.File{load.NewDiskFile(testkit.RequireSharedPath(t, "data/"+file))}
	parsed, _, err := load.ReadTable(t.Context(), files, table.Import{}, load.Options{Limits: load.CommandLimits})
	if err != nil {
		t.Fatal(err)
	}
	for j := range parsed.Columns {
		parsed.Columns[j].Role = table.Feature
	}
	parsed.Columns[len(parsed.Columns)-1].Role = table.Outcome
	d, err := dataset.FromTable(parsed)
	if err != nil {
		t.Fatal(err)
	}
	return d
}
