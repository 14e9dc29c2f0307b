package load_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/core/table"
	"pare/core/table/load"
)

func makeLabelFile(content string) load.File {
	return load.NewMemoryFile("labels.csv", []byte(content)).WithPart(load.Labels)
}

// formatOutcome returns "name: a|b", or "" if there is no outcome.
func formatOutcome(t *table.Table) string {
	c := t.FindByRole(table.Outcome)
	if c == nil {
		return ""
	}
	cells := make([]string, t.RowCount)
	for i := range cells {
		cells[i] = c.FormatCell(i)
	}
	return c.Name + ": " + strings.Join(cells, "|")
}

func requireFixes(t *testing.T, err error, messagePart string) []table.Fix {
	t.Helper()
	fixable, ok := errors.AsType[*table.FixError](err)
	if !ok || len(fixable.Fixes) == 0 || !strings.Contains(err.Error(), messagePart) {
		t.Fatalf("the error is %v, expected one with fixes that contains %q", err, messagePart)
	}
	return fixable.Fixes
}

func TestJoinKeyIsChosenFromEvidence(t *testing.T) {
	const named = "sample,x\ns1,1.5\ns2,2.5\ns3,0.5\ns4,7.5\n"
	for _, c := range []struct{ name, settings, data, labels, expectedJoin, expectedClasses string }{
		{"numbered samples beside a counter", "transpose=true", "gene,1,2,3,4\nTP53,9.1,9.4,2.2,2.5\nMYC,5.3,1.1,4.8,7.2\nKRAS,7.7,2.4,8.1,3.6\n",
			"no,sample,class\n1,3,b\n2,4,b\n3,1,a\n4,2,a\n", "sample", "a|a|b|b"},
		{"a pandas index in both files", "", ",sample,x\n0,s1,1.5\n1,s2,2.5\n2,s3,0.5\n3,s4,7.5\n",
			",sample,class\n0,s4,b\n1,s3,b\n2,s2,a\n3,s1,a\n", "sample", "a|a|b|b"},
		{"counters named id against differently named keys", "", "id;Probe;x\n1;s1;1,5\n2;s2;2,5\n3;s3;0,5\n4;s4;7,5\n",
			"id\tBezeichnung\tclass\n1\ts4\tb\n2\ts3\tb\n3\ts2\ta\n4\ts1\ta\n", "Probe=Bezeichnung", "a|a|b|b"},
		{"a key that matches fewer rows than the counter", "", "no,sample,x\n1,s1,1.5\n2,s2,2.5\n3,s3,0.5\n4,s4,7.5\n",
			"no,Sample,class\n1,s4,b\n2,s9,b\n3,s8,a\n4,s1,a\n", "sample=Sample", "a|||b"},
		{"equal names against a column of paired samples", "", named, "paired,sample,class\ns2,s1,a\ns1,s2,a\ns4,s3,b\ns3,s4,b\n", "sample", "a|a|b|b"},
		{"sequential ids are a key", "", "id,x\n1,1.5\n2,2.5\n3,0.5\n4,7.5\n", "id,class\n2,a\n3,b\n4,b\n", "id", "|a|b|b"},
		{"an index is the only key", "", ",x,y\n0,1.5,3\n1,2.5,9\n2,0.5,4\n3,7.5,6\n", ",class\n0,a\n1,a\n2,b\n3,b\n", "column 1", "a|a|b|b"},
		{"a shared measurement is no key", "", "code,age,x\nk1,50,1.5\nk2,50,2.5\nk3,61,0.5\nk4,72,7.5\n",
			"who,age,class\nk4,72,b\nk3,61,b\nk2,50,b\nk1,50,a\n", "code=who", "a|b|b|b"},
		{"case, zeros and punctuation", "", "id,x\n007,1.5\nAB-1,2.5\nab-2,0.5\nc,7.5\n", "id,class\n7,a\nab.1,a\nAB_2,b\nc,b\n", "id", "a|a|b|b"},
		{"headings that R has changed", "transpose=true", "gene,X1,X2,X3,X4\ng1,9.1,9.4,2.2,2.5\ng2,5.3,1.1,4.8,7.2\n", "sample,class\n3,b\n4,b\n1,a\n2,a\n", "sample", "a|a|b|b"},
		{"a run order is no key", "", "id,x\n1,1.5\n2,2.5\n3,0.5\n4,7.5\n", "id,order,class\n1,4,a\n2,1,a\n3,2,b\n4,3,b\n", "id", "a|a|b|b"},
		{"keys that differ only in case stay apart", "", "id,x\naa,1.5\nAA,2.5\nb,0.5\nc,7.5\n", "id,class\nAA,a\nb,b\nc,b\n", "id", "|a|b|b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual, report := readTable(t, c.settings, makeTextFile(c.data), makeLabelFile(c.labels))
			if join := findDecision(report, "join").Value; join != c.expectedJoin || formatOutcome(actual) != "class: "+c.expectedClasses {
				t.Errorf("joined by %q to give %q, expected %q and %q", join, formatOutcome(actual), c.expectedJoin, c.expectedClasses)
			}
			dataKey, labelKey, differ := strings.Cut(c.expectedJoin, "=")
			if !differ {
				labelKey = dataKey
			}
			assertNotice(t, actual, "its “"+labelKey+"” and the data's “"+dataKey+"”")
		})
	}
}

