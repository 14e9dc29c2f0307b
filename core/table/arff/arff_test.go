package arff

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pare/core/internal/testkit"
	"pare/core/table"
)

func readText(text string) (*table.Reading, error) {
	return Read(strings.NewReader("@relation r\n"+text), table.Limits{MaxCells: 1e4, MaxColumns: 100})
}

func mustReadText(t *testing.T, text string) *table.Table {
	t.Helper()
	reading, err := readText(text)
	if err != nil {
		t.Fatal(err)
	}
	return &reading.Table
}

const numberAndClass = "@attribute a numeric\n@attribute c {p,q}\n@data\n"

func TestRowsAreTokenizedAsInWeka(t *testing.T) {
	for name, rows := range map[string]string{
		"comments":        "1,p% first, of two\n2,q % second",
		"weights":         "1,p{0.5}\n2,q {2} % weight",
		"weight, comma":   "1,p,{ 3 }\n2,'q', {2}% weight",
		"tabs and spaces": "1\tp\n2  'q'",
		"repeated commas": "1,,p\n,2,q,",
		"Java numbers":    "+01.0,p\n2d,q",
		"sparse":          "{0 1},{2}\n{0 2, 1 q} {2} % weight",
		"sparse, spaces":  "{0,1}\n{ 0 2 1 q }",
	} {
		t.Run(name, func(t *testing.T) {
			actual := mustReadText(t, numberAndClass+rows)
			testkit.AssertColumns(t, actual, "a numeric: 1|2", "c categorical: p|q")
			testkit.AssertNotice(t, actual, "does not declare", false)
		})
	}
}

func TestStringsKeepTheirText(t *testing.T) {
	actual := mustReadText(t, "@attribute a real{2}\n@attribute s string\n@attribute c {p}% comment\n@data 1\t'x, y'\tp\n"+
		`Infinity,'50% {2}',p`+"\n"+`NaN '\'\351\t\%' p`+"\n4,'?',p\n5,?,p")
	testkit.AssertColumns(t, actual, "a numeric: 1|||4|5", "s categorical: x, y|50% {2}|'é\t%|?|", "c categorical: p|p|p|p|p")
}

// Weka refuses these files, but each has only one meaning.
func TestUnquotedSpacesAndPercentSignsStayInValues(t *testing.T) {
	const header = "@attribute city {New York, Room 2}\n@attribute a real\n@attribute dose {5%,50%}\n@data\n"
	for _, rows := range []string{"Room 2,,50%\nNew York,1,5% % comment", "{0 Room 2,1 ?,2 50%}\n{0 New York,1 1}"} {
		testkit.AssertColumns(t, mustReadText(t, header+rows), "city categorical: Room 2|New York", "a numeric: |1", "dose categorical: 50%|5%")
	}
	testkit.AssertColumns(t, mustReadText(t, "@attribute s string\n@attribute c {p}\n@data\n50% off,p"), "s categorical: 50% off", "c categorical: p")
}

func TestRepeatedCommaBesideSpacesIsNoMissingValue(t *testing.T) {
	actual := mustReadText(t, "@attribute a real\n@attribute s string\n@attribute c {p}\n@attribute u string\n@data\n1,,'x' p 'y'")
	testkit.AssertColumns(t, actual, "a numeric: 1", "s categorical: x", "c categorical: p", "u categorical: y")
}

func TestLevelsMayBeSeparatedBySpacesAndCommas(t *testing.T) {
	for _, list := range []string{"{z y x}", "{z y, x}", "{z\t'y' ,x}"} {
		actual := mustReadText(t, "@attribute c "+list+"\n@data\nx\ny\n?")
		testkit.AssertColumns(t, actual, "c categorical: x|y|")
		testkit.AssertNotice(t, actual, "does not declare", false)
		if levels := actual.Columns[0].Levels; !slices.Equal(levels, []string{"z", "y", "x"}) {
			t.Errorf("%s: actual levels %q, expected z, y and x", list, levels)
		}
	}
}

func TestNotices(t *testing.T) {
	testkit.AssertNotice(t, mustReadText(t, numberAndClass+"1,p,{2}\n2,q\n3,q,{0}"), "weights other than 1 to 2 rows", true)
	testkit.AssertNotice(t, mustReadText(t, numberAndClass+"1,p,{1}"), "weights", false)
	testkit.AssertNotice(t, mustReadText(t, numberAndClass+"1,r"), "“r” in “c”, line 5", true)
}

func TestDatesFollowJavaPatterns(t *testing.T) {
	for _, testCase := range [][3]string{
		{defaultDatePattern, "2024-1-31T9:05:00", "2024-01-31T09:05:00Z"},
		{"dd/MM/yyyy", "3/4/2024", "2024-04-03T00:00:00Z"},
		{"M/d/yy", "03/04/55", "1955-03-04T00:00:00Z"},
		{"M/d/yy", "3/4/2024", "2024-03-04T00:00:00Z"},
		{"yyyyMMddHHmm", "202402291530", "2024-02-29T15:30:00Z"},
		{"yyyy-DDD", "2024-366", "2024-12-31T00:00:00Z"},
		{"EEE MMM dd HH:mm:ss zzz yyyy", "Wed JAN 31 10:00:00 EST 2024", "2024-01-31T15:00:00Z"},
		{"d MMMM ''yy 'at 1' h:mm a", "1 March '24 at 1 12:30 am", "2024-03-01T00:30:00Z"},
		{"K:mm a", "1:30 PM", "1970-01-01T13:30:00Z"},
		{"yyyy-MM-dd HH:mm:ss.SSSXXX", "2024-01-31 10:00:00.250+05:30", "2024-01-31T04:30:00.25Z"},
		{"HH:mm z", "10:00 GMT-0100", "1970-01-01T11:00:00Z"},
		{"dd/MM/yyyy", "30/2/2024", ""},
		{"dd/MM/yyyy", "1/13/2024", ""},
		{"yyyy-DDD", "2023-366", ""},
		{"HH:mm z", "10:00 XYZ", ""},
	} {
		actual := ""
		if seconds, ok := parseDate(compileDatePattern(testCase[0]), testCase[1]); ok {
			actual = time.UnixMilli(int64(seconds * 1000)).UTC().Format(time.RFC3339Nano)
		}
		if actual != testCase[2] {
			t.Errorf("%q as %q: actual %q, expected %q", testCase[1], testCase[0], actual, testCase[2])
		}
	}
	testkit.AssertColumns(t, mustReadText(t, "@attribute d date\n@attribute e date \"dd/MM/yyyy\"\n@data\n2024-02-01T10:00:00,3/4/2024"),
		"d time: 2024-02-01 10:00:00", "e time: 2024-04-03")
}

func TestInvalidRowsAreRefused(t *testing.T) {
	for rows, expected := range map[string]string{
		"1,p,q":       "3 values for 2 attributes",
		"'1,234',p":   "“1,234” is not a valid value",
		"{0 1} {1 q}": "“{1 q}” follows the row",
		"{1 q, 0 1}":  "“0” is not the next index",
	} {
		if _, err := readText(numberAndClass + rows); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: actual error %v, expected %q", rows, err, expected)
		}
	}
}
