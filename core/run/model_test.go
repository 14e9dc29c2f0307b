package run_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/format/modelfile"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
)

func TestEditedModelIsRefused(t *testing.T) {
	text := training{pipeline: "standardize"}.fitModel(t, generateWeights(",", formatPlain))
	for name, edited := range map[string][]byte{
		"a deleted step":     deleteStep(t, text, 0),
		"swapped classes":    []byte(strings.Replace(string(text), `["sick","well"]`, `["well","sick"]`, 1)),
		"a deleted checksum": []byte(strings.Replace(string(text), `"checksum"`, `"other"`, 1)),
	} {
		if _, err := run.ParseModel(t.Context(), edited); !errors.Is(err, modelfile.ErrDamaged) {
			t.Errorf("%s: the error is %v, expected ErrDamaged", name, err)
		}
	}
	_, err := run.ParseModel(t.Context(), text[:len(text)/2])
	assertErrorContains(t, err, "truncated")
}

func TestReformattedModelOpens(t *testing.T) {
	text := training{}.fitModel(t, generateWeights(",", formatPlain))
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	reformatted, err := json.MarshalIndent(document, "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	assertColumn(t, applyModel(t, append([]byte("\ufeff"), reformatted...), "age,weight\n40,1.9\n50,3.1\n"), "predicted", "well", "sick")
}

func TestModelFromANewerReleaseIsRefused(t *testing.T) {
	text := training{}.fitModel(t, generateWeights(",", formatPlain))
	for _, edit := range []func(*modelfile.Step){
		func(step *modelfile.Step) { step.Version++ },
		func(step *modelfile.Step) { step.Method = "future" },
	} {
		file, err := modelfile.ParseJSON(text)
		if err != nil {
			t.Fatal(err)
		}
		edit(&file.Steps[0])
		edited, err := file.EncodeJSON()
		if err != nil {
			t.Fatal(err)
		}
		_, err = run.ParseModel(t.Context(), edited)
		assertErrorContains(t, err, "update Pare")
	}
	_, err := run.ParseModel(t.Context(), []byte(`{"format": "pare-model", "version": 99, "inputs": {}}`))
	assertErrorContains(t, err, "newer Pare")
}

// The fixture was written natively, so as WebAssembly this also checks that both builds compute the same checksum.
func TestVersion2ModelGivesItsRecordedOutput(t *testing.T) {
	const directory = "../format/testdata/v2/"
	res := applyModel(t, readFile(t, directory+"model.json"), string(readFile(t, directory+"new.csv")))
	assertMatchesCSV(t, res.Tables[0], readFile(t, directory+"model.expected.csv"))
}

// The word that selection keeps is named after its column, whose name starts with that of another.
func TestNeededColumnsFollowLineageNotNames(t *testing.T) {
	text := generateCSV("product,product title,product review,class", 80, func(i int, rng *rand.Rand) string {
		words := strings.Fields("alpha bravo charlie delta echo golf hotel india kilo lima")
		rng.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		return fmt.Sprintf("%.2f,%s,%s %s,%s", 100*rng.Float64(), strings.Join(words[:5], " "), strings.Join(words[5:], " "),
			[]string{"", "broken"}[i%2], []string{"no", "yes"}[i%2])
	})
	roles := map[string]table.Role{"product title": table.Feature, "product review": table.Feature}
	modelText := training{roles: roles, pipeline: "info-gain:keep=1"}.fitModel(t, text)
	file, err := modelfile.ParseJSON(modelText)
	if err != nil {
		t.Fatal(err)
	}
	var needed []string
	for _, input := range file.ListNeededInputs() {
		needed = append(needed, input.Name)
	}
	if !slices.Equal(needed, []string{"product review"}) {
		t.Errorf("the model needs %q, expected only the review", needed)
	}
	runtest.AssertContains(t, applyModel(t, modelText, text).Verdict, "balanced accuracy is 1.000")
}
