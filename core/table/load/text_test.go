package load_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/load"
)

const expectedABC = "a# 1|4 / b# 2.5|5 / c: x|y"

var textCases = []struct{ name, file, settings, expected, notice string }{
	{"decimal commas", "a;b\n0,125;2,5\n1,750;3", "", "a# 0.125|1.75 / b# 2.5|3", ""},
	{"thousands", "site name,total cost\nEast wing,\" 1,200,300 \"\nWest wing,\" 45,000 \"", "", "site name: East wing|West wing / total cost# 1200300|45000", ""},
	{"byte-order mark", "\ufeff\"id\",x\n1,2", "", "id# 1 / x# 2", ""},
	{"repeated names", "q,q,q_2,\n1,2,3,4", "", "q# 1 / q_3# 2 / q_2# 3 / column 4# 4", "“q_3”"},
	{"NA as a region", "region,dose\nNA,1.5\nEU,n/a\nAS,?\nNA,2", "", "region: NA|EU|AS|NA / dose# 1.5|||2", "“NA” in “region”"},
	{"NA as a missing value by choice", "region,dose\nNA,1.5\nEU,n/a\nAS,?\nNA,2", "missing=NA", "region: |EU|AS| / dose# 1.5|||2", ""},
	{"NA as R writes it", "sex,x\nmale,1\nNA,2\nNone,3", "", "sex: male||None / x# 1|2|3", "“NA” among"},
	{"title", "Run 4 export\na,b,c\n1,2,3", "", "a# 1 / b# 2 / c# 3", "“Run 4 export”"},
	{"hostile text", "<img src=x onerror=alert(1)>,b\n=1+1,2", "", "<img src=x onerror=alert(1)>: =1+1 / b# 2", ""},

	{"line ends", "a,b,c\r1,2.5,x\r\n4,5,y\n\n  \n,,\n", "", expectedABC, ""},
	{"tabs", "a\tb\tc\n1\t2.5\tx\n4\t5\ty\n", "", expectedABC, ""},
	{"bars", "a|b|c\n1|2.5|x\n4|5|y\n", "", expectedABC, ""},
	{"markdown", "| a | b | c |\n|---|---|---|\n| 1 | 2.5 | x |\n| 4 | 5 | y |\n", "", expectedABC, ""},
	{"spaces", "  a    b  c\n  1  2.5  x \n  4    5\ty\n", "", expectedABC, ""},
	{"spaces and decimal commas", "a b\n1,5 2,5\n3,5 4,5\n", "", "a# 1.5|3.5 / b# 2.5|4.5", ""},
	{"mixed separators", "a,b,c\n1,2.5,x\n4;5;y\n1,2.5,x\n", "", "a# 1|4|1 / b# 2.5|5|2.5 / c: x|y|x", "Another separator"},
	{"header with another separator", "a,b,c\n1\t2.5\tx\n4\t5\ty\n", "", expectedABC, ""},
	{"padding", "a, b , \"c\"\n 1, \"2.5\" , x\n4,\u00a05,y\x00\n\x1a", "", expectedABC, ""},
	{"single quotes", "'a','b','c'\n1,2.5,'x'\n4,5,'y'\n", "", expectedABC, ""},
	{"trailing separators", "a,b,c,\n1,2.5,x,\n4,5,y\n", "", expectedABC, ""},
	{"trailing separators in the rows only", "a,b,c\n1,2.5,x,\n4,5,y,\n", "", expectedABC, ""},
	{"sep line", "sep=;\na;b;c\n1;2,5;x\n4;5;y\n", "", expectedABC, ""},
	{"comments", "# made by hand, today\na,b,c\n1,2.5,x\n#2,3,z\n% gone\n4,5,y\n", "", expectedABC, "comment"},
	{"commented header", "# a b c\n1 2.5 x\n4 5 y\n", "", expectedABC, ""},
	{"a hash that is data", "colour,n\n#fff,1\n#000,2\n", "", "colour: #fff|#000 / n# 1|2", ""},
	{"export details", "Operator,Ann\nRows,2\n\nx,y\n1,2\n3,4\n5,6\n", "", "x# 1|3|5 / y# 2|4|6", "Operator"},
	{"padded title", "Results,,\n,,\na,b,c\n1,2.5,x\n4,5,y\n,,\nSource: our lab,,\n", "", expectedABC, "Source: our lab"},
	{"notes", "a,b,c\n1,2.5,x\nsecond batch\n4,5,y\n* rounded\n", "", expectedABC, "notes: 2"},
	{"totals", "c,a\nx,1\ny,4\nTotal,5\n", "", "c: x|y / a# 1|4", "totals"},
	{"sums with no heading", "c,a,b\nx,1,2.5\ny,4,1\nx,2,3\ny,3,1\n,10,7.5\n", "", "c: x|y|x|y / a# 1|4|2|3 / b# 2.5|1|3|1", "holds the sums"},
	{"a sum by chance", "a,b\n1,2.5\n4,1\n2,3\n3,1\n10,7\n", "", "a# 1|4|2|3|10 / b# 2.5|1|3|1|7", ""},
	{"a category like a total", "c,a\naverage,1\ngood,4\naverage,5\n", "", "c: average|good|average / a# 1|4|5", ""},
	{"a last row of missing values", "c,a,b\nx,1,2\ny,4,5\nz,,\n", "", "c: x|y|z / a# 1|4| / b# 2|5|", ""},
	{"repeated header", "a,b,c\n1,2.5,x\na,b,c\n4,5,y\n", "", expectedABC, "repeats of the header"},
	{"units row", "a,b,c\nkg,(m),\n1,2.5,x\n4,5,y\n", "", expectedABC, "2 rows"},
	{"dashes for units", "a,b,c\n-,-,\n1,2.5,x\n4,5,y\n", "", expectedABC, "2 rows"},
	{"group titles", "Size,,Kind\na,b,c\n1,2.5,x\n4,5,y\n", "", expectedABC, "2 rows"},
	{"joined header", "id,A,,B,\n,mean,sd,mean,sd\ns,1,2,3,4\n", "", "id: s / A mean# 1 / A sd# 2 / B mean# 3 / B sd# 4", "joined"},
	{"no header", "1,2.5,x\n4,5,y\n", "", "column 1# 1|4 / column 2# 2.5|5 / column 3: x|y", "named by number"},
	{"no header, missing values first", "1,,,\n4,5,6,7\n8,9,1,2\n", "", "column 1# 1|4|8 / column 2# |5|9 / column 3# |6|1 / column 4# |7|2", ""},
	{"no header, rising rows", "1,2,3\n4,5,6\n7,8,9\n", "", "column 1# 1|4|7 / column 2# 2|5|8 / column 3# 3|6|9", ""},
	{"row names", "\"x\" \"y\"\n\"r1\" 1 2\n\"r2\" 3 4\n", "", "column 1: r1|r2 / x# 1|3 / y# 2|4", "one name short"},
	{"a name too many", "a,b,c,d\n1,2.5,x\n4,5,y\n", "", expectedABC, "“d”"},
	{"years as names", "place,1990,1991\nx,5.5,3\ny,2,1\n", "", "place: x|y / 1990# 5.5|2 / 1991# 3|1", ""},
	{"pandas' numbers as names", ",0,1\n0,5.5,3\n1,2,1\n", "", "column 1# 0|1 / 0# 5.5|2 / 1# 3|1", ""},
	{"wavelengths as names", "id,400.5,401\n1,5.5,3\n2,2,1\n", "", "id# 1|2 / 400.5# 5.5|2 / 401# 3|1", ""},
	{"wavelengths beside a name", "wine,400,402,404\na,0.5,0.3,0.9\nb,0.2,0.8,0.1\n", "", "wine: a|b / 400# 0.5|0.2 / 402# 0.3|0.8 / 404# 0.9|0.1", ""},
	{"words only", "Survey,,\nBy,Ann,\nhue,shape,kind\nred,round,a\nred,flat,b\n", "", "hue: red|red / shape: round|flat / kind: a|b", "Survey"},
	{"Orange's three rows", "x\ty\tc\nc\tc\td\n\t\tclass\n1\t2\ta\n3\t4\tb\n", "", "x# 1|3 / y# 2|4 / c: a|b", "3 rows"},
	{"statistics", "who,y\nMax,2\nAl,4\nMean,3\nSD,1\n", "", "who: Max|Al / y# 2|4", "totals: 2"},
	{"a note in the margin", "a,b,c,\n1,2.5,x,\n4,5,y,\n,,,checked\n", "", expectedABC, "“checked”"},
	{"an ambiguous point", "a;b\n1.234;5\n", "", "a# 1.234 / b# 5", "could group thousands"},
	{"one column", "x\n1.5\n2\n", "", "x# 1.5|2", ""},
	{"one column of decimal commas", "x\n1,5\n2,25\n3\n", "", "x# 1.5|2.25|3", ""},
	{"one column of names", "who\nAnn Lee\nBo Li\n", "", "who: Ann Lee|Bo Li", ""},
	{"stray quotes among tabs", "ham\t\"hi there\nspam\twin\"\nham\t\"so\" it is\n", "", "column 1: ham|spam|ham / column 2: \"hi there|win\"|\"so\" it is", ""},
	{"stray quotes among commas", "a,b\n\"5 in,1\n6\" wide,2\n\"say \"hi\" now, ok\",3\n", "", "a: \"5 in|6\" wide|say \"hi\" now, ok / b# 1|2|3", ""},

	{"spelled numbers", "a\n−3\n(4.5)\n6-\n+7\n１２\n1 234.5\n1'000\n\"1,23,456\"\n.5\n1E3\n", "", "a# -3|-4.5|-6|7|12|1234.5|1000|123456|0.5|1000", ""},
	{"thousands points", "a;b\n1.234;2,5\n12.000,5;3\n", "", "a# 1234|12000.5 / b# 2.5|3", ""},
	{"a mark for each column", "a;b\n1.5;2,5\n1.250;3,125\n", "", "a# 1.5|1.25 / b# 2.5|3.125", ""},
	{"an ambiguous comma", "a,b\n\"1,750\",2\n", "", "a# 1750 / b# 2", "could be a decimal mark"},
	{"that comma by choice", "a,b\n\"1,750\",2\n", "decimal=comma", "a# 1.75 / b# 2", ""},
	{"units", "a,b,c\n$5,2 kg,10%\n-$6.5,3kg,2.5%\n", "", "a# 5|-6.5 / b# 2|3 / c# 10|2.5", "unit"},
	{"two units", "a,b\n2 kg,1\n3 g,2\n4 g,3\n5 kg,4\n", "", "a: 2 kg|3 g|4 g|5 kg / b# 1|2|3|4", "mixed"},
	{"a data-entry error", "a,c\nabout 1.5,x\n2.5,x\n3,y\n4,y\n", "", "a# |2.5|3|4 / c: x|x|y|y", "“about 1.5” in row 1"},
	{"infinity", "a,b\ninf,1\n2,#DIV/0!\n3,4\n", "", "a# |2|3 / b# 1||4", "“inf”"},
	{"codes", "zip,key\n08123,12345678901234567\n90210,12345678901234568\n", "", "zip: 08123|90210 / key: 12345678901234567|12345678901234568", "codes"},
	{"a listed missing-value code", "a,b\n-999,x\n2,-999\n", "missing=-999", "a# |2 / b: x|", ""},
	{"kinds by choice", "a,b\n1.10,007\n1.1,x\n", "kind=a=categorical;kind=b=numeric", "a: 1.10|1.1 / b# 7|", ""},
	{"dates", "a,b,c,d\n2024-01-31T10:00:00+01:00,1/31/24,\"Jan 5, 2024\",4:05 pm\n2024/02/01,2/1/24,06.01.2024,10:49:41\n", "",
		"a@ 2024-01-31 09:00:00|2024-02-01 / b@ 2024-01-31|2024-02-01 / c@ 2024-01-05|2024-01-06 / d@ 16:05:00|10:49:41", ""},
	{"ambiguous dates", "a,b\n01/02/2024,1\n", "", "a@ 2024-02-01 / b# 1", "day or the month first"},
	{"those dates by choice", "a,b\n01/02/2024,1\n", "dates=month-first", "a@ 2024-01-02 / b# 1", ""},
	{"accents", "a,b\ne\u0301,1\né,2\n", "", "a: é|é / b# 1|2", ""},
	{"paths", "p,x\n[\"A >> b\"],1\n[\"A >> c\"],2\nB >> d,3\nB >> e,4\n", "", "p: A|A|B|B / x# 1|2|3|4", "first level"},

	{"UTF-16", "\xff\xfe\xe9\x00\t\x00b\x00\n\x001\x00\t\x002\x00", "", "é# 1 / b# 2", ""},
	{"Windows-1252", "\xe9,b\n\x80,2", "encoding=windows-1252", "é: € / b# 2", ""},
	{"skip and header", "x,y\n7,8\n1,2\n3,4\n", "skip=1;header=1", "7# 1|3 / 8# 2|4", ""},
	{"padded rows", "a,b,c\n1,2\n4,5,y\n6,7,z\n", "uneven=pad", "a# 1|4|6 / b# 2|5|7 / c: |y|z", "1 short row"},
	{"skipped rows", "a,b,c\n1,2.5,x\n1,2,3,4\n4,5,y\n", "uneven=skip", expectedABC, "line 3"},
	{"genes as rows", "gene,s1,s2\nclass,ill,well\nTP53,1.5,2\nMYC,3,4\nKRAS,5,NA\n", "transpose=true", "sample: s1|s2 / class: ill|well / TP53# 1.5|2 / MYC# 3|4 / KRAS# 5|", ""},
	{"numbered genes as rows", "s1\ts2\n7157\t1.5\t2\n4609\t3\t4\n", "transpose=true", "sample: s1|s2 / 7157# 1.5|2 / 4609# 3|4", ""},
	{"a bare matrix, swapped", "1.5,2,0\n3,4,1\n", "transpose=true", "column 1# 1.5|2|0 / column 2# 3|4|1", ""},

	{"ARFF", "% c\r@RELATION r\r@attribute 'a' real\r@attribute b integer [1, 9]\r@attribute c{y,x}\r@data\r1,2.5,x % c\r4,5,'y',{2}\r", "", expectedABC, "weights"},
	{"KEEL", "@relation r\n@attribute c {x, y}\n@attribute a real[0,1]\n@inputs a\n@outputs c\n@data\nx, <null>\ny 1\n", "", "c: x|y / a# |1", ""},
}

