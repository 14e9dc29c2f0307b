package run_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
)

var classNames = []string{"well", "sick"}

// generateWeights returns a training file in which weight, near 2.5, predicts the
// class. formatWeight writes the weight of row i.
func generateWeights(separator string, formatWeight func(i int, weight float64) string) string {
	return generateCSV(strings.Join([]string{"age", "weight", "class"}, separator), 80, func(i int, rng *rand.Rand) string {
		weight := 2 + float64(i%2) + 0.3*rng.NormFloat64()
		return strings.Join([]string{fmt.Sprint(30 + rng.IntN(50)), formatWeight(i, weight), classNames[i%2]}, separator)
	})
}

func formatPlain(_ int, weight float64) string { return fmt.Sprintf("%.2f", weight) }

// replaceWithCode returns a formatter that writes code in every seventh row.
func replaceWithCode(code string) func(int, float64) string {
	return func(i int, weight float64) string {
		if i%7 == 0 {
			return code
		}
		return formatPlain(i, weight)
	}
}

func TestMissingCodesOfTheTrainingFileApply(t *testing.T) {
	const withEmptyCells = "weight,age\n,40\n2.2,50\n,60\n"
	explicit := training{settings: table.Import{Missing: "-1,refused"}}.fitModel(t, generateWeights(",", replaceWithCode("-1")))
	assertNoProblem(t, assertEquivalent(t, explicit, "weight,age\n-1.0,40\n2.2,50\n-1,60\n", withEmptyCells))
	assertNoProblem(t, assertEquivalent(t, explicit, "weight;age\nrefused;40\n2,2;50\n-1,00;60\n", withEmptyCells))

	detected := training{}.fitModel(t, generateWeights(",", replaceWithCode("999")))
	res := assertEquivalent(t, detected, "weight,age\n999,40\n2.2,50\n999.0,60\n", withEmptyCells)
	runtest.AssertContains(t, res.Notices, "detected in the training data were applied to “weight”")
	assertEquivalent(t, detected, "weight,age\n999,40\n", "weight,age\n,40\n")

	res, err := tryApply(t, detected, "weight,age\n999,40\n", run.ApplyOptions{Import: table.Import{Codes: "keep"}})
	if err != nil {
		t.Fatal(err)
	}
	runtest.AssertContains(t, res.Verdict[:1], "far outside the training range")
}

func TestRealValueOf999IsNotACodeInANewFile(t *testing.T) {
	model := training{}.fitModel(t, generateWeights(",", func(_ int, weight float64) string { return fmt.Sprintf("%.0f", 330*weight) }))
	batch := "age,weight\n" + strings.Repeat("40,999\n", 6) + strings.Repeat("41,500\n42,510\n43,490\n", 10)
	res := applyModel(t, model, batch)
	if !areClose(listProbabilities(res)[0], listProbabilities(applyModel(t, model, "age,weight\n40,999\n"))[0]) || res.Tables[0].Column("predicted").Text[0] != "sick" {
		t.Errorf("999 was not used as a number: %q", res.Notices)
	}
}

func TestDecimalMark(t *testing.T) {
	commaModel := training{}.fitModel(t, generateWeights(";", func(i int, weight float64) string { return strings.Replace(formatPlain(i, weight), ".", ",", 1) }))
	pointModel := training{}.fitModel(t, generateWeights(",", formatPlain))
	gramsModel := training{}.fitModel(t, generateWeights(",", func(_ int, weight float64) string { return fmt.Sprintf("%.1f", 1000*weight) }))
	for name, test := range map[string]struct {
		model            []byte
		actual, expected string
	}{
		"the model's comma where the file is ambiguous": {commaModel, "age\tweight\n40\t1,750\n", "age,weight\n40,1.75\n"},
		"the model's point where the file is ambiguous": {gramsModel, "age;weight\n40;1,750\n", "age,weight\n40,1750\n"},
		"the only mark that fits a comma model's range": {commaModel, "age,weight\n40,1.750\n", "age,weight\n40,1.75\n"},
		"the only mark that fits a point model's range": {pointModel, "age;weight\n40;1,750\n", "age,weight\n40,1.75\n"},
		"a comma that the file proves":                  {gramsModel, "age;weight\n40;1.750\n50;2.100,5\n", "age,weight\n40,1750\n50,2100.5\n"},
	} {
		t.Run(name, func(t *testing.T) { assertNoProblem(t, assertEquivalent(t, test.model, test.actual, test.expected)) })
	}
}

