package load_test

import (
	"bytes"
	"testing"

	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/roles"
)

var fuzzSettings = []string{
	"", "transpose=true", "uneven=pad;header=2", "uneven=skip;skip=1", "separator=space;decimal=comma",
	"header=0;quotes=single;missing=1,x", "transpose=true;uneven=pad;header=0", "kind=a=time;kind=b=text", "separator=none;header=3",
}

// assertValidTable reads files and, if that succeeds, checks the invariants of table.Table, which Decode validates.
func assertValidTable(t *testing.T, settingsText string, files ...load.File) {
	t.Helper()
	limits := load.Limits{MaxBytes: 1e6, MaxCells: 1e5, MaxColumns: 5000}
	actual, _, err := load.ReadTable(t.Context(), files, parseSettings(t, settingsText), load.Options{Limits: limits})
	if err != nil {
		return
	}
	var stored bytes.Buffer
	if err := table.Encode(&stored, actual); err != nil {
		t.Fatal(err)
	}
	if _, err := table.Decode(&stored); err != nil || actual.RowCount == 0 || len(actual.Columns) == 0 {
		t.Fatalf("an unsound table (%v): %+v", err, actual)
	}
	seen := map[string]bool{}
	for _, s := range actual.SummarizeColumns() {
		if seen[s.Name] || s.Name == "" || s.Role == "" {
			t.Fatalf("column %q has no role, or no name of its own", s.Name)
		}
		seen[s.Name] = true
	}
	roles.NewReport(roles.ResolveRoles(actual, actual, nil))
}

func FuzzSeparatedText(f *testing.F) {
	for _, c := range textCases {
		f.Add(c.file, uint8(len(c.name)))
	}
	f.Fuzz(func(t *testing.T, file string, choice uint8) {
		assertValidTable(t, fuzzSettings[int(choice)%len(fuzzSettings)], makeTextFile(file))
	})
}

func FuzzARFF(f *testing.F) {
	f.Add("@attribute a real\n@attribute 'b c' {x,\"y\\n\"}\n@attribute d date 'yyyy-MM'\n@attribute e string\n@data\n1,x,2001-04,'q'\n{1 ?,3 z},{2}\n")
	f.Add("@attribute a {0,1}\n@attribute b integer[0,1]\n@attribute c {p,q}\n@outputs a\n@data\n{}\n{}\n{1 2}\n1 <null> r % c\n")
	f.Fuzz(func(t *testing.T, file string) { assertValidTable(t, "", makeTextFile("@relation r\n"+file)) })
}

func FuzzSeveralFiles(f *testing.F) {
	f.Add("id,x,c\na,1,p\nb,2,q\n", "id,c\nb,1\na,2\n")
	f.Add("a,b\n1,2024-01-01\n", "b,a\nx,y\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, part := range []load.Part{load.Data, load.Labels, load.Search} {
			assertValidTable(t, "", makeTextFile(first), makeTextFile(second).WithPart(part))
		}
	})
}
