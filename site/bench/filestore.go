package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/table"
)

// fileStore writes each data set once, so that every executor reads the same values.
type fileStore struct {
	directory   string
	writeErrors map[string]error
}

var writers = map[string]func(*bufio.Writer, *table.Table) error{
	"table": func(w *bufio.Writer, t *table.Table) error { return table.Encode(w, t) },
	"json":  func(w *bufio.Writer, t *table.Table) error { return json.NewEncoder(w).Encode(t.Columns[0].Text) },
	"f64":   writeNumbers, "csv": writeCSV, "arff": writeARFF,
}

func (s *fileStore) writeDataset(datasetName string, spec datasetSpec) (err error) {
	if err, done := s.writeErrors[datasetName]; done {
		return err
	}
	defer func() { s.writeErrors[datasetName] = err }()
	t, err := spec.buildTable()
	if err == nil {
		err = os.MkdirAll(s.directory, 0o700)
	}
	for _, format := range append([]string{"table"}, spec.formats...) {
		if err == nil {
			err = writeFile(filepath.Join(s.directory, datasetName+"."+format), t, writers[format])
		}
	}
	return err
}

func writeFile(path string, t *table.Table, write func(*bufio.Writer, *table.Table) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	return errors.Join(write(w, t), w.Flush(), file.Close())
}

// writeNumbers writes float64 values: the row count, the column count, and then each row. The last column is the
// class index, or 0. Text columns are omitted.
func writeNumbers(w *bufio.Writer, t *table.Table) error {
	var columns [][]float64
	for _, c := range t.Columns {
		if c.Kind != table.Text {
			columns = append(columns, c.Values)
		}
	}
	if t.FindByRole(table.Outcome) == nil {
		columns = append(columns, make([]float64, t.RowCount))
	}
	_, err := w.Write(kernel.ViewBytes(append([]float64{float64(t.RowCount), float64(len(columns))}, kernel.TransposeColumns(columns, t.RowCount)...)))
	return err
}

func writeCSV(w *bufio.Writer, t *table.Table) error {
	fmt.Fprintln(w, strings.Join((&dataset.Dataset{Features: &dataset.Features{Columns: t.Columns}}).ColumnNames(), ","))
	return writeRows(w, t, "", func(line []byte, c *table.Column, v float64) []byte {
		if c.Kind == table.Categorical {
			return append(line, c.Levels[int(v)]...)
		}
		return strconv.AppendFloat(line, v, 'f', 6, 64)
	})
}

// writeARFF names columns and levels by number, which needs no quoting.
func writeARFF(w *bufio.Writer, t *table.Table) error {
	fmt.Fprintln(w, "@relation bench")
	for j, c := range t.Columns {
		kind := "numeric"
		if c.Kind == table.Categorical {
			kind = strings.NewReplacer("[", "{", " ", ",", "]", "}").Replace(fmt.Sprint(dataset.ListIndices(len(c.Levels))))
		}
		fmt.Fprintf(w, "@attribute a%d %s\n", j, kind)
	}
	fmt.Fprintln(w, "@data")
	return writeRows(w, t, "?", func(line []byte, _ *table.Column, v float64) []byte { return strconv.AppendFloat(line, v, 'g', -1, 64) })
}

func writeRows(w *bufio.Writer, t *table.Table, missingText string, cell func(line []byte, c *table.Column, v float64) []byte) error {
	var line []byte
	for i := range t.RowCount {
		line = line[:0]
		for j := range t.Columns {
			if c := &t.Columns[j]; math.IsNaN(c.Values[i]) {
				line = append(line, missingText...)
			} else {
				line = cell(line, c, c.Values[i])
			}
			line = append(line, ',')
		}
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