func TestDetectionLimitsAndUnitsAreReadAsInTraining(t *testing.T) {
	model := training{}.fitModel(t, generateWeights(",", func(i int, weight float64) string { return formatPlain(i, weight) + " kg" }))
	assertNoProblem(t, assertEquivalent(t, model, "age,weight\n40,2.9 kg\n", "age,weight\n40,2.9\n"))
	assertNoProblem(t, assertEquivalent(t, model, "age,weight\n40,<1.5\n41,>3.2\n", "age,weight\n40,1.5\n41,3.2\n"))
	res := assertEquivalent(t, model, "age,weight\n40,3 lb\n41,2.9 kg\n", "age,weight\n40,\n41,2.9\n")
	runtest.AssertContains(t, res.Notices[:1], "“3 lb” in row 1, where training had “kg”")
}

func TestCensoredSettingOfTheTrainingFileApplies(t *testing.T) {
	model := training{settings: table.Import{Censored: "missing"}}.fitModel(t, generateWeights(",", replaceWithCode("<1.5")))
	assertEquivalent(t, model, "age,weight\n40,<1.5\n41,3.2\n", "age,weight\n40,\n41,3.2\n")
}

func TestDurationsAreReadAsInTraining(t *testing.T) {
	model := training{}.fitModel(t, generateWeights(",", func(i int, weight float64) string { return fmt.Sprintf("%.0f:%02d.5", 10*weight, i%60) }))
	assertNoProblem(t, assertEquivalent(t, model, "age,weight\n40,21:30\n", "age,weight\n40,1290\n"))
}

func TestUnusableColumnIsReportedFirst(t *testing.T) {
	model := training{}.fitModel(t, generateWeights(",", formatPlain))
	for cells, expected := range map[string]string{
		",":                     "no value in “weight”",
		"NA,n/a":                "no value in “weight”",
		"1750 g,2900 g":         "another unit in “weight”",
		"2024-01-31,2024-02-01": "a value of another type in “weight”",
		"light,heavy":           "a value of another type in “weight”",
		"1750,2.5":              "far outside the training range in “weight”",
		"0.002,0.003":           "far outside the training range in “weight”",
	} {
		first, second, _ := strings.Cut(cells, ",")
		res := applyModel(t, model, fmt.Sprintf("# exported today\nage,weight\n40,%s\n50,%s\n", first, second))
		runtest.AssertContains(t, res.Verdict[:1], expected)
		runtest.AssertContains(t, res.Notices[:1], "“weight”")
		runtest.AssertContains(t, res.Notices[1:], "exported today") // the reader's notice
	}
	assertNoProblem(t, applyModel(t, model, "age,weight\n18,0.9\n99,4.8\n,2\n"))
}

// generateSites returns a training file whose categories look like numbers or missing values.
func generateSites() string {
	return generateCSV("mrn,site,region,smoker,genotype,class", 90, func(i int, rng *rand.Rand) string {
		site := rng.IntN(3)
		return fmt.Sprintf("PRIVATE%03d,%s,%s,%s,%s,%s", i, []string{"01", "02", "A3"}[site], []string{"NA", "EU", "AS"}[rng.IntN(3)],
			[]string{"True", "False"}[rng.IntN(2)], []string{"AA", "Aa", "aa"}[rng.IntN(3)], []string{"Yes", "No"}[min(site, 1)^(i%9/8)])
	})
}

