package estimator_test

import (
	"fmt"
	"strings"
	"testing"

	"pare/core/estimator"
	"pare/core/registry"
)

func TestNestedSpecsSurviveFormatAndParse(t *testing.T) {
	for _, text := range []string{"rfe:keep=8", "rfe:keep=8,model=logistic", "rfe:keep=20%,model=(svm:c=10,normalise=false),step=1"} {
		spec, err := registry.Resolver.ParseSpec(text, false)
		if err != nil || spec.String() != text {
			t.Fatalf("%s came back as %v (%v)", text, spec, err)
		}
		if full, err := registry.Resolver.ParseSpec(spec.FullString(), false); err != nil || full.String() != text {
			t.Errorf("%s came back as %v (%v)", spec.FullString(), full, err)
		}
	}
}

func TestChildErrorsNameTheChild(t *testing.T) {
	for text, expected := range map[string]string{
		"rfe:model=(svm:c=10": "no closing parenthesis", "rfe:model=pca": "pca is a transformer", "rfe:model=(svm:c=0)": "rfe: model: svm: c=0",
	} {
		if _, err := registry.Resolver.ParseSpec(text, false); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s: the error is %v, expected %q", text, err, expected)
		}
	}
}

func TestSharedIDIsResolvedByPositionAndFeatureCount(t *testing.T) {
	for _, c := range []struct {
		text     string
		isFinal  bool
		expected estimator.Kind
	}{{"lasso", true, estimator.PredictorKind}, {"lasso", false, estimator.SelectorKind}, {"lasso:keep=3", true, estimator.SelectorKind}} {
		if spec, err := registry.Resolver.ParseSpec(c.text, c.isFinal); err != nil || spec.Method.Kind != c.expected {
			t.Errorf("%+v gives %v (%v)", c, spec.Method, err)
		}
	}
}

func ExampleResolver_ParseSpec() {
	spec, _ := registry.Resolver.ParseSpec("rfe:keep=8,model=(svm:c=10)", false)
	fmt.Println(spec.Settings["keep"], spec.Children[0].Method.ID, spec.Children[0].Settings["c"])
	// Output: 8 svm 10
}