func TestAmbiguousJoinIsAQuestion(t *testing.T) {
	for _, c := range []struct {
		name, data, labels, message string
		// expectedClasses[k] is the result of fix k.
		expectedClasses []string
	}{
		{"two keys disagree", "sample,well,x\ns1,A1,1.5\ns2,A2,2.5\ns3,A3,0.5\ns4,A4,7.5\n", "sample,well,class\ns1,A4,a\ns2,A3,a\ns3,A2,b\ns4,A1,b\n",
			"two keys", []string{"a|a|b|b", "b|b|a|a"}},
		{"only counters match", "no,name,x\n1,s1,1.5\n2,s2,2.5\n3,s3,0.5\n4,s4,7.5\n", "no,title,class\n1,t4,b\n2,t3,b\n3,t2,a\n4,t1,a\n",
			"Only row numbers match", []string{"b|b|a|a", "b|b|a|a"}},
		{"an id that counts rows against matching names", "id,sample,x\n4,s1,1.5\n1,s2,2.5\n2,s3,0.5\n3,s4,7.5\n", "id,name,class\n1,s4,b\n2,s3,b\n3,s2,a\n4,s1,a\n",
			"two keys", []string{"a|b|b|a", "a|a|b|b"}},
		{"an id that counts rows against other integers", "sample,x\n1,1.5\n2,2.5\n3,0.5\n4,7.5\n", "ID,Probe,class\n1,3,b\n2,4,b\n3,1,a\n4,2,a\n",
			"two keys", []string{"b|b|a|a", "a|a|b|b"}},
		{"the data is not yet transposed", "gene,s1,s2,s3,s4\ng1,1.5,2,3,4\ng2,5,6.5,7,9\n", "sample,class\ns4,b\ns3,b\ns2,a\ns1,a\n",
			"names the data's columns", []string{"a|a|b|b"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, _, err := tryReadTable(t, "", makeTextFile(c.data), makeLabelFile(c.labels))
			var actual []string
			for _, fix := range requireFixes(t, err, c.message) {
				fixed, _ := readTable(t, fix.Setting+"="+fix.Value, makeTextFile(c.data), makeLabelFile(c.labels))
				actual = append(actual, strings.TrimPrefix(formatOutcome(fixed), "class: "))
			}
			if !slices.Equal(actual, c.expectedClasses) {
				t.Errorf("the fixes give %q, expected %q", actual, c.expectedClasses)
			}
		})
	}
}

func TestJoinDoesNotDependOnLabelOrder(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		rowCount := 6 + rng.IntN(200)
		keyFormat, counter := []string{"%d", "S%03d", "Échantillon %d"}[rng.IntN(3)], []string{"", "no", "Nr.", "id", "index"}[rng.IntN(5)]
		order := rng.Perm(rowCount)
		data := buildLines(counter+",sample,x", rowCount, func(i int) string { return fmt.Sprintf("%d,"+keyFormat+",%.3f", i+1, i+1, rng.Float64()) })
		labels := buildLines(counter+";sample;class", rowCount, func(i int) string { return fmt.Sprintf("%d;"+keyFormat+";c%d", i+1, order[i]+1, order[i]%3) })
		actual, _ := readTable(t, "", makeTextFile(data), makeLabelFile(labels))
		for i := range rowCount {
			if class := actual.FindByRole(table.Outcome).FormatCell(i); class != fmt.Sprint("c", i%3) {
				t.Fatalf("seed %d, row %d: the class is %q: %q", seed, i+1, class, actual.Notices)
			}
		}
	}
}

