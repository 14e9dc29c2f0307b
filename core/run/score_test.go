package run_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run/runtest"
	"pare/core/table/load"
)

// generateAnimals returns 60 rows in which class k of names has x near 10k.
func generateAnimals(names ...string) string {
	return generateCSV("x,z,class", 60, func(i int, rng *rand.Rand) string {
		k := i % len(names)
		return fmt.Sprintf("%.2f,%.2f,%s", float64(10*k)+rng.NormFloat64(), rng.NormFloat64(), names[k])
	})
}

func TestUnseenClassesAreCountedAndNamed(t *testing.T) {
	model := training{}.fitModel(t, generateAnimals("Cat", "Dog"))
	res := applyModel(t, model, "x,z,Class\n0,0,cat\n1,0,Cat\n10,0,DOG\n20,0,fox\n0,0,NA\n0,0,\n")
	runtest.AssertContains(t, res.Verdict, "On the 4 rows with a known Class, balanced accuracy is 0.667 and accuracy is 0.750.")
	runtest.AssertContains(t, res.Verdict, "the 1 row of “fox”")

	res = applyModel(t, model, "x,z,class\n0,0,0\n10,0,1\n")
	runtest.AssertContains(t, res.Notices, "not scored")
	if verdict := strings.Join(res.Verdict, " "); strings.Contains(verdict, "accuracy") {
		t.Errorf("classes in another coding were scored: %s", verdict)
	}
}

func TestOtherClassesAreNegativesForADetector(t *testing.T) {
	r := recipe.New("pca-dimensions")
	r.Settings["positive"] = "cat"
	export := result.Export{Kind: result.FittedModel, Name: "detector", Pipeline: "none", Model: "logistic"}
	_, model := exportFile(t, r, export, load.NewMemoryFile("train.csv", []byte(generateAnimals("cat", "dog", "fox"))))
	res := applyModel(t, model, "x,z,class\n0,0,cat\n10,0,dog\n20,0,owl\n0,0,owl\n20,0,fox\n")
	runtest.AssertContains(t, res.Verdict, "On the 5 rows with a known class, balanced accuracy is 0.875 and accuracy is 0.800.")

	// A real class named "not cat" does not make a detector.
	res = applyModel(t, training{}.fitModel(t, generateAnimals("not zebra", "zebra")), "x,z,class\n0,0,owl\n10,0,zebra\n")
	runtest.AssertContains(t, res.Verdict, "the 1 row of “owl”")
}
