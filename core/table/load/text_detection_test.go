package load_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pare/core/table"
	"pare/core/table/load"
)

// generateRows returns rowCount lines of template, each ending in a newline. In the
// template, {i} is the row's index, {x} a fraction from 1 to 9 ({x,} with a decimal
// comma), {n} a digit, {age} an integer from 20 to 69, and {k} the class p or q.
func generateRows(rowCount int, template string) string {
	random := rand.New(rand.NewPCG(3, 4))
	var rows strings.Builder
	for i := range rowCount {
		for k, part := range strings.Split(template, "{") {
			name, rest, _ := strings.Cut(part, "}")
			if k == 0 {
				rows.WriteString(part)
				continue
			}
			whole, fraction := 1+random.IntN(8), 1+random.IntN(99)
			rows.WriteString(map[string]string{
				"i": fmt.Sprint(i), "x": fmt.Sprintf("%d.%02d", whole, fraction), "x,": fmt.Sprintf("%d,%02d", whole, fraction),
				"n": fmt.Sprint(fraction % 10), "age": fmt.Sprint(20 + fraction%50), "k": "pq"[i%2:][:1],
			}[name] + rest)
		}
		rows.WriteByte('\n')
	}
	return rows.String()
}

// formatShape returns the row count and each column's name and kind, such as "12: x# k:".
func formatShape(t *table.Table) string {
	shape := fmt.Sprint(t.RowCount, ":")
	for _, c := range t.Columns {
		shape += " " + c.Name + kindSymbols[c.Kind]
	}
	return shape
}

// applyUndo reads file again with the first fix, among the notices of first, that changes setting.
func applyUndo(t *testing.T, file string, first *table.Table, setting string) *table.Table {
	t.Helper()
	for _, notice := range first.Notices {
		for _, fix := range first.NoticeFixes[notice] {
			if fix.Setting == setting {
				undone, _ := readTable(t, setting+"="+fix.Value, makeTextFile(file))
				return undone
			}
		}
	}
	t.Fatalf("no notice has a fix for %q: %q", setting, first.FormatNotices())
	return nil
}

