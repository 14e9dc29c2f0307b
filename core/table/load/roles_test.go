package load_test

import (
	"fmt"
	"strings"
	"testing"

	"pare/core/table"
	"pare/core/table/roles"
)

// roles writes each column's role as its first letter, with - for ignored.
func describeRoles(t *table.Table) string {
	var letters []byte
	for _, c := range t.Columns {
		letters = append(letters, strings.Replace(string(c.Role), "ignored", "-", 1)[0])
	}
	return string(letters)
}

// makeNoise is a measurement that differs in every row.
func makeNoise(i int) float64 { return float64(i*37%101) + 0.25 }

func makeHouseRow(i int) []any {
	return []any{fmt.Sprint("z", i%2), fmt.Sprint("c", i%7), fmt.Sprint("s", i%3), makeNoise(i)}
}

func TestDefaultRoles(t *testing.T) {
	for _, c := range []struct {
		name, header, expected string
		row                    func(i int) []any
	}{
		{"a row id, a copy, and distinct whole numbers", "id,weight,coded,x,class", "if-fo", func(i int) []any {
			return []any{i + 1, i * 37 % 101, 7 - i/30, makeNoise(i), []string{"a", "b"}[i/30]}
		}},
		{"a repeated subject", "PatientID,site_id,x,label", "g-fo", func(i int) []any { return []any{i / 3, i % 3, makeNoise(i), i / 3 % 2} }},
		{"timestamps", "seen,day,created_time,when,x", "----f", func(i int) []any {
			return []any{20170527205900 + i, 20170501 + i%28, 1_700_000_000 + i*i%7, "2024-01-02", makeNoise(i)}
		}},
		{"no header, class second", "", "ioff", func(i int) []any { return []any{842302 + i*i, []string{"M", "B"}[i%2], makeNoise(i), makeNoise(i + 1)} }},
		{"no header, class first", "", "off", func(i int) []any { return []any{1 + i/20, makeNoise(i), 100 + i*7%50} }},
		{"many levels first, among other categories", "city,zone,type,x", "ffff", func(i int) []any {
			return []any{fmt.Sprint("c", i%7), fmt.Sprint("z", i%2), fmt.Sprint("t", i%3), makeNoise(i)}
		}},
		{"many levels and part of a name", "zone,BuildingClass,sale_condition,x", "ffff", makeHouseRow},
		{"many levels and the only such name", "zone,fault_class,season,x", "foff", makeHouseRow},
		{"many levels and a whole name", "zone,class,sale_condition,x", "foff", makeHouseRow},
		{"many levels last", "zone,type,x,fault_class", "fffo", func(i int) []any {
			return []any{fmt.Sprint("z", i%2), fmt.Sprint("t", i%3), makeNoise(i), fmt.Sprint("c", i%7)}
		}},
		{"few levels first, among other categories", "paid,zone,type,x", "offf", func(i int) []any {
			return []any{fmt.Sprint("p", i%5), fmt.Sprint("z", i%2), fmt.Sprint("t", i%3), makeNoise(i)}
		}},
		{"many levels first, among numbers", "letter,x,z", "off", func(i int) []any { return []any{fmt.Sprint("c", i%7), makeNoise(i), makeNoise(i + 5)} }},
		{"no outcome", "x,y,count", "fff", func(i int) []any { return []any{makeNoise(i), makeNoise(i + 5), i * 7 % 50} }},
		{"a measured target", "x,sex,target", "ffo", func(i int) []any { return []any{makeNoise(i), i % 2, makeNoise(i + 5)} }},
		{"a measured target beside classes", "x,class,target", "fo-", func(i int) []any { return []any{makeNoise(i), i % 2, makeNoise(i + 5)} }},
		{"a measured label", "x,sex,label", "ff-", func(i int) []any { return []any{makeNoise(i), i % 2, makeNoise(i + 5)} }},
		{"text alone", "kind,message", "of", func(i int) []any { return []any{i % 2, fmt.Sprint("this is message no. ", i)} }},
		{"text beside numbers", "x,remark,kind", "f-o", func(i int) []any { return []any{makeNoise(i), fmt.Sprint("this is remark no. ", i), i % 2} }},
	} {
		actual, _ := readTable(t, "", makeTextFile(buildLines(c.header, 60, func(i int) string {
			return strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v,", len(c.expected)), c.row(i)...), ",")
		})))
		if describeRoles(actual) != c.expected {
			t.Errorf("%s: roles %s, expected %s: %q", c.name, describeRoles(actual), c.expected, actual.Notices)
		}
		for _, column := range actual.Columns {
			if column.Role != table.Feature {
				assertNotice(t, roles.ResolveRoles(actual, actual, nil), "“"+column.Name+"”")
			}
		}
	}
}

func TestSmallTablesKeepTheirFeatures(t *testing.T) {
	actual, _ := readTable(t, "", makeTextFile(buildLines("x,s,class", 8, func(i int) string { return fmt.Sprintf("%d,%d,%c", i+1, i/4, 'A'+i/4) })))
	if warnings := strings.Join(roles.ListWarnings(actual), " "); describeRoles(actual) != "ffo" || !strings.Contains(warnings, "copied, under another name, in “s”") {
		t.Errorf("roles %s, warnings %s", describeRoles(actual), warnings)
	}
}

func TestAnotherOutcome(t *testing.T) {
	actual, _ := readTable(t, "spellings=keep", makeTextFile(buildLines("ill,state,nearly,same,x,class", 100, func(i int) string {
		return fmt.Sprintf("%d,%s,%d,7,%v,%s", i%2, []string{"well", "ill"}[i%2], max(i, 1)%2, makeNoise(i%90), []string{"a", "a", "a", "a", "b", "b", "b", "b", "b", "B"}[i/10])
	})))
	if warnings := strings.Join(roles.ListWarnings(actual), " "); !strings.Contains(warnings, "“b” and “B” differ only") || strings.Contains(warnings, "copied") {
		t.Errorf("warnings: %s", warnings)
	}
	actual.Columns[0].Role, actual.Columns[5].Role = table.Outcome, table.Ignored
	warnings := strings.Join(roles.ListWarnings(actual), " ")
	for _, expected := range []string{"another name, in “state”", "given away by “nearly”", "same value in “same”", "In 9 of 100 rows"} {
		if !strings.Contains(warnings, expected) {
			t.Errorf("no %q in %s", expected, warnings)
		}
	}
	if safe := roles.ResolveRoles(actual, actual, nil); describeRoles(safe) != "o-fff-" || describeRoles(actual) != "offff-" {
		t.Errorf("roles %s from %s", describeRoles(safe), describeRoles(actual))
	}
	if chosen := roles.ResolveRoles(actual, actual, map[string]table.Role{"state": table.Feature}); describeRoles(chosen) != "offff-" {
		t.Errorf("a copy that the user chose: %s", describeRoles(chosen))
	}
}
