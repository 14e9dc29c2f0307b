package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"pare/core/result"
	"pare/core/run"
)

var printers = map[string]func(in *invocation, res *result.Result) error{"text": printText, "json": printJSON, "csv": printCSV}

// printResult writes res in the selected format, and its tables to any output directory.
func (in *invocation) printResult(res *result.Result) error {
	if in.outputDirectory != "" {
		for _, t := range res.Tables {
			if err := in.saveFile(run.NewCSVFile(t.Name, t), nil); err != nil {
				return err
			}
		}
	}
	return printers[in.format](in, res)
}

// saveFile writes f to the output directory, or returns err if it is not nil.
func (in *invocation) saveFile(f *run.File, err error) error {
	if err != nil {
		return err
	}
	if err := os.MkdirAll(in.outputDirectory, 0o777); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(in.outputDirectory, f.Name))
	if err != nil {
		return err
	}
	return errors.Join(f.Write(file), file.Close())
}

func printJSON(in *invocation, res *result.Result) error {
	out := bufio.NewWriter(in.stdout) // it keeps the first error for Flush
	writeValue := func(prefix string, value any) {
		text, _ := json.Marshal(value) // strings always encode
		fmt.Fprintf(out, "%s%s", prefix, text)
	}
	fmt.Fprint(out, "{")
	if len(res.Verdict) > 0 {
		writeValue(`"verdict":`, res.Verdict)
		fmt.Fprint(out, ",")
	}
	tables := map[string]*result.Table{}
	for _, t := range res.Tables {
		tables[t.Name] = t
	}
	fmt.Fprint(out, `"tables":{`)
	for k, name := range slices.Sorted(maps.Keys(tables)) {
		writeValue(strings.Repeat(",", min(k, 1)), name)
		fmt.Fprint(out, ":")
		_ = tables[name].WriteRecords(out)
	}
	writeValue(`},"notices":`, append([]string{}, res.Notices...))
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func printCSV(in *invocation, res *result.Result) error {
	for _, notice := range res.Notices {
		fmt.Fprintln(in.stderr, "Note:", replaceControlCharacters(notice))
	}
	return res.Tables[0].WriteCSV(in.stdout)
}

// maxPrintedRowCount limits each table printed below a verdict.
const maxPrintedRowCount = 25

// printText prints the tables of the expanded sections or, if res has no sections, all tables in full.
func printText(in *invocation, res *result.Result) error {
	out := bufio.NewWriter(in.stdout)
	isEmpty := len(res.Verdict) == 0
	startParagraph := func() {
		if !isEmpty {
			fmt.Fprintln(out)
		}
		isEmpty = false
	}
	for _, sentence := range res.Verdict {
		fmt.Fprintln(out, replaceControlCharacters(sentence))
	}
	printNotices := func(prefix string, notices []string) {
		if len(notices) > 0 {
			startParagraph()
		}
		for _, notice := range notices {
			fmt.Fprintln(out, prefix, replaceControlCharacters(notice))
		}
	}
	printNotices("Warning:", res.Warnings)
	tables, maxRowCount := res.Tables, -1
	if len(res.Sections) > 0 {
		tables, maxRowCount = nil, maxPrintedRowCount
	}
	for _, s := range res.Sections {
		for _, name := range s.Tables {
			if !s.IsCollapsed {
				tables = append(tables, res.Table(name))
			}
		}
	}
	for _, t := range tables {
		startParagraph()
		writeTable(out, t, maxRowCount)
	}
	for _, s := range res.Sections {
		for _, l := range s.Listings {
			startParagraph()
			fmt.Fprintln(out, replaceControlCharacters(l.Title))
			for line := range strings.Lines(l.Text) {
				fmt.Fprintln(out, strings.TrimRight(replaceControlCharacters(line), " "))
			}
		}
	}
	printNotices("Note:", slices.DeleteFunc(slices.Clone(res.Notices), func(notice string) bool { return slices.Contains(res.Warnings, notice) }))
	return out.Flush()
}

// maxPrintedCellLength is the cell length above which a column is omitted below a verdict.
const maxPrintedCellLength = 160

// tabwriter buffers what it aligns, so a long table is aligned in blocks of about maxAlignedCellCount cells.
const maxAlignedCellCount, minAlignedRowCount = 200_000, 10

func writeTable(out io.Writer, t *result.Table, maxRowCount int) {
	rowCount, columns := t.Len(), t.Columns
	if maxRowCount >= 0 {
		rowCount = min(rowCount, maxRowCount)
		columns = slices.DeleteFunc(slices.Clone(columns), func(c result.Column) bool {
			return slices.ContainsFunc(c.Text[:min(rowCount, len(c.Text))], func(cell string) bool { return len(cell) > maxPrintedCellLength })
		})
	}
	fmt.Fprintln(out, replaceControlCharacters(t.Title))
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	cells := make([]string, len(columns))
	for i := -1; i < rowCount; i++ {
		for j := range columns {
			if cells[j] = columns[j].Title; i >= 0 {
				cells[j] = columns[j].FormatCell(i)
			}
			cells[j] = replaceControlCharacters(cells[j])
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
		if (i+2)%max(maxAlignedCellCount/max(len(columns), 1), minAlignedRowCount) == 0 {
			_ = w.Flush()
		}
	}
	_ = w.Flush() // the caller's writer keeps any error
	if rowCount < t.Len() {
		fmt.Fprintf(out, "… and %s more; --out or --format json gives them all.\n", result.FormatInteger(t.Len()-rowCount))
	}
}

// replaceControlCharacters prevents text from a file from injecting terminal escapes or breaking a table's
// alignment.
func replaceControlCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