func TestHeaderDetection(t *testing.T) {
	const geoMetadata = "!Series_title\t\"A study, made up\"\n\n!Sample_title\t\"a\"\t\"b\"\n!Sample_channel_count\t\"1\"\t\"1\"\n"
	const geoTable = "!series_matrix_table_begin\n\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\n\"1_at\"\t8.1\t7.5\n\"2_at\"\t6.2\t9\n!series_matrix_table_end\n"
	for _, c := range []struct{ name, file, expected string }{
		{"wavenumbers above wavelengths", "S/cm;9800.5;9598.4;9404.9\nS/nm;1.02E+03;1.04E+03;1.06E+03\n" + generateRows(24, "s{i};{x};{x};{x}"), "24: S/cm: 9800.5# 9598.4# 9404.9#"},
		{"numbers between flags", "Probe,1,flag,9,flag,5,flag\n" + generateRows(30, "P{i}_at,{n},{k},{n},{k},{n},{k}"), "30: Probe: 1# flag: 9# flag_2: 5# flag_3:"},
		{"days below a title", "Poids\nÉchantillon;0;7;14;28;Groupe\n" + generateRows(20, "R{i};{x,};{x,};{x,};{x,};{k}"), "20: Échantillon: 0# 7# 14# 28# Groupe:"},
		{"unordered masses", "301.2,188.04,512.9\n" + generateRows(8, "{x},{x},{x}"), "8: 301.2# 188.04# 512.9#"},
		{"numbers in range between names", "Probe,3.5,1.25,Sorte\n" + generateRows(40, "W{i},{x},{x},{k}"), "40: Probe: 3.5# 1.25# Sorte:"},
		{"unordered years", "Land,2021,2015,2019\n" + generateRows(6, "{k},{age},{age},{age}"), "6: Land: 2021# 2015# 2019#"},
		{"dates as names", "Place,1/22/20,1/23/20\n" + generateRows(6, "{k},{n},{n}"), "6: Place: 1/22/20# 1/23/20#"},
		{"intervals as names", "region,<18,>65\n" + generateRows(6, "r{i},{x},{x}"), "6: region: <18# >65#"},
		{"limits in the first row", "sample,lead,cadmium,zinc,class\nw,<0.5,<0.1,12.5,p\n" + generateRows(49, "w{i},{x},{x},{x},{k}"), "50: sample: lead# cadmium# zinc# class:"},
		{"words in the first row", "id,a,b,c\nw,trace,clotted,1.5\n" + generateRows(20, "w{i},{x},{x},{x}"), "21: id: a# b# c#"},
		{"a title with a date", "Messung vom;12.03.2024;\nLänge;Höhe;Art\n" + generateRows(6, "{x,};{x,};{k}"), "6: Länge# Höhe# Art:"},
		{"a wide title", "Datum:;12.03.2024;Serie:;7;;\na;b;c;d;e;Art\n" + generateRows(20, "{x,};{x,};{x,};{x,};{x,};{k}"), "20: a# b# c# d# e# Art:"},
		{"details of a logger", "Serial,20417\nInterval,10\ntime (s),temp (C)\n" + generateRows(9, "{i},{x}"), "9: time (s)# temp (C)#"},
		{"Qualtrics", "Status,Q1,Q2\nResponse Type,How often?,\"How far, in km?\"\n" + strings.Repeat(`"{""ImportId"":""x""}",`, 2) + "\"{}\"\n" + generateRows(5, "0,{n},{n}"), "5: Status# Q1# Q2#"},
		{"Qualtrics with no numbers", "Id,Q1\nResponse ID,Why?\n{ImportId:a},{ImportId:b}\n" + generateRows(5, "R_{i},{k}"), "5: Id: Q1:"},
		{"numbers above an index", ",35,61,22\n" + generateRows(9, "{i},{age},{age},{age}"), "9: column 1# 35# 61# 22#"},
		{"SurveyMonkey", "ID,Date,Travel?,\n,,Car,Bus\n" + generateRows(5, "{i},2024-01-05,Car,Bus"), "5: ID# Date@ Travel? Car: Travel? Bus:"},
		{"variable labels", "id,q1,q2\nRespondent id,How happy,How old\n" + generateRows(5, "{i},{n},{age}"), "5: id# q1# q2#"},
		{"compound units", "Pb,Cd,NO3\nmg/kg,µg/kg,mol/L\n" + generateRows(5, "{x},{x},{x}"), "5: Pb# Cd# NO3#"},
		{"pandas' two levels", ",height,height,mass\n,mean,sd,mean\nplot,,,\n" + generateRows(5, "p{i},{x},{x},{x}"), "5: plot: height mean# height sd# mass mean#"},
		{"pandas' three levels", ",L,L,R,R\n,x,x,x,x\n,lo,hi,lo,hi\n" + generateRows(5, "p{i},{x},{x},{x},{x}"), "5: column 1: L x lo# L x hi# R x lo# R x hi#"},
		{"GEO", geoMetadata + geoTable, "2: ID_REF: GSM1# GSM2#"},
		{"GEO with metadata beyond the sample", strings.ReplaceAll(strings.Repeat(geoMetadata, 4000)+geoTable+"^SAMPLE = 2\n3_at\t1\t1\n", "\n", "\r\n"), "2: ID_REF: GSM1# GSM2#"},

		// Counter-examples: the first row is data, or the usual row is the header.
		{"small integers above integers", "1,2,3,4,5\n" + generateRows(30, "{n},{n},{n},{n},{n}"), "31: column 1# column 2# column 3# column 4# column 5#"},
		{"small integers above fractions", "1,2,3\n" + generateRows(30, "{x},{x},{x}"), "31: column 1# column 2# column 3#"},
		{"small integers with a class", "0,1,2,3,p\n" + generateRows(30, "{x},{x},{x},{x},{k}"), "31: column 1# column 2# column 3# column 4# column 5:"},
		{"small integers below names", "a,b,c,d\n0,1,2,3\n" + generateRows(30, "{x},{x},{x},{x}"), "31: a# b# c# d#"},
		{"a missing first cell", ",2.5,3.5\n" + generateRows(9, "{x},{x},{x}"), "10: column 1# column 2# column 3#"},
		{"zeros", "0,0,0\n" + generateRows(30, "10{x},10{x},10{x}"), "31: column 1# column 2# column 3#"},
		{"a rare class", "s,2.5,3.5,rare\n" + generateRows(60, "s,{x},{x},{k}"), "61: column 1: column 2# column 3# column 4:"},
		{"an outlier below names", "a,b,c\n900.5,300.1,500.7\n" + generateRows(30, "{x},{x},{x}"), "31: a# b# c#"},
		{"letters that Orange also uses", "cap,stem,odour\nc,d,s\nc,m,i\nd,w,s\n", "3: cap: stem: odour:"},
		{"generic names above names", "V1,V2,V3\nage,mass,size\n" + generateRows(5, "{x},{x},{x}"), "5: age# mass# size#"},
		{"a sparse first row", "id,a,b,c\nfirst,,,\n" + generateRows(5, "r{i},{x},{x},{x}"), "6: id: a# b# c#"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if actual, _ := readTable(t, "", makeTextFile(c.file)); formatShape(actual) != c.expected {
				t.Errorf("actual %s, expected %s: %q", formatShape(actual), c.expected, actual.Notices)
			}
		})
	}
}

