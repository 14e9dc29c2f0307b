package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/core/internal/testkit"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/load"
	"pare/core/table/worksheet"
	"pare/core/table/xlsx"
)

type row = []any

// builder writes a workbook with excelize, and fails the test on any error.
type builder struct {
	*excelize.File
	t *testing.T
}

const firstSheet = "Sheet1"

func newBuilder(t *testing.T, rows ...row) builder {
	b := builder{excelize.NewFile(), t}
	b.addSheet(firstSheet, rows...)
	return b
}

func (b builder) checkError(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b builder) addSheet(name string, rows ...row) {
	index, err := b.NewSheet(name)
	b.checkError(err)
	b.SetActiveSheet(index)
	for i := range rows {
		b.checkError(b.SetSheetRow(name, fmt.Sprint("A", i+1), &rows[i]))
	}
}

// setFormat applies a custom format code, or a built-in format id, to a column.
func (b builder) setFormat(column string, format any) {
	style := new(excelize.Style)
	if code, isCustom := format.(string); isCustom {
		style.CustomNumFmt = &code
	} else {
		style.NumFmt = format.(int)
	}
	id, err := b.NewStyle(style)
	b.checkError(err)
	b.checkError(b.SetColStyle(firstSheet, column, id))
}

func (b builder) encodeWorkbook() []byte {
	content, err := b.WriteToBuffer()
	b.checkError(err)
	return content.Bytes()
}

func readTable(t *testing.T, content []byte, settings table.Import) *table.Table {
	t.Helper()
	actual, _, err := load.ReadTable(t.Context(), []load.File{load.NewMemoryFile("test.xlsx", content)}, settings, load.Options{Workbook: xlsx.ExtractSheet})
	if err != nil {
		t.Fatal(err)
	}
	return actual
}