func TestDelimitedTextCases(t *testing.T) {
	for _, c := range textCases {
		t.Run(c.name, func(t *testing.T) {
			for _, file := range []load.File{makeTextFile(c.file), load.NewMemoryFile("test.gz", compressGzip([]byte(c.file)))} {
				actual, _ := readTable(t, c.settings, file)
				if formatTable(actual) != c.expected {
					t.Fatalf("actual  %s\nexpected %s\n%q", formatTable(actual), c.expected, actual.Notices)
				}
				assertNotice(t, actual, c.notice)
			}
		})
	}
}

// The decisions in a report, given back as settings, must not change the table.
func TestReportedSettingsReproduceTheTable(t *testing.T) {
	for _, c := range textCases {
		first, report := readTable(t, c.settings, makeTextFile(c.file))
		for _, name := range []string{"encoding", "quotes", "skip", "header", "uneven", "missing", "paths"} {
			if d := findDecision(report, name); d.Value != "" && !strings.Contains(c.name, "NA as R") {
				if again, _, err := tryReadTable(t, c.settings+";"+name+"="+d.Value, makeTextFile(c.file)); err != nil || formatTable(again) != formatTable(first) {
					t.Errorf("%s: %s=%s changes the table (%v)", c.name, name, d.Value, err)
				}
			}
		}
	}
}