func TestOrangeHeaderSetsKindsAndRoles(t *testing.T) {
	file := "kind\ta\tbatch\tsite\nd\tc\tc\td\nclass\t\tmeta\t\n" + generateRows(30, "{k}\t{x}\t{x}\t{n}")
	actual, _ := readTable(t, "", makeTextFile(file))
	if formatShape(actual) != "30: kind: a# batch# site:" || actual.Columns[0].Role != table.Outcome || actual.Columns[2].Role != table.Ignored {
		t.Errorf("actual %s with the roles %s and %s", formatShape(actual), actual.Columns[0].Role, actual.Columns[2].Role)
	}
	if retyped, _ := readTable(t, "kind=site=numeric", makeTextFile(file)); retyped.Columns[3].Kind != table.Numeric {
		t.Error("the setting does not override the declared kind")
	}
}

func TestProseIsRefusedUnlessTextIsExpected(t *testing.T) {
	const messages = "see you at the station\nfree entry, win a prize now!\nok then call me later\n"
	for _, file := range []string{
		"Meeting notes\n\nThe samples go to the lab on Monday.\nThe reagents have to be ordered again.\n",
		"Hi Ann,\n\nthanks for the 3 files, they look fine.\nWe meet on Monday, and then we decide.\n\nBest,\nBo\n",
		"The samples, all of them, go on Monday.\nThe reagents, sadly, have to be ordered.\n",
		"We had 12 samples on Monday.\nThey had 14 samples on Friday.\nIt is not enough, I think.\n",
		"会議は月曜日です。\n試薬を注文してください。\n", messages,
	} {
		if _, _, err := tryReadTable(t, "", makeTextFile(file)); err == nil || !strings.Contains(err.Error(), "running text") {
			t.Errorf("%q: actual error %v", file, err)
		}
	}
	for _, c := range []struct{ file, settings, expected string }{
		{messages, "separator=none", "3: column 1$"},
		{"Message\n" + messages, "", "3: Message$"},
		{"ham\tsee you at the station\nspam\twin a prize right now\nham\tok then call me later\n", "", "3: column 1: column 2$"},
		{"name, job\nAnn Lee Smith, head of the lab\nBo Li, cook\n", "", "2: name: job:"},
		{"answer\n" + strings.Repeat("I do not agree at all\nI agree with all of it\n", 5), "", "10: answer:"},
	} {
		if actual, _ := readTable(t, c.settings, makeTextFile(c.file)); formatShape(actual) != c.expected {
			t.Errorf("%q: actual %s, expected %s", c.file, formatShape(actual), c.expected)
		}
	}
}

