// Package example holds the built-in tables: public data sets, with their
// creators' credit, and simulations.
package example

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/load"
)

// Example is a built-in table. Lesson links refer to it by ID, so its cells must never change.
type Example struct {
	ID    string
	Title string
	// Description states what the table contains and what it demonstrates.
	Description string
	Credit      string
	// Study is the id of the default study for this table.
	Study string
	// IsLarge marks a table whose study needs gigabytes of memory and more than a few seconds.
	IsLarge bool

	// simulate is nil for a table in data/, whose last column is its outcome.
	simulate func() *table.Table
}

const (
	uciCredit       = "; UCI Machine Learning Repository, CC BY 4.0."
	simulatedCredit = "Simulated by Pare."
)

// All lists the examples.
var All = []*Example{
	{ID: "wdbc", Title: "Breast tumours", Study: "compare",
		Description: "30 measurements of cell nuclei in 569 samples. Which few tell benign from malignant?",
		Credit:      "Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian" + uciCredit},
	{ID: "wine", Title: "Wines", Study: "pca-vs-spqr",
		Description: "13 chemical measurements of 178 wines. Do a few columns cluster them as well as all?",
		Credit:      "Wine, by Forina and others, donated by Aeberhard" + uciCredit},
	{ID: "noise", Title: "Pure noise", Study: "compare", simulate: simulateNoise,
		Description: "60 rows of 1,000 random columns, with random labels. An honest method finds nothing.",
		Credit:      simulatedCredit},
	{ID: "customers", Title: "Customers", Study: "find-groups", simulate: simulateCustomers,
		Description: "600 simulated customers, with numbers and categories. Are there segments, and what sets them apart?",
		Credit:      simulatedCredit},
	{ID: "iris", Title: "Irises", Study: "compare-clusters",
		Description: "4 measurements of 150 flowers. Which preparation finds the clearest groups?",
		Credit:      "Iris, measured by Anderson and published by Fisher" + uciCredit},
	{ID: "sonar", Title: "Sonar echoes", Study: "feature-clustering",
		Description: "60 neighbouring frequency bands of 208 echoes from mines and rocks. Can similar bands be merged?",
		Credit:      "Sonar, Mines vs. Rocks, by Gorman and Sejnowski" + uciCredit},
	{ID: "ionosphere", Title: "Radar returns", Study: "filter-ensemble",
		Description: "34 values of 351 returns from the ionosphere. Do four rankers together beat each alone?",
		Credit:      "Ionosphere, by Sigillito, Wing, Hutton and Baker" + uciCredit},
	{ID: "tickets", Title: "Help-desk tickets", Study: "text-reduction", simulate: simulateTickets,
		Description: "900 simulated messages on three topics. How many words does it take to route them?",
		Credit:      simulatedCredit},
	{ID: "spectra", Title: "Simulated spectra", Study: "pca-dimensions", simulate: func() *table.Table { return SimulateSpectra(1, 1000, 2000, 440) },
		Description: "3,000 simulated stars, 1 % of them with emission lines. How many components does the search need?",
		Credit:      simulatedCredit},
	{ID: "survey", Title: "Simulated survey", Study: "pca-dimensions", IsLarge: true, simulate: func() *table.Table { return SimulateSpectra(2, 1417, 15624, 3522) },
		Description: "1,417 simulated spectra to learn from and 15,624 to search, of 3,522 points each. Needs about 2 GB of memory.",
		Credit:      simulatedCredit},
}

// FindByID returns the example with that id.
func FindByID(id string) (*Example, error) {
	var ids []string
	for _, e := range All {
		if e.ID == id {
			return e, nil
		}
		ids = append(ids, e.ID)
	}
	return nil, fmt.Errorf("there is no example %q: the examples are %s", id, strings.Join(ids, ", "))
}

// Iris, Wine and WDBC are scikit-learn's copies; Sonar and Ionosphere are those of R's mlbench.
//
//go:embed data
var dataFiles embed.FS

// LoadTable reads or simulates the example's table. A simulated table's hash is the SHA-256 of its id.
func (e *Example) LoadTable() (*table.Table, error) {
	if e.simulate != nil {
		t := e.simulate()
		t.Name, t.Hash = e.Title, fmt.Sprintf("%x", sha256.Sum256([]byte(e.ID)))
		t.Notices = []string{"This table is simulated: its " + result.FormatCount(t.RowCount, "row") + " describe nothing real."}
		return t, nil
	}
	name := e.ID + ".csv.gz"
	compressed, err := dataFiles.ReadFile("data/" + name)
	if err != nil {
		return nil, err
	}
	t, _, err := load.ReadTable(context.Background(), []load.File{load.NewMemoryFile(name, compressed)}, table.Import{}, load.Options{Limits: load.PageLimits})
	if err != nil {
		return nil, err
	}
	t.Name = e.Title
	return t, nil
}

func newOutcomeColumn(name string, levels []string, values []float64) table.Column {
	return table.Column{Name: name, Kind: table.Categorical, Role: table.Outcome, Levels: levels, Values: values}
}
