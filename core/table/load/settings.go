package load

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/table"
)

// Choice is one value of a setting.
type Choice struct{ Value, Title string }

// Setting describes one field of table.Import, for forms and flags.
type Setting struct {
	// Name is also the command-line flag.
	Name, Title, Help string
	// Choices lists every value, or only the usual ones where Free is set.
	Choices           []Choice
	AllowsOtherValues bool
	// IsBoolean marks a setting whose values are "true" and "false".
	IsBoolean bool
}

// Settings lists the import settings in the order in which they are applied.
var Settings = appendLabelSettings([]Setting{
	{Name: "encoding", Title: "Encoding", Help: "how the file's bytes spell its text", AllowsOtherValues: true, Choices: []Choice{
		{"utf-8", "UTF-8"}, {"windows-1252", "Western (Windows-1252, Latin-1)"}, {"windows-1250", "Central European (Windows-1250)"},
		{"windows-1251", "Cyrillic (Windows-1251)"}, {"windows-1253", "Greek (Windows-1253)"}, {"windows-1254", "Turkish (Windows-1254)"},
		{"macintosh", "Mac Roman"}, {"utf-16le", "UTF-16, little-endian"}, {"utf-16be", "UTF-16, big-endian"},
	}},
	{Name: "sheet", Title: "Sheet", Help: "the sheet of a workbook, or the table of a FITS file", AllowsOtherValues: true},
	{Name: "hidden", Title: "Hidden rows and columns", Help: "whether the rows and columns that a sheet hides or filters out are read", Choices: []Choice{
		{"include", "Include"}, {"exclude", "Exclude"},
	}},
	{Name: "separator", Title: "Separator", Help: "what stands between cells", AllowsOtherValues: true, Choices: []Choice{
		{"comma", "Comma"}, {"semicolon", "Semicolon"}, {"tab", "Tab"}, {"space", "Spaces"}, {"pipe", "Vertical bar"}, {"none", "None: one column"},
	}},
	{Name: "quotes", Title: "Quotes", Help: "the mark around cells that hold a separator", Choices: []Choice{
		{"double", "Double quotes"}, {"single", "Single quotes"}, {"none", "Quotes are plain text"},
	}},
	{Name: "skip", Title: "Lines above the table", Help: "how many lines to pass over at the top", AllowsOtherValues: true},
	{Name: "header", Title: "Header rows", Help: "how many rows hold the names of the columns", AllowsOtherValues: true, Choices: []Choice{
		{"0", "None"}, {"1", "One"}, {"2", "Two"},
	}},
	{Name: "uneven", Title: "Uneven rows", Help: "what to do with a row that has too few or too many cells", Choices: []Choice{
		{"stop", "Stop and say where"}, {"pad", "Pad short rows with missing values"}, {"skip", "Leave them out"},
	}},
	{Name: "notes", Title: "Comments and notes", Help: "what to do with comment lines, notes and repeats of the header", Choices: []Choice{
		{"skip", "Leave them out"}, {"keep", "Read them as data"},
	}},
	{Name: "totals", Title: "Totals", Help: "what to do with rows that hold sums, means or other statistics of the other rows", Choices: []Choice{
		{"skip", "Leave them out"}, {"keep", "Read them as data"},
	}},
	{Name: "decimal", Title: "Decimal mark", Help: "the mark before a number's fraction; the other one groups thousands", Choices: []Choice{
		{"point", "Point: 1,234.5"}, {"comma", "Comma: 1.234,5"},
	}},
	{Name: "missing", Title: "Missing-value codes", Help: "the words, with commas between them, that mean a missing value in every column", AllowsOtherValues: true},
	{Name: "codes", Title: "Numeric missing-value codes", Help: "how to read a code such as 999 or -99 that is far from its column's other values; keep:A,B keeps it in the columns A and B only", AllowsOtherValues: true, Choices: []Choice{
		{"missing", "As missing values"}, {"keep", "As values"},
	}},
	{Name: "censored", Title: "Censored values", Help: "how to read a value beyond a limit, such as <0.05 or >250", Choices: []Choice{
		{"limit", "As the limit"}, {"missing", "As missing values"},
	}},
	{Name: "spellings", Title: "Variant spellings", Help: "what to do with categories that differ only in letter case or spaces", Choices: []Choice{
		{"merge", "Merge them"}, {"keep", "Keep them apart"},
	}},
	{Name: "dates", Title: "Order of dates", Help: "how to read a date such as 01/02/2024", Choices: []Choice{
		{"day-first", "Day first"}, {"month-first", "Month first"},
	}},
	{Name: "paths", Title: "Category paths", Help: "whether a column of paths such as “Toys >> Cars” is cut to their first level", Choices: []Choice{
		{"first", "Keep the first level"}, {"whole", "Leave them whole"},
	}},
	{Name: "transpose", Title: "Transpose", Help: "swap rows and columns: read each line as a variable, as in files with genes as rows", IsBoolean: true, Choices: []Choice{
		{"false", "No"}, {"true", "Yes"},
	}},
	{Name: "annotations", Title: "Annotation columns", Help: "in a transposed file, the columns that describe each variable and are not samples: names with commas between, or “none”", AllowsOtherValues: true},
	{Name: "join", Title: "Join labels by", Help: "the key of a labels file: COLUMN, DATA_COLUMN=LABELS_COLUMN, or “order”", AllowsOtherValues: true},
	{Name: ColumnSheetSetting, Title: "Sheet of column annotations", Help: "a sheet with one row for each column, in the data's workbook or the file of column annotations", AllowsOtherValues: true},
	{Name: ColumnEncodingSetting, Title: "Encoding of column annotations", Help: "the text encoding of the file of column annotations", AllowsOtherValues: true},
	{Name: "kind", Title: "Type of a column", Help: "COLUMN=numeric, categorical, text or time; may be repeated", AllowsOtherValues: true},
})