func TestRolesOfLabelColumns(t *testing.T) {
	data := makeTextFile(buildLines("sample,x,y", 12, func(i int) string { return fmt.Sprintf("s%d,%v,%v", i, makeNoise(i), makeNoise(i+7)) }))
	for header, expectedRoles := range map[string]string{
		"patient,batch,sex,condition":         "g--o",
		"Proband,Charge,Geschlecht,Befund":    "g--o",
		"donor_id,treatment,sex,library type": "go--",
		"class,batch,sex,condition":           "o---",
	} {
		labels := buildLines("sample,"+header, 12, func(i int) string { return fmt.Sprintf("s%d,p%d,b%d,%c,t%d", i, i/2, i/4, "FM"[i/6], i%2) })
		if actual, _ := readTable(t, "", data, makeLabelFile(labels)); describeRoles(actual) != "iff"+expectedRoles {
			t.Errorf("%s: the roles are %s, expected iff%s", header, describeRoles(actual), expectedRoles)
		}
	}
	fewPatients := buildLines("sample,patient,condition", 12, func(i int) string { return fmt.Sprintf("s%d,p%d,t%d", i, i/4, i%2) })
	if actual, _ := readTable(t, "", data, makeLabelFile(fewPatients)); describeRoles(actual) != "iff-o" {
		t.Errorf("with 3 patients the roles are %s, expected iff-o", describeRoles(actual))
	}
}

func TestLabelFileHasItsOwnSettings(t *testing.T) {
	const expected = "class: Contrôle|Traité|Traité"
	data := makeTextFile("sample;Gr\xf6\xdfe;x\ns1;1,5;2\ns2;2,5;7\ns3;0,5;3\n")
	utf8Labels := makeLabelFile("sample,class\ns1,Contrôle\ns2,Traité\ns3,Traité\n")
	latinLabels := makeLabelFile("sample,class\ns1,Contr\xf4le\ns2,Trait\xe9\ns3,Trait\xe9\n")
	if actual, _ := readTable(t, "encoding=latin1;separator=semicolon", data, utf8Labels); formatOutcome(actual) != expected {
		t.Errorf("UTF-8 labels give %q", formatOutcome(actual))
	}
	_, _, err := tryReadTable(t, "encoding=latin1", data, latinLabels)
	fix := requireFixes(t, err, "labels-encoding")[0]
	actual, report := readTable(t, "encoding=latin1;"+fix.Setting+"="+fix.Value, data, latinLabels)
	if formatOutcome(actual) != expected || !findDecision(report, "labels-encoding").IsUserSet || findDecision(report, "labels-separator").Value != "comma" {
		t.Errorf("after the fix %v: %q, %+v", fix, formatOutcome(actual), report.Decisions)
	}
	var version1 table.Import
	if err := json.Unmarshal([]byte(`{"encoding":"latin1"}`), &version1); err != nil {
		t.Fatal(err)
	}
	if actual, _, err := load.ReadTable(t.Context(), []load.File{data, latinLabels}, version1, load.Options{}); err != nil || formatOutcome(actual) != expected {
		t.Errorf("a version 1 recipe has one encoding for both files: %v", err)
	}
}