func TestSummaryRows(t *testing.T) {
	const north, south = "north,16,5\nnorth,29,9\nnorth,23,9\nnorth,12,5\n", "south,16,6\nsouth,25,7\nsouth,12,9\nsouth,21,6\n"
	for _, c := range []struct {
		name, rows             string
		dataCount, removeCount int
	}{
		{"subtotals", north + "north Total,80,28\n" + south + "south Total,74,28\nGrand Total,154,56\n", 8, 3},
		{"subtotals in an unlisted language", north + "Kopā,80,28\n" + south + "Kopā,74,28\nPavisam,154,56\n", 8, 3},
		{"means and deviations", north + "Mean,20,7\nSD,7.53,2.31\n" + south + "Mean,18.5,7\nSD,5.69,1.41\n", 8, 4},
		{"means by group", north + south + "Mean north,20,7\nMean south,18.5,7\n", 8, 2},
		{"means with their deviations", north + south + "Mean ± SD,19 ± 6,7 ± 2\n", 8, 1},
		{"unlabelled sums of rounded terms", "a,16.25,5.5\nb,29.11,9.37\na,23.4,9.02\nb,12.33,5.75\n,81.1,29.63\n", 4, 1},
		{"a total on top", "Total,154,56\n" + north + south, 8, 1},
		{"a total that is out of date", north + south + "Total,160,59\n", 8, 1},
		{"pandas' describe", north + "count,4,4\nmean,20,7\nstd,7.527727,2.309401\nmin,12,5\n25%,15,5\nmax,29,9\n", 4, 6},

		// Counter-examples.
		{"the class average", north + south + "average,19,7\naverage,14,8\naverage,22,5\naverage,19,7\n", 12, 0},
		{"the class average with a last row of missing values", north + south + "average,14,8\naverage,,\n", 10, 0},
		{"the class Total", north + south + "Total,18,7\nTotal,30,6\n", 10, 0},
		{"one row of the class Total", north + south + "Total,28,9\n", 9, 0},
		{"a class beside a real total", north + "average,14,8\naverage,22,5\nTotal,116,41\n", 6, 1},
		{"the class ALL with binary columns", strings.Repeat("ALL,1,0\nALL,0,1\nALL,1,1\n", 3) + strings.Repeat("AML,0,1\nAML,1,0\n", 10), 29, 0},
		{"Max below a subtotal", north + "Total,80,28\nMax,13,6\n" + south, 9, 1},
		{"N/A and N equal to the row count", "a,7,1\nb,9,5\nN/A,2,2\nc,4,3\nN,4,8\nd,1,1\n", 6, 0},
		{"sparse counts that add up", strings.Repeat("a,1,1\nb,0,0\n", 4) + "c,4,4\n", 9, 0},
		{"mostly zeros with a last row near the sums", "a,0.07,0.08\nb,0.04,0.03\na,0.06,0.07\nb,0.03,0.05\n" + strings.Repeat("a,0,0\n", 30) + "c,0.25,0.28\n", 35, 0},
		{"an ordinary level whose values are sums", north + "south,80,28\n" + south, 9, 0},
		{"tiny values after a large one", strings.Repeat("a,1e-9,2e-9\n", 4) + "b,0.5,0.25\nc,0.5,0.25\n", 6, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := "class,a,b\n" + c.rows
			actual, _ := readTable(t, "", makeTextFile(file))
			if actual.RowCount != c.dataCount || slices.Contains(actual.Columns[0].LevelCounts(), 0) {
				t.Fatalf("actual %s, expected %d rows and no unused level", formatTable(actual), c.dataCount)
			}
			if c.removeCount > 0 && applyUndo(t, file, actual, "totals").RowCount != c.dataCount+c.removeCount {
				t.Errorf("the undo does not restore %d rows", c.removeCount)
			}
		})
	}
}

// Inserting subtotals changes nothing, and classes named like statistics lose no row.
func TestSubtotalsLeaveTheDataUnchanged(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(rt *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 1))
		scale := rapid.SampledFrom([]float64{1, 100}).Draw(rt, "scale")
		formatRow := func(label string, a, b float64) string {
			return strings.ReplaceAll(fmt.Sprintf("%s;%v;%v\n", label, a/scale, b/scale), ".", ",")
		}
		plain, withTotals := "class;a;b\n", "class;a;b\n"
		for _, class := range []string{"good", "average", "Total", "max"} {
			var sumA, sumB float64
			for range 4 + random.IntN(20) {
				a, b := float64(100+random.IntN(900)), float64(100+random.IntN(900))
				plain, withTotals, sumA, sumB = plain+formatRow(class, a, b), withTotals+formatRow(class, a, b), sumA+a, sumB+b
			}
			withTotals += formatRow("Summe "+class, sumA, sumB)
		}
		expected, _ := readTable(t, "totals=keep", makeTextFile(plain))
		for _, file := range []string{plain, withTotals} {
			if actual, _ := readTable(t, "", makeTextFile(file)); formatTable(actual) != formatTable(expected) {
				rt.Fatalf("actual %d rows, expected %d: %q\n%s", actual.RowCount, expected.RowCount, actual.Notices, file)
			}
		}
	})
}

