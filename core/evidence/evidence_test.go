package evidence_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/evidence"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/table"
)

// computeByColumn returns the effects, p-values and FDRs in column order.
func computeByColumn(t *testing.T, d *dataset.Dataset) (effects, p, fdr []float64) {
	t.Helper()
	associations, err := evidence.ComputeAssociations(t.Context(), d, 1)
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(associations, func(a, b evidence.Association) int { return a.ColumnIndex - b.ColumnIndex })
	for _, a := range associations {
		effects, p, fdr = append(effects, a.Effect), append(p, a.P), append(fdr, a.FDR)
	}
	return effects, p, fdr
}

func newClassTarget(labels []int) dataset.Target {
	return dataset.Target{Labels: labels, Classes: []string{"a", "b", "c"}[:slices.Max(labels)+1]}
}

func TestStatisticsMatchSciPy(t *testing.T) {
	d := reference.LoadEvidenceData(t)
	for _, key := range []string{"two classes", "three classes", "number"} {
		expected := reference.Load[struct {
			Labels                  []int
			Values, Effects, P, FDR []float64
		}](t, "evidence", key)
		if d.Target = (dataset.Target{Values: expected.Values}); expected.Labels != nil {
			d.Target = newClassTarget(expected.Labels)
		}
		effects, p, fdr := computeByColumn(t, d)
		testkit.AssertNear(t, key+" effects", effects, expected.Effects, 1e-8)
		testkit.AssertNear(t, key+" p", p, expected.P, 1e-8)
		testkit.AssertNear(t, key+" FDR", fdr, expected.FDR, 1e-8)
		_, p, _ = computeByColumn(t, testkit.ConvertToSparse(d.SelectColumns([]int{0, 1, 2, 3})))
		testkit.AssertNear(t, key+" sparse p", p, expected.P[:4], 1e-8)
	}
}

// With two degrees of freedom, the tails of the F and chi-squared distributions have closed forms.
func TestTailProbabilitiesKeepTheirRelativeAccuracy(t *testing.T) {
	const rowCount = 600
	rows, labels := testkit.GenerateNoise(1, rowCount, 2), make([]int, rowCount)
	for i := range rows {
		labels[i] = i % 3
		rows[i][0], rows[i][1] = rows[i][0]+2*float64(labels[i]), float64(min(1, labels[i]))
	}
	d := testkit.NewLabelledData(rows, labels)
	d.Columns[1].Kind, d.Columns[1].Levels = table.Categorical, []string{"no", "yes"}
	effects, p, _ := computeByColumn(t, d)
	expected := []float64{(rowCount - 3) / 2.0 * math.Log(1-effects[0]*effects[0]), -rowCount / 2}
	testkit.AssertNear(t, "ln p", []float64{math.Log(p[0]), math.Log(p[1])}, expected, 1e-8)
}

func TestMatchedPairsGetThePairedTTest(t *testing.T) {
	d := reference.LoadEvidenceData(t)
	d.Target = newClassTarget(slices.Repeat([]int{0, 1}, d.RowCount/2))
	for i := range d.RowCount {
		d.Groups = append(d.Groups, i/2)
	}
	_, p, _ := computeByColumn(t, d)
	testkit.AssertNear(t, "p", p[:4], reference.Load[[]float64](t, "evidence", "paired p"), 1e-8)
}

func TestUntestableColumnsDoNotCountTowardsTheFDR(t *testing.T) {
	nan := math.NaN()
	d := testkit.NewLabelledData([][]float64{{0.1, nan, 1, 3}, {0.1, nan, 2, 4}, {0.1, nan, nan, 5}, {0.1, nan, 5, nan}, {0.1, nan, 7, nan}, {0.1, nan, 6, nan}}, []int{0, 0, 0, 1, 1, 1})
	if _, p, fdr := computeByColumn(t, d); !math.IsNaN(p[0]) || !math.IsNaN(p[1]) || !math.IsNaN(p[3]) || fdr[2] != p[2] {
		t.Errorf("p = %v, FDR = %v; expected only column 2 to be tested", p, fdr)
	}
}

const noiseRowCount, groupSize = 240, 8

// noiseDesign generates a column and an outcome that are independent of each other, but not between rows.
type noiseDesign struct {
	hasGroups, hasTimes    bool
	groupEffect, rowNoise  float64
	walkStep, trend        float64
	isOutcomeFixedPerGroup bool
}

func (n noiseDesign) generateSeries(rng *rand.Rand, isOutcome bool) []float64 {
	values, walk, offset := make([]float64, noiseRowCount), 0.0, 0.0
	for i := range values {
		if i%groupSize == 0 {
			offset = n.groupEffect * rng.NormFloat64()
		}
		walk += n.walkStep*rng.NormFloat64() + n.trend
		if values[i] = offset + walk; !isOutcome || !n.isOutcomeFixedPerGroup {
			values[i] += n.rowNoise * rng.NormFloat64()
		}
	}
	return values
}

