package load_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pare/core/table"
	"pare/core/table/load"
)

func TestSeveralFiles(t *testing.T) {
	data := makeTextFile("sample,x,y\ns1,1.5,2.5\ns2,3,4\ns3,5,6\n")
	const kept = "sample: s1|s2|s3 / x# 1.5|3|5 / y# 2.5|4|6 / "
	labels := func(content string) load.File {
		return load.NewMemoryFile("labels.csv", []byte(content)).WithPart(load.Labels)
	}
	for _, c := range []struct {
		name, settings    string
		other             load.File
		expected, outcome string
	}{
		{"by name", "", labels("age,sample,class\n50,s3,b\n60,s1,a\n70,s9,a\n"), kept + "age# 60||50 / class: a||b", "class"},
		{"by first columns", "", labels("who,kind\ns3,b\ns2,b\ns1,a\n"), kept + "kind: a|b|b", "kind"},
		{"without a header", "", labels("s1,a\ns2,b\ns3,b\n"), kept + "column 2: a|b|b", "column 2"},
		{"by choice", "join=x=key", labels("kind,key\na,5\nb,3\n"), kept + "kind: |b|a", "kind"},
		{"in order", "", labels("1\n0\n1\n"), kept + "column 1# 1|0|1", "column 1"},
		{"a bare list", "", labels("s2\n"), kept + "listed: no|yes|no", "listed"},
		{"stacked", "", makeTextFile("y,x,sample\n8,7,s4\n"), "sample: s1|s2|s3|s4 / x# 1.5|3|5|7 / y# 2.5|4|6|8", ""},
		{"to search", "", makeTextFile("x,sample\n7,s4\n").WithPart(load.Search), "sample: s1|s2|s3|s4 / x# 1.5|3|5|7 / y# 2.5|4|6| / set: train|train|train|search", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual, _ := readTable(t, c.settings, data, c.other)
			if formatTable(actual) != c.expected {
				t.Errorf("actual   %s\nexpected %s", formatTable(actual), c.expected)
			}
			for _, column := range actual.Columns[3:] {
				if column.Role == table.Feature || (column.Role == table.Outcome) != (column.Name == c.outcome) {
					t.Errorf("%s has the role %s", column.Name, column.Role)
				}
			}
		})
	}
	if _, _, err := tryReadTable(t, "", makeTextFile("age,x\n3,1\n4,2\n5,3\n"), labels("k,c\n3,a\n8,b\n9,b\n")); err == nil {
		t.Error("one number in common made a key")
	}
	for expected, other := range map[string]load.File{
		"two different rows for “s1”": labels("sample,c\ns1,a\ns2,a\ns1,b\n"),
		"shares no key":               labels("k,c\nt1,a\nt2,b\nt3,b\n"),
		"need the same columns":       makeTextFile("sample,x\ns4,1\n"),
	} {
		if _, _, err := tryReadTable(t, "", data, other); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
}

func TestSparseARFF(t *testing.T) {
	header := buildLines("@relation r", 50, func(j int) string { return fmt.Sprintf("@attribute w%d %s", j, []string{"numeric", "{0,1}"}[j%2]) })
	file := makeTextFile(header + "\n@attribute class {no,yes}\n@data\n{0 2.5, 50 yes}\n{}\n{0 ?,1 1}\n")
	actual, _ := readTable(t, "", file, file)
	w0, w1, class := actual.Columns[0], actual.Columns[1], actual.Columns[50]
	if !w0.Sparse || !slices.Equal(w0.Index, []int32{0, 2, 3, 5}) || w0.FormatCell(0) != "2.5" || w0.FormatCell(2) != "" || !w1.Sparse || w1.At(5) != 1 {
		t.Errorf("w0 = %+v, w1 = %+v", w0, w1)
	}
	if class.Role != table.Outcome || !slices.Equal(class.Values, []float64{1, 0, 0, 1, 0, 0}) {
		t.Errorf("class = %+v", class)
	}
	full, _ := readTable(t, "", makeTextFile("@relation r\n@attribute a real\n@attribute b real\n@data\n{0 1,1 2}\n{1 3}\n"))
	if full.Columns[0].Sparse || formatTable(full) != "a# 1|0 / b# 2|3" {
		t.Errorf("a full table: %+v", full)
	}
}