func TestLabelsOnAnotherSheet(t *testing.T) {
	book := excelize.NewFile()
	for _, sheet := range []struct {
		name string
		rows [][]any
	}{
		{"Sheet1", [][]any{{"sample", "x", "y"}, {"s1", 1.5, 2}, {"s2", 2.5, 9}, {"s3", 0.5, 4}}},
		{"legend", [][]any{{"variable", "unit"}, {"x", "mm"}, {"y", "kg"}}},
		{"samples", [][]any{{"sample", "class"}, {"s3", "b"}, {"s2", "b"}, {"s1", "a"}}},
		{"revised", [][]any{{"sample", "class"}, {"s3", "b"}, {"s2", "a"}, {"s1", "a"}}},
	} {
		_, err := book.NewSheet(sheet.name)
		for i := range sheet.rows {
			err = errors.Join(err, book.SetSheetRow(sheet.name, fmt.Sprint("A", i+1), &sheet.rows[i]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	file := load.NewMemoryFile("study.xlsx", content.Bytes())
	for setting, expected := range map[string]string{"": "class: a|b|b", "labels-sheet=revised": "class: a|a|b"} {
		actual, report := readTable(t, setting, file, file.WithPart(load.Labels))
		if formatOutcome(actual) != expected || len(findDecision(report, "labels-sheet").Choices) != 4 {
			t.Errorf("%q gives %q, expected %q; sheets %v", setting, formatOutcome(actual), expected, findDecision(report, "labels-sheet").Choices)
		}
	}
}

func TestAnnotationColumnsAreNotSamples(t *testing.T) {
	for _, c := range []struct{ name, settings, header, row, expectedSamples string }{
		{"featureCounts", "", "Geneid\tChr\tStart\tEnd\tStrand\tLength\tS1\tS2\tS3", "g%d\tchr1\t8210064\t8310064\t+\t8137\t%d\t31\t29", "S1|S2|S3"},
		{"unknown names in German", "", "Gen;Chromosom;Anfang;Ende;Strang;P1;P2;P3", "g%d;X;8210064;8310064;minus;%d,5;3,1;2,9", "P1|P2|P3"},
		{"numeric annotations", "", "row ID,row m/z,row retention time,a.mzML,b.mzML", "f%d,301.14,5.2,%d,77", "a.mzML|b.mzML"},
		{"a description on the right", "", "protein,A,B,C,Description", "p%d,%d,3,5,a putative kinase", "A|B|C"},
		{"time points are samples", "", "gene,Start,Middle,End", "g%d,%d,3,5", "Start|Middle|End"},
		{"numbered samples are samples", "", "gene,RT1,RT2,GC1,GC2", "g%d,%d,3,5,8", "RT1|RT2|GC1|GC2"},
		{"genotypes are samples", "", "snp,p1,p2,p3", "rs%d%d,AA,AG,GG", "p1|p2|p3"},
		{"listed by the user", "annotations=score, B;", "gene,score,A,B,C", "g%d,0.5,%d,3,5", "A|C"},
		{"undone by the user", "annotations=none;", "gene,Length,A,B", "g%d,1200,%d,3", "Length|A|B"},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual, _ := readTable(t, c.settings+"header=1;transpose=true", makeTextFile(buildLines(c.header, 30, func(i int) string { return fmt.Sprintf(c.row, i, i*37%101) })))
			if samples := formatTable(&table.Table{RowCount: actual.RowCount, Columns: actual.Columns[:1]}); samples != "sample: "+c.expectedSamples || len(actual.Columns) != 31 {
				t.Errorf("%s in %d columns, expected %s in 31", samples, len(actual.Columns), c.expectedSamples)
			}
		})
	}
}

func TestChangingATypeKeepsTheOutcome(t *testing.T) {
	hospitals := makeTextFile(buildLines("sex,a,b,hospital", 12, func(i int) string {
		return fmt.Sprintf("%c,%v,%v,%d", "FM"[i%2], makeNoise(i), makeNoise(i+3), 101+i%3*103)
	}))
	coded := makeTextFile(buildLines("sex,a,b,ill", 12, func(i int) string { return fmt.Sprintf("%c,%v,%v,%d", "FM"[i%2], makeNoise(i), makeNoise(i+3), i/6) }))
	if actual, _ := readTable(t, "kind=hospital=categorical", hospitals); describeRoles(actual) != "offf" {
		t.Errorf("the roles are %s, expected offf", describeRoles(actual))
	}
	if actual, _ := readTable(t, "kind=ill=categorical", coded); describeRoles(actual) != "fffo" {
		t.Errorf("with the outcome retyped, the roles are %s, expected fffo", describeRoles(actual))
	}
}