// cutIntoTerciles returns each value's tercile.
func cutIntoTerciles(values []float64) []int {
	terciles := make([]int, len(values))
	sorted := slices.Sorted(slices.Values(values))
	for i, value := range values {
		rank, _ := slices.BinarySearch(sorted, value)
		terciles[i] = 3 * rank / len(values)
	}
	return terciles
}

// generateData returns a numeric and a categorical column, and an outcome of classCount classes, or a number for 0.
func (n noiseDesign) generateData(rng *rand.Rand, classCount int) *dataset.Dataset {
	categorical := table.Column{Kind: table.Categorical, Levels: []string{"low", "middle", "high"}}
	for _, tercile := range cutIntoTerciles(n.generateSeries(rng, false)) {
		categorical.Values = append(categorical.Values, float64(tercile))
	}
	d := &dataset.Dataset{Features: dataset.NewFeatures(noiseRowCount, []table.Column{dataset.NewNumericColumn("x", n.generateSeries(rng, false)), categorical})}
	if d.Values = n.generateSeries(rng, true); classCount > 0 {
		labels := cutIntoTerciles(d.Values)
		for i := range labels {
			labels[i] = min(labels[i], classCount-1)
		}
		d.Target = newClassTarget(labels)
	}
	for i := range noiseRowCount {
		if n.hasGroups {
			d.Groups = append(d.Groups, i/groupSize)
		}
		if n.hasTimes {
			d.Times = append(d.Times, float64(i))
		}
	}
	return d
}

func TestPValuesAreUniformOnDependentNoise(t *testing.T) {
	const tableCount = 400
	for name, design := range map[string]noiseDesign{
		"one outcome per group": {hasGroups: true, groupEffect: 2, rowNoise: 1, isOutcomeFixedPerGroup: true},
		"outcome varies":        {hasGroups: true, groupEffect: 2, rowNoise: 1},
		"random walk":           {hasTimes: true, walkStep: 0.3, rowNoise: 1},
		"common trend":          {hasTimes: true, walkStep: 0.1, trend: 0.02, rowNoise: 1},
		"groups in time":        {hasGroups: true, hasTimes: true, groupEffect: 1, walkStep: 0.2, rowNoise: 1},
	} {
		for _, classCount := range []int{0, 2, 3} {
			rng := rand.New(rand.NewPCG(1, uint64(classCount)))
			var rejectionRates, means [2]float64
			naiveRate := 0.0
			for range tableCount {
				d := design.generateData(rng, classCount)
				_, p, _ := computeByColumn(t, d)
				for j := range p {
					if means[j] += p[j] / tableCount; p[j] < 0.05 {
						rejectionRates[j] += 1.0 / tableCount
					}
				}
				d.Groups, d.Times = nil, nil
				if _, p, _ = computeByColumn(t, d); p[0] < 0.05 {
					naiveRate += 1.0 / tableCount
				}
			}
			// The limits are 3.5 standard errors from the values of a uniform distribution.
			summary := fmt.Sprintf("%s, %d classes: rejection rates %.3f (%.3f if rows are taken as independent), mean p %.3f", name, classCount, rejectionRates, naiveRate, means)
			if t.Log(summary); slices.Max(rejectionRates[:]) > 0.088 || slices.Min(rejectionRates[:]) < 0.012 || !(math.Abs(means[0]-0.5) < 0.051 && math.Abs(means[1]-0.5) < 0.051) || naiveRate < 0.2 {
				t.Error(summary)
			}
		}
	}
}

func TestAnEffectIsFoundDespiteDrift(t *testing.T) {
	d := noiseDesign{hasTimes: true, walkStep: 0.3, rowNoise: 1}.generateData(rand.New(rand.NewPCG(2, 2)), 0)
	for i, x := range d.Columns[0].Values {
		d.Values[i] += 0.5 * x
	}
	if _, p, _ := computeByColumn(t, d); p[0] > 1e-3 {
		t.Errorf("p = %v for a slope of 0.5", p[0])
	}
}

func BenchmarkComputeAssociations(b *testing.B) {
	for _, shape := range [][2]int{{200, 6000}, {100_000, 50}} {
		labels := slices.Repeat([]int{0, 1}, shape[0]/2)
		d := testkit.NewLabelledData(testkit.GenerateNoise(1, shape[0], shape[1]), labels)
		for _, groupSize := range []int{1, 4} {
			d.Groups = dataset.ListIndices(shape[0])
			for i := range d.Groups {
				d.Groups[i] /= groupSize
			}
			b.Run(fmt.Sprint(shape, groupSize), func(b *testing.B) {
				for b.Loop() {
					if _, err := evidence.ComputeAssociations(b.Context(), d, 1); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
