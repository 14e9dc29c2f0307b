package grid

import (
	"slices"
	"strings"
	"testing"

	"pare/core/estimator"
	"pare/core/registry"
)

const sample = "minmax minmax+pca:keep=2 minmax+pca:keep=0.9 minmax+info-gain:keep=5 minmax+info-gain:keep=10 minmax+info-gain:keep=20%"

func groupSample(t *testing.T) []family {
	t.Helper()
	families, err := groupFamilies(registry.ParsePrefix, strings.Fields(sample))
	if err != nil {
		t.Fatal(err)
	}
	return families
}

func TestGroupingRoundTrips(t *testing.T) {
	families := groupSample(t)
	if len(families) != 3 || strings.Contains(families[1].formatTitle(0), "keep") {
		t.Fatalf("there are %d families, the second titled %q", len(families), families[1].formatTitle(0))
	}
	if texts, err := expandFamilies(registry.ParsePrefix, families); err != nil || strings.Join(texts, " ") != sample {
		t.Errorf("they spread to %v, %v", texts, err)
	}
}

func TestANewMethodFollowsTheSharedStepsAtTheUsualSizes(t *testing.T) {
	m, err := registry.Resolver.FindMethod("variance", true)
	if err != nil {
		t.Fatal(err)
	}
	texts, err := expandFamilies(registry.ParsePrefix, []family{newFamily(groupSample(t), m)})
	if expected := []string{"minmax+variance:keep=5", "minmax+variance:keep=10", "minmax+variance:keep=20%"}; !slices.Equal(texts, expected) {
		t.Errorf("the pipelines are %v, with the error %v; expected %v", texts, err, expected)
	}
}

func TestSizesAreChecked(t *testing.T) {
	families := groupSample(t)[2:]
	families[0].sizes = splitSizes("3;  40 %,3")
	if texts, _ := expandFamilies(registry.ParsePrefix, families); strings.Join(texts, " ") != "minmax+info-gain:keep=3 minmax+info-gain:keep=40%" {
		t.Errorf("the sizes gave %v", texts)
	}
	families[0].sizes = splitSizes("5, many")
	if _, err := expandFamilies(registry.ParsePrefix, families); err == nil || !strings.Contains(err.Error(), "many") {
		t.Errorf("a word for a size gave the error %v", err)
	}
}

func TestASharedIDIsAReducerInPipelinesAndAModelInModels(t *testing.T) {
	for _, id := range []string{"lasso", "pls"} {
		reducers, err := groupFamilies((&Editor{}).getParser(), []string{id + ":keep=2", id + ":keep=4"})
		if err != nil || len(reducers) != 1 || reducers[0].steps.Reducer() == nil || !slices.Equal(reducers[0].sizes, []string{"2", "4"}) {
			t.Errorf("as a pipeline, %s gives %v and the error %v", id, reducers, err)
		}
		models, err := groupFamilies((&Editor{Models: estimator.PredictorKind}).getParser(), []string{id})
		if err != nil || models[0].steps.Model() == nil {
			t.Errorf("as a model, %s gives %v and the error %v", id, models, err)
		}
	}
}

func TestAChildModelCanBeChanged(t *testing.T) {
	families, err := groupFamilies(registry.ParsePrefix, []string{"rfe:keep=2", "rfe:keep=4"})
	if err != nil {
		t.Fatal(err)
	}
	if families[0].steps[0], err = changeSetting(families[0].steps[0], "model", "logistic:ridge=0.5"); err != nil {
		t.Fatal(err)
	}
	texts, err := expandFamilies(registry.ParsePrefix, families)
	if err != nil || len(texts) != 2 || !strings.Contains(texts[1], "model=(logistic:ridge=0.5)") || !strings.Contains(texts[1], "keep=4") {
		t.Errorf("the pipelines are %v, with the error %v", texts, err)
	}
}
