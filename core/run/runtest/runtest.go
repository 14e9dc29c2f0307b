// Package runtest runs recipes for tests.
package runtest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

// ReadCSV reads text as a CSV file, with default roles.
func ReadCSV(t testing.TB, text string) *table.Table {
	t.Helper()
	data, _, err := load.ReadTable(t.Context(), []load.File{load.NewMemoryFile("data.csv", []byte(text))}, table.Import{}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// FormatCSV writes rows as CSV, with columns x1, x2 and so on and a last one named class.
func FormatCSV(rows [][]float64, class func(i int) any) string {
	var text strings.Builder
	for j := range rows[0] {
		fmt.Fprintf(&text, "x%d,", j+1)
	}
	text.WriteString("class\n")
	for i, row := range rows {
		for _, v := range row {
			fmt.Fprintf(&text, "%.4f,", v)
		}
		fmt.Fprintln(&text, class(i))
	}
	return text.String()
}

// LoadExample returns the built-in table with that id.
func LoadExample(t testing.TB, id string) *table.Table {
	t.Helper()
	e, err := example.FindByID(id)
	if err != nil {
		t.Fatal(err)
	}
	data, err := e.LoadTable()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// NewRecipe returns a recipe for study with settings such as "folds=5", "pipeline=none" and "model=knn".
func NewRecipe(study string, settings ...string) *recipe.Recipe {
	r := recipe.New(study)
	for _, setting := range settings {
		switch name, value, _ := strings.Cut(setting, "="); name {
		case "pipeline":
			r.Pipelines = append(r.Pipelines, value)
		case "model":
			r.Models = append(r.Models, value)
		default:
			r.Settings[name] = value
		}
	}
	return r
}

// TryRecipe runs r on workerCount workers.
func TryRecipe(t testing.TB, data *table.Table, r *recipe.Recipe, workerCount int) (*result.Result, error) {
	env, err := run.NewEnv(data, r.View)
	if err != nil {
		return nil, err
	}
	res, _, err := run.ExecuteRecipe(t.Context(), env, r, task.NewLocalRunner(env, workerCount), run.Watcher{})
	return res, err
}

// RunRecipe runs r, which must succeed, and checks that the result contains every table and column that its sections
// refer to.
func RunRecipe(t testing.TB, data *table.Table, r *recipe.Recipe) *result.Result {
	t.Helper()
	res, err := TryRecipe(t, data, r, 2)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range res.Sections {
		for _, name := range s.Tables {
			if res.Table(name) == nil {
				t.Errorf("%q lists a table %q that is not there", s.Title, name)
			}
		}
		for _, c := range s.Charts {
			for _, name := range []string{c.X, c.Y, c.Z, c.Low, c.High, c.Series, c.Label, c.Facet, c.Pick} {
				if plotted := res.Table(c.Table); name != "" && (plotted == nil || plotted.Column(name) == nil) {
					t.Errorf("%q draws %s.%s, which is not there", c.Title, c.Table, name)
				}
			}
		}
	}
	return res
}

// FindNumber returns the number in column of the first row that contains all of values.
func FindNumber(t testing.TB, table *result.Table, column string, values ...string) float64 {
	t.Helper()
	for i := range table.Len() {
		if table.RowContains(i, values...) {
			return table.Column(column).Numbers[i]
		}
	}
	t.Fatalf("%s has no row with %q", table.Name, values)
	return 0
}

// AssertContains fails the test unless some element of sentences contains substring.
func AssertContains(t testing.TB, sentences []string, substring string) {
	t.Helper()
	if joined := strings.Join(sentences, "\n"); !strings.Contains(joined, substring) {
		t.Errorf("%q is not in:\n%s", substring, joined)
	}
}

// ApplyModel reads files with the schema of a model file and applies the model,
// as the page and the command line do.
func ApplyModel(ctx context.Context, modelText []byte, options run.ApplyOptions, files ...load.File) (*result.Result, error) {
	model, err := run.ParseModel(ctx, modelText)
	if err != nil {
		return nil, err
	}
	t, _, err := model.NewMatcher(options).ReadTable(func(settings table.Import) (*table.Table, *load.Report, error) {
		return load.ReadTable(ctx, files, settings, load.Options{})
	})
	if err != nil {
		return nil, err
	}
	application, err := model.ApplyToTable(ctx, t, options)
	if err != nil {
		return nil, err
	}
	return application.Result, nil
}

// MakePlantedCSV has two classes that differ in x1 and x2 alone. x3 is nearly x1.
func MakePlantedCSV(rowCount int) string {
	x := testkit.GenerateNoise(1, rowCount, 12)
	for i, row := range x {
		row[0] += 3 * float64(i%2)
		row[1] += 3 * float64(i%2)
		row[2] = row[0] + row[2]/10
	}
	return FormatCSV(x, func(i int) any { return []string{"yes", "no"}[i%2] })
}
