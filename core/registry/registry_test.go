package registry

import (
	"flag"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
)

var updateReference = flag.Bool("update", false, "rewrite docs/methods.md")

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/methods.md"
	if *updateReference {
		if err := os.WriteFile(path, []byte(FormatReference()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if err != nil || string(page) != FormatReference() {
		t.Errorf("docs/methods.md is stale (%v): run go test ./core/registry -run Reference -update", err)
	}
}

func TestFind(t *testing.T) {
	for _, m := range Resolver {
		if found, err := Resolver.FindMethod(m.ID, m.Kind.IsFinal()); found != m {
			t.Errorf("Find(%q) gives another method, or none: %v", m.ID, err)
		}
	}
	if _, err := Resolver.FindMethod("pcb", true); err == nil || !strings.Contains(err.Error(), "pca") {
		t.Errorf("an unknown id gives %v, which does not list the methods", err)
	}
}

var (
	identifierPattern = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	sentencePattern   = regexp.MustCompile(`(?s)^[^a-z\s].*[.?]”?$`)
)

func TestDescriptionsAreComplete(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		if !identifierPattern.MatchString(m.ID) || m.Title == "" || m.Citation == "" || !sentencePattern.MatchString(m.Help) {
			t.Error("it needs an id in lower case, a title, a citation, and help in whole sentences")
		}
		if !isOfKind(m.NewModel(), m.Kind) {
			t.Errorf("Empty gives a %T, which is not a %s", m.NewModel(), m.Kind)
		}
		names := map[string]bool{}
		for _, p := range m.Params {
			if !identifierPattern.MatchString(p.Name) || names[p.Name] || p.Title == "" || !sentencePattern.MatchString(p.Help) {
				t.Errorf("setting %q needs its own name in lower case, a title, and help in whole sentences", p.Name)
			}
			names[p.Name] = true
		}
	})
}

func TestCostsGrowWithTheTable(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		s, last := requireValue(NewSpec(m, nil))(t), 0.0
		for _, size := range [][2]float64{{1, 1}, {150, 4}, {2000, 50}, {100_000, 100}} {
			seconds := s.EstimateSeconds(dataset.Shape{RowCount: size[0], ColumnCount: size[1], ClassCount: 2, CellCount: size[0] * size[1]})
			if !(seconds >= last) || math.IsInf(seconds, 0) {
				t.Errorf("%v rows and columns take %v s, and fewer took %v s", size, seconds, last)
			}
			last = seconds
		}
	})
}