func TestEveryLineIsAccountedFor(t *testing.T) {
	_, report := readTable(t, "", makeTextFile("Title\n\na,b,c\n1,2,3\n\n# note\n4,5,6\nTotal,7,9\n"))
	expected := "[{lines above the table 2} {header rows 1} {empty rows 1} {comment lines 1} {rows of totals 1} {data rows 2}]"
	if actual := fmt.Sprint(report.RowCounts); actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}

// A cell far beyond the sample must be read as if it were within it.
func TestValuesBeyondTheSample(t *testing.T) {
	const rowCount = 40_000
	makeFile := func(header, usual, last string) load.File {
		return makeTextFile(header + "\n" + strings.Repeat(usual+"\r\n", rowCount) + last)
	}
	for _, c := range []struct {
		file       load.File
		head, tail string
	}{
		{makeFile("a,b", "1.0,2.25", strings.Repeat("many,2\n", rowCount/2)), "1.0", "many"},
		{makeFile("a;b", "1.250;200", "1.234,5;2"), "1250", "1234.5"},
		{makeFile("a\tb", "\"x\"\t200", "\"y\" z\t2"), "\"x\"", "\"y\" z"},
		{makeFile("a,b", "\"x\r\ny\",200", "\""+strings.Repeat("z\n", 300_000)+"z\",2"), "x\r\ny", strings.Repeat("z\n", 300_000) + "z"},
	} {
		actual, _ := readTable(t, "", c.file)
		if a := actual.Columns[0]; actual.RowCount <= rowCount || a.FormatCell(0) != c.head || a.FormatCell(actual.RowCount-1) != c.tail {
			t.Errorf("%d rows, from %q to %.20q; expected %q to %.20q", actual.RowCount, a.FormatCell(0), a.FormatCell(actual.RowCount-1), c.head, c.tail)
		}
	}
}

func TestAnExportReadsBack(t *testing.T) {
	var file bytes.Buffer
	export := result.Table{Columns: []result.Column{
		{Name: "=name", Format: result.AsText, Text: []string{"=1+1", "-x", "'tis"}},
		{Name: "x", Numbers: []float64{0.1 + 1e-16, -1e-300, 1e21}},
	}}
	if err := export.WriteCSV(&file); err != nil {
		t.Fatal(err)
	}
	actual, _ := readTable(t, "", makeTextFile(file.String()))
	if expected := "=name: =1+1|-x|'tis / x# " + table.FormatNumber(0.1+1e-16) + "|-1e-300|1e+21"; formatTable(actual) != expected {
		t.Errorf("actual %s, expected %s", formatTable(actual), expected)
	}
}