func TestCellRules(t *testing.T) {
	// cells and expected are one column, and undo is the setting of the fix that must change it.
	for _, c := range []struct{ name, column, cells, expected, undo string }{
		{"limits", "v", "<0.05|3.5|< 0.05|>250|≤0.05|7", "# 0.05|3.5|0.05|250|0.05|7", "censored"},
		{"limits with decimal commas", "v", "<0,05|3,5|<0,05|<0,05", "# 0.05|3.5|0.05|0.05", "censored"},
		{"an exponent after three decimals", "v", "1,001e+00|2,345e-01|1,001e+00", "# 1.001|0.2345|1.001", ""},
		{"an unstated limit", "v", "<LOD|3.5|BDL|2", "# 0|3.5|0|2", "censored"},
		{"an unstated limit among logarithms", "v", "<LOD|-3.5|<LOD|2", "# |-3.5||2", "kind"},
		{"intervals", "v", "<50|>50|<50|>50", ": <50|>50|<50|>50", ""},
		{"a scale with a bound", "v", "0|1|>1|0|1|>1|0|1|0", ": 0|1|>1|0|1|>1|0|1|0", "kind"},
		{"Stata's missing values", "v", ".a|55.5|.b|.a|32|.", "# |55.5|||32|", "kind"},
		{"dots among words", "v", "yes|.|no|.a|yes", ": yes||no||yes", "missing"},
		{"errors among words", "v", "yes|#NULL!|no|#¡VALOR!|#SPILL!|Err:502", ": yes||no|||", "missing"},
		{"errors among numbers", "v", "#SPILL!|1|#CALC!|#WERT!|2|#BLOCKED!|#GETTING_DATA", "# |1|||2||", "kind"},
		{"file extensions", "v", ".c|.go|.h|.c", ": .c|.go|.h|.c", "missing"},
		{"hashtags", "v", "#go!|#fff|#1|#go!", ": #go!|#fff|#1|#go!", ""},
		{"durations", "v", "25:00:00|0:01:02.25|1234:05:06.000001|-0:30:00", "# 90000|62.25|4442706.000001|-1800", "kind"},
		{"pandas' durations", "v", "2 days 03:00:00|0 days 00:00:01.500000|1 day, 0:00:01|-1 days +23:00:00", "# 183600|1.5|86401|-3600", "kind"},
		{"minutes and seconds", "v", "58.21|1:02.25|1:03", "# 58.21|62.25|63", "kind"},
		{"a short duration by name", "Duration", "00:01:02.25|00:10:00", "# 62.25|600", "kind"},
		{"times of day", "v", "00:01:02.250001|23:59", "@ 00:01:02.250001|23:59:00", ""},
		{"999 as an age", "age", "999|59|35|50|999|24", "# |59|35|50||24", "codes"},
		{"negative codes among incomes", "v", "-99|59000|350|-98|0|24000", "# |59000|350||0|24000", "codes"},
		{"a real 99 beside 999", "v", "999|59|35|99|999|24|99|71", "# |59|35|99||24|99|71", "codes"},
		{"a code among words", "v", "yes|-99|no|-99|no", ": yes||no||no", "codes"},
		{"999 within the range", "v", "999|450|120|999|780|300", "# 999|450|120|999|780|300", ""},
		{"999 among prices that end in 9", "v", "999|199|249|999|299|199", "# 999|199|249|999|299|199", ""},
		{"a price of 999", "price", "999|59|35|50|999|24", "# 999|59|35|50|999|24", ""},
		{"one 999", "v", "999|59|35|50|24", "# 999|59|35|50|24", ""},
		{"an age of 99", "age", "99|18|35|70|99|24", "# 99|18|35|70|99|24", ""},
		{"a longitude of -99", "v", "-99|-98.5|-97.2|-99|-96|-95.5", "# -99|-98.5|-97.2|-99|-96|-95.5", ""},
		{"a rare spelling", "v", "sick|Sick|well|sick|sick|well|sick", ": sick|sick|well|sick|sick|well|sick", "spellings"},
		{"spaces", "v", "type 2|type2|type 2|type 2|type 2|other", ": type 2|type 2|type 2|type 2|type 2|other", "spellings"},
		{"two habits of spelling", "v", "Male|male|Male|male|Male|x", ": Male|Male|Male|Male|Male|x", "spellings"},
		{"rare genotypes", "v", "AA|AA|AA|AA|AA|AA|Aa|aa", ": AA|AA|AA|AA|AA|AA|Aa|aa", ""},
		{"frequent symbols", "v", "mM|mm|mM|mm|mM|mm", ": mM|mm|mM|mm|mM|mm", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := c.column + "\tz\n" + strings.ReplaceAll(c.cells, "|", "\t1\n") + "\t1\n"
			formatFirstColumn := func(t *table.Table) string {
				first, _, _ := strings.Cut(formatTable(t), " / ")
				return strings.TrimPrefix(first, c.column)
			}
			actual, _ := readTable(t, "", makeTextFile(file))
			if formatFirstColumn(actual) != c.expected {
				t.Fatalf("actual %s, expected %s: %q", formatFirstColumn(actual), c.expected, actual.Notices)
			}
			if c.undo != "" && formatFirstColumn(applyUndo(t, file, actual, c.undo)) == c.expected {
				t.Errorf("the fix for %q changes nothing", c.undo)
			}
		})
	}
}