// packSheet returns a workbook whose only sheet has the given XML, for constructs that excelize does not write.
func packSheet(sheetXML string) []byte {
	const namespace = "http://schemas.openxmlformats.org/"
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, text := range map[string]string{
		"_rels/.rels":     `<Relationships xmlns="` + namespace + `package/2006/relationships"><Relationship Id="a" Type="` + namespace + `officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns="` + namespace + `spreadsheetml/2006/main" xmlns:r="` + namespace + `officeDocument/2006/relationships"><sheets><sheet name="data" sheetId="1" r:id="b"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships xmlns="` + namespace + `package/2006/relationships"><Relationship Id="b" Target="/xl/worksheets/Data.xml"/>` +
			`<Relationship Id="c" Type="` + namespace + `officeDocument/2006/relationships/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
		"xl/sharedStrings.xml":   `<sst><si><t>name</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si><si><t>a_x0026_b_x005F_x0026_</t></si></sst>`,
		"xl/worksheets/data.xml": sheetXML,
	} {
		part, _ := archive.Create(name) // a bytes.Buffer returns no error
		_, _ = part.Write([]byte(text))
	}
	_ = archive.Close()
	return content.Bytes()
}

func TestNumberFormatsPreserveValues(t *testing.T) {
	const second = 1.0 / 86400
	for _, testCase := range []struct {
		format   any
		values   [2]float64
		expected string
	}{
		{"#,##0.0", [2]float64{1234.56789, 0.25}, "numeric: 1234.56789|0.25"},
		{"0%", [2]float64{0.125, 1.125}, "numeric: 0.125|1.125"},
		{`0 "days";[Red](0)`, [2]float64{-3.5, 2}, "numeric: -3.5|2"},
		{"0.0 mg/dl", [2]float64{3.5, 2}, "numeric: 3.5|2"},
		{"[$-407]General", [2]float64{3.5, 2}, "numeric: 3.5|2"},
		{"0.0E+00", [2]float64{2.5e15, 1.5e-7}, "numeric: " + table.FormatNumber(2.5e15) + "|" + table.FormatNumber(1.5e-7)},
		{"d mmm", [2]float64{45322.5, 59}, "time: 2024-01-31 12:00:00|1900-02-28"},
		{"mmmm", [2]float64{45322, 61}, "time: 2024-01-31|1900-03-01"},
		{14, [2]float64{45322, 45323}, "time: 2024-01-31|2024-02-01"},
		{"h:mm", [2]float64{45322.5, 45323.25}, "time: 2024-01-31 12:00:00|2024-02-01 06:00:00"},
		{"mm:ss.00", [2]float64{62.25 * second, 0.001 * second}, "numeric: 62.25|0.001"},
		{"[h]", [2]float64{1.25, 20000}, "numeric: 108000|1728000000"},
		{"[mm]:ss", [2]float64{-90 * second, 5400 * second}, "numeric: -90|5400"},
		{46, [2]float64{36360 * second, 90000.5 * second}, "numeric: 36360|90000.5"},
	} {
		t.Run(fmt.Sprint(testCase.format), func(t *testing.T) {
			b := newBuilder(t, row{"x"}, row{testCase.values[0]}, row{testCase.values[1]})
			b.setFormat("A", testCase.format)
			testkit.AssertColumns(t, readTable(t, b.encodeWorkbook(), table.Import{}), "x "+testCase.expected)
		})
	}
}

func TestTimesKeepFractionsOfASecond(t *testing.T) {
	b := newBuilder(t, row{"clock", "timestamp"}, row{0.75 + 0.25/86400, 0.5 + 0.25/86400}, row{0.5, 1})
	b.setFormat("A", "h:mm AM/PM")
	b.setFormat("B", 22)
	b.checkError(b.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	actual := readTable(t, b.encodeWorkbook(), table.Import{})
	const epoch1904 = -2082844800
	for j, expected := range []float64{64800.25, epoch1904 + 43200.25} {
		if column := actual.Columns[j]; column.Kind != table.Time || column.Values[0] != expected {
			t.Errorf("%s: actual %s %v, expected time %v", column.Name, column.Kind, column.Values[0], expected)
		}
	}
}

func TestDecimalSeparatorAppliesToTextCellsOnly(t *testing.T) {
	withText := newBuilder(t, row{"text", 0.5, "mixed", "dose"},
		row{"1,5", 1.125, "2,250", "none given"}, row{"2,5", -0.375, 1.125, 0.125}, row{"1.250", 1250.5, 3, "placebo"}).encodeWorkbook()
	for _, decimal := range []string{"", "comma"} {
		testkit.AssertColumns(t, readTable(t, withText, table.Import{Decimal: decimal}),
			"text numeric: 1.5|2.5|1250", "0.5 numeric: 1.125|-0.375|1250.5", "mixed numeric: 2.25|1.125|3", "dose categorical: none given|0.125|placebo")
	}
	// A model reads its categorical columns verbatim, and parses the others itself.
	readDose := func(isVerbatim bool) string {
		return readTable(t, withText, table.Import{Literal: &table.Literal{Verbatim: func(string) bool { return isVerbatim }}}).FindColumn("dose").FormatCell(1)
	}
	if actual, _, _ := cell.ParseNumber(readDose(false), ','); actual != 0.125 || readDose(true) != "0.125" {
		t.Errorf("actual number %v and level %q, expected 0.125", actual, readDose(true))
	}
	withoutText := newBuilder(t, row{"mass"}, row{1.125}, row{2.375}).encodeWorkbook()
	testkit.AssertColumns(t, readTable(t, withoutText, table.Import{Decimal: "comma"}), "mass numeric: 1.125|2.375")
}

func TestMergedRangesFillDataCellsOnly(t *testing.T) {
	for name, testCase := range map[string]struct {
		rows     []row
		ranges   string
		expected []string
	}{
		"subjects": {
			[]row{{"subject", "x"}, {"S1", 1}, {nil, 5}, {"S2", 2}, {nil, 7}, {nil, 4}}, "A2:A3 A4:A5",
			[]string{"subject categorical: S1|S1|S2|S2|", "x numeric: 1|5|2|7|4"},
		},
		"no header": {
			[]row{{"S1", 1.5}, {nil, 5.5}, {"S2", 2.5}, {nil, 7.5}}, "A1:A2 A3:A4",
			[]string{"column 1 categorical: S1|S1|S2|S2", "column 2 numeric: 1.5|5.5|2.5|7.5"},
		},
		"block": {
			[]row{{"id", "left", "right"}, {"a", 1, 2}, {"b", 4.5}, {"c"}}, "B3:C4",
			[]string{"id categorical: a|b|c", "left numeric: 1|4.5|4.5", "right numeric: 2|4.5|4.5"},
		},
		"title and note": {
			[]row{{"Results of the study"}, {"id", "x", "y"}, {"a", 1, 8}, {"b", 5, 2}, {"c", 3, 4}, {"Measured by the laboratory"}}, "A1:C1 A6:C6",
			[]string{"id categorical: a|b|c", "x numeric: 1|5|3", "y numeric: 8|2|4"},
		},
		"names beside units": {
			[]row{{"id", "site", "mass"}, {nil, nil, "(kg)"}, {"a", "p", 8}, {"b", "q", 2}, {"c", "q", 4}}, "A1:A2 B1:B2",
			[]string{"id categorical: a|b|c", "site categorical: p|q|q", "mass numeric: 8|2|4"},
		},
		"tall records": {
			[]row{{"id", "x"}, {"a", 1}, {}, {"b", 5}, {}, {"c", 3}}, "A2:A3 B2:B3 A4:A5 B4:B5",
			[]string{"id categorical: a|b|c", "x numeric: 1|5|3"},
		},
		"only wide columns": {
			[]row{{"subject", nil, "x"}, {"S1", nil, 1}, {nil, nil, 5}, {"S2", nil, 2}}, "A1:B1 C1:D1 A2:B3 C2:D2 C3:D3 A4:B4 C4:D4",
			[]string{"subject categorical: S1|S1|S2", "x numeric: 1|5|2"},
		},
		"wide column": {
			[]row{{"id", "x", nil, "y"}, {"a", 1, nil, 8}, {"b", 5, nil, 2}}, "B1:C1 B2:C2 B3:C3",
			[]string{"id categorical: a|b", "x numeric: 1|5", "y numeric: 8|2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBuilder(t, testCase.rows...)
			for reference := range strings.FieldsSeq(testCase.ranges) {
				first, last, _ := strings.Cut(reference, ":")
				b.checkError(b.MergeCell(firstSheet, first, last))
			}
			testkit.AssertColumns(t, readTable(t, b.encodeWorkbook(), table.Import{}), testCase.expected...)
		})
	}
}

func TestMergedClassesAboveTransposedSamplesAreFilled(t *testing.T) {
	b := newBuilder(t, row{nil, "a", nil, "b"}, row{"gene", "S1", "S2", "S3", "S4"}, row{"G1", 1.5, 2, 7, 4}, row{"G2", 5, 3, 6.5, 1})
	b.checkError(b.MergeCell(firstSheet, "B1", "C1"))
	b.checkError(b.MergeCell(firstSheet, "D1", "E1"))
	testkit.AssertColumns(t, readTable(t, b.encodeWorkbook(), table.Import{Transpose: true}),
		"sample categorical: a|a|b|b", "gene categorical: S1|S2|S3|S4", "G1 numeric: 1.5|2|7|4", "G2 numeric: 5|3|6.5|1")
}

func TestSpreadsheetErrorsAreMissingValues(t *testing.T) {
	b := newBuilder(t, row{"v", "class"}, row{1.5, "a"}, row{"#SPILL!", "b"}, row{"#CALC!", "a"}, row{6, "#REF!"}, row{7, "b"})
	testkit.AssertColumns(t, readTable(t, b.encodeWorkbook(), table.Import{}), "v numeric: 1.5|||6|7", "class categorical: a|b|a||b")
}

func TestDefaultSheetIsTheFirstVisibleTable(t *testing.T) {
	b := newBuilder(t, row{"draft", "x"}, row{1, 2})
	b.addSheet("empty")
	b.addSheet("cover", row{"Read me"})
	b.addSheet("final", row{"final", "x"}, row{3, 4})
	b.checkError(b.SetSheetVisible(firstSheet, false))
	content := b.encodeWorkbook()
	actual := readTable(t, content, table.Import{})
	testkit.AssertColumns(t, actual, "final numeric: 3", "x numeric: 4")
	testkit.AssertNotice(t, actual, "--sheet "+firstSheet, true)
	testkit.AssertColumns(t, readTable(t, content, table.Import{Sheet: firstSheet}), "draft numeric: 1", "x numeric: 2")
	sheet, err := xlsx.ExtractSheet(content, worksheet.Request{Name: "empty"})
	if expected := []string{"final", "cover", firstSheet}; err == nil || !slices.Equal(sheet.Names, expected) {
		t.Errorf("actual %q and error %v, expected %q and an error", sheet.Names, err, expected)
	}
}

func TestHiddenRowsAndColumnsAreCountedAndCanBeExcluded(t *testing.T) {
	b := newBuilder(t, row{"subject", "x", "scratch"}, row{"S1", 1, 9}, row{nil, 5, 6}, row{"S2", 3, 8})
	b.checkError(b.MergeCell(firstSheet, "A2", "A3"))
	b.checkError(b.SetRowVisible(firstSheet, 9, false))
	b.checkError(b.SetColVisible(firstSheet, "E:Z", false))
	testkit.AssertNotice(t, readTable(t, b.encodeWorkbook(), table.Import{}), "hidden", false)

	b.checkError(b.SetRowVisible(firstSheet, 2, false))
	b.checkError(b.SetColVisible(firstSheet, "C", false))
	included := readTable(t, b.encodeWorkbook(), table.Import{})
	testkit.AssertColumns(t, included, "subject categorical: S1|S1|S2", "x numeric: 1|5|3", "scratch numeric: 9|6|8")
	testkit.AssertNotice(t, included, "1 hidden row and 1 hidden column of the sheet. [Exclude them: --hidden exclude]", true)
	excluded := readTable(t, b.encodeWorkbook(), table.Import{Hidden: "exclude"})
	testkit.AssertColumns(t, excluded, "subject categorical: S1|S2", "x numeric: 5|3")
	testkit.AssertNotice(t, excluded, "--hidden include", true)
}

// cellTypesSheet has a namespace prefix, no cell references, and every cell type.
const cellTypesSheet = `<x:worksheet xmlns:x="main"><x:cols><x:col min="9" max="9" hidden="1"/></x:cols><x:sheetData>
<x:row><x:c t="str"><x:v>v</x:v></x:c><x:c t="s"><x:v>0</x:v></x:c><x:c t="str"><x:v>flag</x:v></x:c><x:c t="str"><x:v>key</x:v></x:c><x:c t="str"><x:v>day</x:v></x:c></x:row>
<x:row><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c><x:c t="b"><x:v>1</x:v></x:c><x:c><x:v>1237648720693755918</x:v></x:c><x:c t="d"><x:v>2024-01-31T00:00:00</x:v></x:c></x:row>
<x:row><x:c><x:f>1+2</x:f><x:v/></x:c><x:c t="s"><x:v>2</x:v></x:c><x:c t="b"><x:v>0</x:v></x:c><x:c><x:v>1237648720693755919</x:v></x:c></x:row>
<x:row><x:c><x:v>0.8999999999999999</x:v></x:c><x:c t="inlineStr"><x:is><x:t>x &amp; y</x:t></x:is></x:c><x:c t="e"><x:v>#N/A</x:v></x:c><x:c t="str"><x:f>""</x:f><x:v/></x:c><x:c t="d"><x:v>2024-02-01</x:v></x:c></x:row>
</x:sheetData><x:mergeCells><x:mergeCell ref="F2:F3"/></x:mergeCells></x:worksheet>`

func TestCellTypes(t *testing.T) {
	actual := readTable(t, packSheet(cellTypesSheet), table.Import{})
	testkit.AssertColumns(t, actual, "v numeric: 2||0.8999999999999999", "name categorical: 東京|a&b_x0026_|x & y", "flag categorical: TRUE|FALSE|",
		"key categorical: 1237648720693755918|1237648720693755919|", "day time: 2024-01-31||2024-02-01")
	testkit.AssertNotice(t, actual, "no saved result were read as missing values: 1 cell.", true)
}

func TestInvalidSheetsAreRefused(t *testing.T) {
	for sheetXML, expected := range map[string]string{
		cellTypesSheet[:strings.LastIndex(cellTypesSheet, "<x:row>")]:                                                         "unexpected EOF",
		`<row r="1"><c t="s"><v>3</v></c></row>`:                                                                              "shared string “3” of 3",
		`<row r="1048577"><c><v>3</v></c></row>`:                                                                              "outside the sheet",
		`<row r="1048576"><c r="XFD1048576"><v>3</v></c></row>`:                                                               "the limit is 400 MB",
		`<row><c><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c></row>` + strings.Repeat(`<mergeCell ref="A1:A2"/>`, 3): "ranges overlap",
	} {
		if _, err := xlsx.ExtractSheet(packSheet(sheetXML), worksheet.Request{}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual error %v, expected %q", err, expected)
		}
	}
}
