// Command papers runs the five studies on their papers' data in ../shared/data,
// and rewrites the tables of docs/studies.md. Arguments name the studies to run;
// the default is all of them.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

const (
	dataDirectory = "../shared/data"
	documentPath  = "docs/studies.md"
)

func main() {
	log.SetFlags(0)
	for _, s := range sections {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], s.study) {
			section := &markdownSection{study: s.study}
			s.writeSection(section)
			exitOnError(replaceSection(s.study, section.String()))
		}
	}
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// replaceSection replaces the text between a study's two marker comments in the document.
func replaceSection(study, text string) error {
	document, err := os.ReadFile(documentPath)
	if err != nil {
		return err
	}
	begin, end := "<!-- "+study+" -->\n", "<!-- end -->"
	before, rest, found := strings.Cut(string(document), begin)
	_, after, hasEndMarker := strings.Cut(rest, end)
	if !found || !hasEndMarker {
		return errors.New(documentPath + " has no marker comments for " + study)
	}
	return os.WriteFile(documentPath, []byte(before+begin+"\n"+text+"\n"+end+after), 0o666)
}

// markdownSection accumulates one study's Markdown.
type markdownSection struct {
	strings.Builder
	study string
}

func (s *markdownSection) writeRow(cells ...string) {
	fmt.Fprintf(s, "| %s |\n", strings.Join(cells, " | "))
}

func (s *markdownSection) writeHeader(titles ...string) {
	if s.Len() > 0 {
		s.WriteByte('\n')
	}
	s.writeRow(titles...)
	s.writeRow(slices.Repeat([]string{"---"}, len(titles))...)
}

// readTable loads the files that match patterns under dataDirectory.
func readTable(patterns ...string) *table.Table {
	var files []load.File
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(dataDirectory, pattern)) // the patterns are well formed
		if len(paths) == 0 {
			log.Fatalf("%s/%s is absent: it is public data that Pare does not ship", dataDirectory, pattern)
		}
		for _, path := range paths {
			files = append(files, load.NewDiskFile(path))
		}
	}
	t, _, err := load.ReadTable(context.Background(), files, table.Import{}, load.Options{})
	exitOnError(err)
	return t
}

// runStudy runs the section's study with default settings, overridden by settings and roles.
func (s *markdownSection) runStudy(t *table.Table, settings estimator.Settings, roles map[string]table.Role) *result.Result {
	log.Println(s.study, t.Name)
	r := recipe.New(s.study)
	r.Settings, r.Roles = settings, roles
	env, err := run.NewEnv(t, r.View)
	exitOnError(err)
	res, _, err := run.ExecuteRecipe(context.Background(), env, r, task.NewLocalRunner(env, runtime.NumCPU()), run.Watcher{})
	exitOnError(err)
	return res
}

// selectNumbers returns the numbers of column in the rows that contain all of values.
func selectNumbers(t *result.Table, column string, values ...string) (numbers []float64) {
	for i := range t.Len() {
		if t.RowContains(i, values...) {
			numbers = append(numbers, t.Column(column).Numbers[i])
		}
	}
	return numbers
}