func TestLevelsComeFromTheModel(t *testing.T) {
	model := training{}.fitModel(t, generateSites())
	const header = "site,region,smoker,genotype\n"
	alone := applyModel(t, model, header+"01,NA,True,Aa\n")
	batch := applyModel(t, model, header+"01,NA,True,Aa\nA3,EU,False,AA\n01,,True,Aa\n01,NA,True,AA\n")
	rows := listProbabilities(batch)
	if !areClose(listProbabilities(alone)[0], rows[0]) || areClose(rows[0], rows[3]) || len(alone.Notices) > 0 {
		t.Errorf("alone %v with the notices %q, in a batch %v", listProbabilities(alone), alone.Notices, rows)
	}
	assertNoProblem(t, assertEquivalent(t, model, " SITE ,Region,smoker,genotype\n1,eu,TRUE,Aa\n2.0,\" AS\",false,aa\n", header+"01,EU,True,Aa\n02,AS,False,aa\n"))

	// "aA" differs only in case from three levels, so it matches none.
	res := assertEquivalent(t, model, header+"01,EU,True,aA\n01,EU,True,AA\n", header+"01,EU,True,\n01,EU,True,AA\n")
	runtest.AssertContains(t, res.Notices, "“aA”")
	runtest.AssertContains(t, applyModel(t, model, header+"01,EU,1,AA\n02,EU,0,AA\n").Verdict[:1], "no known category in “smoker”")
}

func TestPredictionsCarryTheModelsIDColumn(t *testing.T) {
	model := training{}.fitModel(t, generateSites())
	if strings.Contains(string(model), "PRIVATE") {
		t.Error("the model file contains the training ids")
	}
	const header = "site,region,smoker,genotype,MRN,visit\n"
	assertColumn(t, applyModel(t, model, header+"01,EU,True,AA,007,a\n"), "MRN", "007")
	assertColumn(t, applyModel(t, model, header+"01,EU,True,AA,NA,a\n02,EU,True,AA,1.50,b\n02,EU,True,AA,1.50,c\n"), "MRN", "NA", "1.50", "1.50")
	res, err := tryApply(t, model, header+"01,EU,True,AA,1,a\n02,EU,True,AA,2,a\n", run.ApplyOptions{IDColumn: "visit"})
	if err != nil {
		t.Fatal(err)
	}
	assertColumn(t, res, "visit", "a", "a")
}

func TestDateOrderComesFromTheModelWhereAmbiguous(t *testing.T) {
	dates := generateCSV("visit,class", 60, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("%02d/%02d/2024,%s", 2+8*(i%2), 1+rng.IntN(28), classNames[i%2])
	})
	model := training{roles: map[string]table.Role{"visit": table.Feature, "class": table.Outcome}}.fitModel(t, dates)
	const isoDates = "visit\n2024-02-10\n2024-10-02\n"
	assertColumn(t, assertEquivalent(t, model, "visit\n02/10/2024\n10/02/2024\n", isoDates), "predicted", "well", "sick")
	assertEquivalent(t, model, "visit\n10/02/2024\n25/10/2024\n", "visit\n2024-02-10\n2024-10-25\n")
	runtest.AssertContains(t, applyModel(t, model, "visit\n2.5\n3.5\n").Verdict[:1], "another type")
}

func TestCategoryPathsAreTruncatedAsInTraining(t *testing.T) {
	model := training{roles: map[string]table.Role{"path": table.Feature, "class": table.Outcome}}.fitModel(t, generateCSV("path,class", 60, func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%s >> item %d,%s", []string{"Toys", "Books"}[i%2], i, classNames[i%2])
	}))
	res := assertEquivalent(t, model, "path,other\nBooks > new item,1\n", "path,other\nBooks,1\n")
	assertColumn(t, res, "predicted", "sick")
}
