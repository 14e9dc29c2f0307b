package lesson

import (
	"slices"
	"strings"
	"testing"

	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/task"
)

// runLesson runs a built-in lesson, after applying modifyRecipe if it is not nil.
func runLesson(t *testing.T, id string, modifyRecipe func(*recipe.Recipe)) (*result.Result, *table.Table) {
	t.Helper()
	l, isBuiltIn, err := OpenLink(id)
	requireNoError(t, err)
	requireNoError(t, l.ValidateLesson())
	if !isBuiltIn {
		t.Fatalf("%s is not a ready lesson", id)
	}
	e, err := example.FindByID(l.Example)
	requireNoError(t, err)
	data, err := e.LoadTable()
	requireNoError(t, err)
	r := l.Recipe.Clone()
	if modifyRecipe != nil {
		modifyRecipe(r)
	}
	env, err := run.NewEnv(data, r.View)
	requireNoError(t, err)
	res, _, err := run.ExecuteRecipe(t.Context(), env, r, task.NewLocalRunner(env, 2), run.Watcher{})
	requireNoError(t, err)
	return res, data
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertClaim(t *testing.T, claim string, ok bool, evidence ...any) {
	t.Helper()
	if !ok {
		t.Errorf("it is not true that %s: %v", claim, evidence)
	}
}

func verdictContains(res *result.Result, substring string) bool {
	return strings.Contains(strings.Join(res.Verdict, " "), substring)
}

func findVariantValue(t *testing.T, res *result.Result, name, column string) float64 {
	t.Helper()
	variants := res.Table("variants")
	i := slices.Index(variants.Column("variant").Text, name)
	if i < 0 {
		t.Fatalf("no variant %q among %q", name, variants.Column("variant").Text)
	}
	return variants.Column(column).Numbers[i]
}

func TestScalingLesson(t *testing.T) {
	res, wine := runLesson(t, "scaling", func(r *recipe.Recipe) { r.Pipelines = append(r.Pipelines, "minmax") })
	assertClaim(t, "there are 178 wines of 13 measurements", wine.RowCount == 178 && len(wine.Columns) == 14)
	assertClaim(t, "proline passes 1,000 and hue stays under 2", slices.Max(wine.FindColumn("proline").Values) > 1000 && slices.Max(wine.FindColumn("hue").Values) < 2)
	assertClaim(t, "the verdict names proline", verdictContains(res, "proline alone"), res.Verdict)
	raw, standard, minmax := findVariantValue(t, res, "Raw", "ari"), findVariantValue(t, res, "Standardising", "ari"), findVariantValue(t, res, "Min-max scaling", "ari")
	assertClaim(t, "only scaled data recover the cultivars", raw < 0.5 && standard > 0.8 && minmax > 0.8, raw, standard, minmax)
	assertClaim(t, "the silhouette prefers the raw data", findVariantValue(t, res, "Raw", "silhouette") > findVariantValue(t, res, "Standardising", "silhouette")+0.2)
}

func TestPCAAgainstSPQRLesson(t *testing.T) {
	const pcaVariant, spqrVariant = "Min-max + PCA", "Min-max + SPQR"
	res, tumours := runLesson(t, "pca-vs-spqr", nil)
	assertClaim(t, "there are 569 samples of 30 measurements", tumours.RowCount == 569 && len(tumours.Columns) == 31)
	assertClaim(t, "one raw column drowns the rest", verdictContains(res, "worst area alone"), res.Verdict)
	pca, spqr := findVariantValue(t, res, pcaVariant, "dimensions"), findVariantValue(t, res, spqrVariant, "dimensions")
	assertClaim(t, "SPQR needs more dimensions than PCA, but under half of the columns", pca < spqr && spqr < 15, pca, spqr)

	twoFeatureResult, _ := runLesson(t, "pca-vs-spqr", func(r *recipe.Recipe) { r.Settings["keep"] = "2" })
	computeIncrease := func(column string) float64 {
		return findVariantValue(t, twoFeatureResult, spqrVariant, column) - findVariantValue(t, res, spqrVariant, column)
	}
	assertClaim(t, "two columns look far better in their own space", computeIncrease("own_silhouette") > 0.1, computeIncrease("own_silhouette"))
	assertClaim(t, "they are no better in all columns", computeIncrease("silhouette") < 0, computeIncrease("silhouette"))
}

func TestLeakageLesson(t *testing.T) {
	for seed := range uint64(2) {
		res, noise := runLesson(t, "leakage", func(r *recipe.Recipe) { r.Seed += seed })
		assertClaim(t, "there are 60 rows of 1,000 columns", noise.RowCount == 60 && len(noise.Columns) == 1001)
		assertClaim(t, "the verdict finds nothing", verdictContains(res, "Nothing beats the baseline") && verdictContains(res, "Leakage meter"), res.Verdict)
		honest, leaky := res.Table("leakage").Column("honest").Numbers, res.Table("leakage").Column("leaky").Numbers
		assertClaim(t, "honest scores are near 0.5", slices.Min(honest) > 0.35 && slices.Max(honest) < 0.65, honest)
		assertClaim(t, "leaky scores look fine", slices.Min(leaky) > 0.7 && slices.Max(leaky) > 0.8, leaky)
	}
}