// FindSetting returns the named setting.
func FindSetting(name string) (Setting, bool) {
	index := slices.IndexFunc(Settings, func(s Setting) bool { return s.Name == name })
	if index < 0 {
		return Setting{}, false
	}
	return Settings[index], true
}

func getSettingField(imp *table.Import, name string) *string {
	return map[string]*string{
		"encoding": &imp.Encoding, "sheet": &imp.Sheet, "hidden": &imp.Hidden, "separator": &imp.Separator, "quotes": &imp.Quotes,
		"skip": &imp.Skip, "header": &imp.Header, "uneven": &imp.Uneven, "decimal": &imp.Decimal,
		"missing": &imp.Missing, "dates": &imp.Dates, "paths": &imp.Paths, "join": &imp.Join,
		"annotations": &imp.Annotations, "notes": &imp.Notes, "totals": &imp.Totals, "codes": &imp.Codes,
		"censored": &imp.Censored, "spellings": &imp.Spellings, ColumnSheetSetting: &imp.ColumnSheet, ColumnEncodingSetting: &imp.ColumnEncoding,
	}[name]
}

// GetSetting returns the value of the named setting, or "" if it is detected automatically. Kinds are returned one
// per line.
func GetSetting(imp table.Import, name string) string {
	if ownName, isLabelSetting := strings.CutPrefix(name, labelPrefix); isLabelSetting {
		return GetSetting(getLabelSettings(imp), ownName)
	}
	if value := getSettingField(&imp, name); value != nil {
		return *value
	}
	var lines []string
	switch {
	case name == "transpose" && imp.Transpose:
		return "true"
	case name == "kind":
		for _, column := range slices.Sorted(maps.Keys(imp.Kinds)) {
			lines = append(lines, column+"="+string(imp.Kinds[column]))
		}
	}
	return strings.Join(lines, "\n")
}

// ApplySetting validates value and stores it in imp. An empty value restores automatic detection, as does "COLUMN="
// for a kind.
func ApplySetting(imp *table.Import, name, value string) error {
	s, ok := FindSetting(name)
	if !ok {
		return fmt.Errorf("there is no import setting %q", name)
	}
	if err := s.validateValue(value); err != nil {
		return err
	}
	if ownName, isLabelSetting := strings.CutPrefix(name, labelPrefix); isLabelSetting {
		imp.Labels = new(getLabelSettings(*imp))
		*getSettingField(imp.Labels, ownName) = value
		return nil
	}
	switch name {
	case "encoding":
		imp.Encoding, imp.Labels = value, new(getLabelSettings(*imp)) // the label files keep their encoding
	case "transpose":
		imp.Transpose = value == "true"
	case "kind":
		return setKind(imp, value)
	default:
		*getSettingField(imp, name) = value
	}
	return nil
}

func (s Setting) validateValue(value string) error {
	values := make([]string, len(s.Choices))
	for k, choice := range s.Choices {
		values[k] = choice.Value
	}
	switch {
	case value == "":
	case s.Name == "codes" && !slices.Contains(values, value) && !strings.HasPrefix(value, "keep:"):
		return fmt.Errorf("codes cannot be %q: give missing, keep or keep:COLUMNS; list your own codes in the setting “missing”", value)
	case strings.TrimPrefix(s.Name, labelPrefix) == "skip" || strings.TrimPrefix(s.Name, labelPrefix) == "header":
		if n, err := strconv.Atoi(value); err != nil || n < 0 || n > math.MaxInt32 {
			return fmt.Errorf("%s cannot be %q: give a number of lines, from 0", s.Name, value)
		}
	case !s.AllowsOtherValues && !slices.Contains(values, value):
		return fmt.Errorf("%s cannot be %q: choose from %s", s.Name, value, strings.Join(values, ", "))
	}
	return nil
}

func setKind(imp *table.Import, value string) error {
	if value == "" {
		imp.Kinds = nil
		return nil
	}
	index := strings.LastIndexByte(value, '=')
	column, kind := value[:max(index, 0)], table.Kind(value[index+1:])
	if index < 1 || !slices.Contains([]table.Kind{"", table.Numeric, table.Categorical, table.Text, table.Time}, kind) {
		return fmt.Errorf("kind cannot be %q: write COLUMN=numeric, categorical, text or time", value)
	}
	kinds := map[string]table.Kind{}
	maps.Copy(kinds, imp.Kinds)
	if kinds[column] = kind; kind == "" {
		delete(kinds, column)
	}
	imp.Kinds = kinds
	return nil
}
