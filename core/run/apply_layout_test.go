package run_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/run"
	"pare/core/run/schema"
	"pare/core/table"
)

func TestLayoutIsTheNewFilesOwn(t *testing.T) {
	trainingFile := "Exported by the registry\n" + generateWeights(";", formatPlain)
	model := training{settings: table.Import{Separator: "semicolon", Skip: "1", Header: "1", Encoding: "windows-1252"}}.fitModel(t, trainingFile)
	for name, text := range map[string]string{
		"tabs and a byte-order mark": "\ufeffweight\tage\r\n1.9\t40\r\n3.1\t50\r\n",
		"a title and units":          "Ward 7\n\nage|weight\nyears|kg\n40|1.9\n50|3.1\n",
		"UTF-16":                     "\xff\xfe" + strings.Join(strings.Split("age,weight\n40,1.9\n50,3.1\n", ""), "\x00") + "\x00",
		"variables as rows":          "variable,p1,p2\nage,40,50\nweight,1.9,3.1\n",
	} {
		t.Run(name, func(t *testing.T) { assertEquivalent(t, model, text, "age,weight\n40,1.9\n50,3.1\n") })
	}
}

func TestNumericHeaderIsFoundAboveOneRow(t *testing.T) {
	model := training{settings: table.Import{Header: "1"}}.fitModel(t, generateCSV("450,430,470,class", 40, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("%d,%d,%d,%s", 400+100*(i%2)+rng.IntN(20), 400+rng.IntN(99), 400+rng.IntN(99), classNames[i%2])
	}))
	assertColumn(t, applyModel(t, model, "470,430,450\n480,410,505\n"), "predicted", "sick")
}

func TestSecondNumericHeaderIsNotARow(t *testing.T) {
	text := generateCSV("wavenumber,9800,9600,9400,9200,9000,8800\nwavelength,1020.4,1041.7,1063.8,1087.0,1111.1,1136.4", 24, func(i int, rng *rand.Rand) string {
		line := classNames[i%2]
		for range 6 {
			line += fmt.Sprintf(",%.3f", float64(i%2)+rng.Float64())
		}
		return line
	})
	model := training{roles: map[string]table.Role{"wavenumber": table.Outcome}}.fitModel(t, text)
	if rowCount := applyModel(t, model, text).Tables[0].Len(); rowCount != 24 {
		t.Errorf("%d predictions, expected 24", rowCount)
	}
}

func TestColumnsWithoutAHeaderAreAlignedByPosition(t *testing.T) {
	// The outcome is first, and selection keeps only the column after it.
	model := training{pipeline: "info-gain:keep=1"}.fitModel(t, generateCSV("", 60, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("%s,%.2f,%.2f,%.2f", classNames[i%2], float64(10*(i%2))+rng.Float64(), 10*rng.Float64(), 10*rng.Float64())
	}))
	assertColumn(t, applyModel(t, model, "sick,10.5,0.1,0.1\nwell,0.5,9.9,9.9\n"), "predicted", "sick", "well")
	assertColumn(t, applyModel(t, model, "10.5,0.1,0.1\n0.5,9.9,9.9\n"), "predicted", "sick", "well")
	for _, text := range []string{"10.5,0.1\n0.5,9.9\n", "a,b,c\n10.5,0.1,0.1\n0.5,9.9,9.9\n"} {
		_, err := tryApply(t, model, text, run.ApplyOptions{})
		assertErrorContains(t, err, "lacks 1 column")
	}
}