func TestCodesAreRecordedAndUndoneByColumn(t *testing.T) {
	file := "age,mass,k\n999,999,p\n999,2.5,q\n" + generateRows(20, "{age},{x},{k}")
	actual, _ := readTable(t, "", makeTextFile(file))
	for _, c := range actual.Columns[:2] { // the single 999 in mass follows those in age
		if !math.IsNaN(c.Values[0]) || c.Format == nil || !slices.Equal(c.Format.MissingCodes, []float64{999}) {
			t.Errorf("%s starts with %v and has the format %+v", c.Name, c.Values[0], c.Format)
		}
	}
	fixes := slices.Concat(slices.Collect(maps.Values(actual.NoticeFixes))...)
	undone, _ := readTable(t, "codes="+fixes[len(fixes)-1].Value, makeTextFile(file))
	if !math.IsNaN(undone.Columns[0].Values[0]) || undone.Columns[1].Values[0] != 999 {
		t.Errorf("after %+v the first row is %q", fixes[len(fixes)-1], undone.FormatHead(1, 2))
	}
}

func TestNotesCanBeReadAsData(t *testing.T) {
	file := "a,b,c\n1,2.5,x\n# checked\n4,5,y\nSource: our lab\n"
	actual, _ := readTable(t, "", makeTextFile(file))
	if undone := applyUndo(t, file, actual, "notes"); actual.RowCount != 2 || undone.RowCount != 4 {
		t.Errorf("actual %d rows and then %d, expected 2 and 4", actual.RowCount, undone.RowCount)
	}
}

func TestLiteralInfersNothingAboutValues(t *testing.T) {
	file := "n;code;v;age\n1,250;01;<0.5;999\nNA;2;NA;999\n" + strings.Repeat("3;2;Sick;2\n4;2;sick;3\n", 2)
	literal := &table.Literal{Decimal: "comma", Verbatim: func(name string) bool { return name == "code" }}
	actual, _, err := load.ReadTable(t.Context(), []load.File{makeTextFile(file)}, table.Import{Literal: literal, Decimal: "comma"}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if expected := "n# 1.25||3|4|3|4 / code: 01|2|2|2|2|2 / v: <0.5|NA|Sick|sick|Sick|sick / age# 999|999|2|3|2|3"; formatTable(actual) != expected {
		t.Errorf("actual %s, expected %s", formatTable(actual), expected)
	}
}

// FuzzDetection starts from the layouts above, which are too long for the other fuzz target's seeds to reach.
func FuzzDetection(f *testing.F) {
	for k, file := range []string{
		"k\ta\tb\nd\tc\tc\nclass\t\tmeta\n" + generateRows(3, "{k}\t{x}\t{n}"),
		"!Series\t1\n!m_table_begin\nID\tA\tB\n" + generateRows(3, "{i}_at\t{x}\t{x}") + "!m_table_end\n",
		",h,h,m\n,mean,sd,mean\nplot,,,\n" + generateRows(3, "p{i},{x},{x},{x}"),
		"ID,Date,Q,\n,,Car,Bus\n1,2024-01-05,Car,\n2,2024-01-06,,Bus\n",
		"a,b\nA a,B b\nImportId,{}\n1,2\n3,4\n",
		"Datum:;12.03.2024;\ns;900;901\nt;700;701\n" + generateRows(6, "{k};{x,};<{n}"),
		"k,a,b\np,1,2\np,3,4\np,5,6\np,7,999\np Total,16,1011\nq,2,999\nP,1:02.5,.a\nMean q,2,3\nSD,1,1\nnote\n",
	} {
		f.Add(file, uint8(0))
		f.Add(file, uint8(k))
	}
	settingsTexts := []string{"", "notes=keep;censored=missing", "header=3", "header=2;uneven=pad", "transpose=true", "uneven=skip;skip=0", "kind=a=numeric"}
	f.Fuzz(func(t *testing.T, file string, settingsIndex uint8) {
		assertValidTable(t, settingsTexts[int(settingsIndex)%len(settingsTexts)], makeTextFile(file))
	})
}
