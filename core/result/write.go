package result

import (
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pare/core/table"
)

// writeRows writes what appendRow appends for each row index, after head and before tail, a few rows at a time.
func (t *Table) writeRows(w io.Writer, head []byte, appendRow func(text []byte, i int) []byte, tail string) error {
	const chunkBytes = 64 << 10
	text := head
	for i := range t.Len() {
		if text = appendRow(text, i); len(text) >= chunkBytes {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	_, err := w.Write(append(text, tail...))
	return err
}

// WriteCSV writes the table at full precision, in UTF-8.
func (t *Table) WriteCSV(w io.Writer) error {
	appendRow := func(text []byte, i int) []byte {
		for j := range t.Columns {
			if j > 0 {
				text = append(text, ',')
			}
			switch c := &t.Columns[j]; {
			case i < 0:
				text = appendCSVField(text, c.Name)
			case c.Format == AsText:
				text = appendCSVField(text, c.Text[i])
			case !math.IsNaN(c.Numbers[i]):
				text = table.AppendNumber(text, c.Numbers[i])
			}
		}
		return append(text, '\n')
	}
	return t.writeRows(w, appendRow(nil, -1), appendRow, "")
}

// appendCSVField appends field, escaped and quoted if necessary. Package encoding/csv would need a string for each number.
func appendCSVField(text []byte, field string) []byte {
	field = escapeFormula(field)
	if first, _ := utf8.DecodeRuneInString(field); !unicode.IsSpace(first) && !strings.ContainsAny(field, ",\"\r\n") {
		return append(text, field...)
	}
	return append(append(append(text, '"'), strings.ReplaceAll(field, `"`, `""`)...), '"')
}

// escapeFormula prefixes an apostrophe to text that a spreadsheet would evaluate as a formula.
func escapeFormula(text string) string {
	start := strings.TrimLeft(text, " ")
	if start == "" || !strings.ContainsRune("=+-@\t\r\n", rune(start[0])) {
		return text
	}
	if v, err := strconv.ParseFloat(start, 64); err == nil && !math.IsInf(v, 0) {
		return text
	}
	return "'" + text
}

// WriteRecords writes the table as a JSON array with one object per row, keeping the columns in order.
func (t *Table) WriteRecords(w io.Writer) error {
	keys := make([][]byte, len(t.Columns))
	for j, c := range t.Columns {
		keys[j] = append(appendJSONString(nil, c.Name), ':')
	}
	return t.writeRows(w, []byte{'['}, func(output []byte, i int) []byte {
		if i > 0 {
			output = append(output, ',')
		}
		output = append(output, '{')
		for j := range t.Columns {
			if j > 0 {
				output = append(output, ',')
			}
			output = append(output, keys[j]...)
			if c := &t.Columns[j]; c.Format == AsText {
				output = appendJSONString(output, c.Text[i])
			} else {
				output = appendJSONNumber(output, c.Numbers[i])
			}
		}
		return append(output, '}')
	}, "]")
}

func appendJSONString(output []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return append(output, quoted...)
}