func TestUserMapsColumnsWithOtherNames(t *testing.T) {
	model := training{}.fitModel(t, generateWeights(",", formatPlain))
	const renamed = "Weight,WEIGHT,years\n1.9,3.1,40\n3.1,1.9,50\n"
	_, err := tryApply(t, model, renamed, run.ApplyOptions{})
	if missing, ok := errors.AsType[*schema.MissingColumnsError](err); !ok || !slices.Equal(missing.Missing, []string{"age", "weight"}) || len(missing.Unused) != 3 {
		t.Errorf("the error is %#v, expected age and the ambiguous weight to be missing", err)
	}
	res, err := tryApply(t, model, renamed, run.ApplyOptions{Mapping: map[string]string{"age": "years", "weight": "WEIGHT"}})
	if err != nil {
		t.Fatal(err)
	}
	assertColumn(t, res, "predicted", "sick", "well")
	_, err = tryApply(t, model, renamed, run.ApplyOptions{Mapping: map[string]string{"age": "yaers"}})
	assertErrorContains(t, err, "has no column “yaers”")
	_, err = tryApply(t, model, renamed, run.ApplyOptions{Mapping: map[string]string{"aeg": "years"}})
	assertErrorContains(t, err, "the model's columns are")
}

// generateMessages returns tab-separated labels and texts, under header if it is not empty.
func generateMessages(header string) string {
	vocabularies := [][]string{strings.Fields("lunch tomorrow train late home dinner"), strings.Fields("prize cash claim free urgent bonus")}
	return generateCSV(header, 60, func(i int, rng *rand.Rand) string {
		words := []string{"please", "reply"}
		for range 5 {
			words = append(words, vocabularies[i%2][rng.IntN(6)])
		}
		return []string{"ham", "spam"}[i%2] + "\t" + strings.Join(words, " ")
	})
}

func TestLoneTextColumnMatches(t *testing.T) {
	for _, header := range []string{"", "label\tsms_body"} {
		model := training{model: "naive-bayes"}.fitModel(t, generateMessages(header))
		for text, expected := range map[string]string{
			"Congratulations, claim your cash prize\nLunch tomorrow?\nUrgent: free bonus, reply now\nLate, on the train\n": "spam ham spam ham",
			"Hi, lunch tomorrow\n":                                           "ham",
			"Claim your £1,000 cash prize\n":                                 "spam",
			"Lunch\n\"Free\" prize; claim now\n# home for dinner\n":          "ham spam ham",
			"message\n\"Claim, now,\nyour cash prize\"\nhome for dinner\n":   "spam ham",
			"n,content\n1,claim your cash prize\n2,\"late, on the train\"\n": "spam ham",
			"spam\tclaim your cash prize\nham\tlate, on the train\n":         "spam ham",
		} {
			assertColumn(t, applyModel(t, model, text), "predicted", strings.Fields(expected)...)
		}
		_, err := tryApply(t, model, "n,subject,body\n1,a free prize,late on the train\n2,home for dinner,claim your cash\n", run.ApplyOptions{})
		assertErrorContains(t, err, "lacks 1 column")
	}
}

func TestNoRowWithValuesOfTheModelIsSetAside(t *testing.T) {
	model := training{}.fitModel(t, generateCSV("id,rating,x,y,z,class", 60, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("p%d,%s,%.2f,%.2f,%.2f,%s", i, []string{"good", "average"}[rng.IntN(2)], 9*rng.Float64(), 9*rng.Float64(), 9*rng.Float64(), classNames[i%2])
	}))
	const header, rows = "id,rating,x,y,z\n", "a,good,1.5,2.25,3.5\nb,good,2.5,4.75,5.5\nc,good,5,2,6\n"
	assertColumn(t, applyModel(t, model, header+rows+"d,average,3,3,5\n"), "id", "a", "b", "c", "d")
	assertColumn(t, applyModel(t, model, header+"first,good,pending,pending,pending\n"+rows), "id", "first", "a", "b", "c")
	assertColumn(t, applyModel(t, model, header+rows+"\nlast,good,,,\n"), "id", "a", "b", "c", "last")
	// Units and notes hold no such value.
	assertColumn(t, applyModel(t, model, header+",,mm,mm,mm\n"+rows+"\nSource: the registry,,,,\n"), "id", "a", "b", "c")
}
