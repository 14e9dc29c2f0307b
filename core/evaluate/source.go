// Package evaluate runs resampling as tasks, so that workers share it: the
// candidates of a search, the leakage and permutation baselines, out-of-fold
// predictions, and refits on all rows.
package evaluate

import (
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/split"
	"pare/core/table"
	"pare/core/task"
)

// Source says which data set a worker derives from its table.
type Source struct {
	// TextColumn, if set, names the only feature, which is read as text whatever its role.
	TextColumn string
	// IsNumeric reads the outcome as numbers, not as classes.
	IsNumeric bool
	// TimeColumn, if set, names the column in whose order folds are contiguous.
	TimeColumn string
	// SampleRowCount, if not 0, is about how many rows LoadSample draws, with SampleSeed.
	SampleRowCount int
	SampleSeed     uint64
}

// LoadAllRows returns every row of the environment's table. A row that is alone in
// its class is unlabelled, since its class cannot be both learned and tested.
func (s Source) LoadAllRows(env *task.Env) (*dataset.Dataset, error) {
	d, err := env.Data()
	if s.TextColumn != "" {
		d, err = dataset.FromTable(selectTextColumn(env.Table, s.TextColumn))
	}
	if err != nil {
		return nil, err
	}
	d = d.WithFeatures(d.Features)
	if s.IsNumeric {
		d.Target = dataset.Target{Values: env.Table.FindByRole(table.Outcome).DenseValues(d.RowCount)}
	} else {
		d.Target = removeSingletonClasses(d.Target)
	}
	if s.TimeColumn != "" {
		d.Times = fillTimes(env.Table.FindColumn(s.TimeColumn).DenseValues(d.RowCount))
	}
	return d, nil
}

// LoadLabelled returns the rows of LoadAllRows that have an outcome.
func (s Source) LoadLabelled(env *task.Env) (*dataset.Dataset, error) {
	s.SampleRowCount, s.SampleSeed = 0, 0
	return task.GetCached(env, "evaluate", fmt.Sprint(s), func() (*dataset.Dataset, error) {
		d, err := s.LoadAllRows(env)
		if err != nil {
			return nil, err
		}
		return d.DropUnlabelled(), nil
	})
}

// LoadSample returns the rows that are resampled: those of LoadLabelled, or a stratified sample of whole groups of them.
func (s Source) LoadSample(env *task.Env) (*dataset.Dataset, error) {
	d, err := s.LoadLabelled(env)
	if err != nil || s.SampleRowCount == 0 || s.SampleRowCount >= d.RowCount {
		return d, err
	}
	return d.Memoize(s, func() (*dataset.Dataset, error) {
		unordered, fraction := d.WithFeatures(d.Features), float64(s.SampleRowCount)/float64(d.RowCount)
		unordered.Times = nil
		// A sample of a few large groups would be a sample of a few subjects, so those are sampled within.
		if float64(split.CountGroups(d))*fraction < minSampledGroupCount {
			unordered.Groups = nil
		}
		_, rows := split.PartitionRows(split.AssignProportional(unordered, []float64{fraction, 1 - fraction}, estimator.NewRand(s.SampleSeed, "sample")), 0)
		return d.TakeRows(rows), nil
	})
}

const minSampledGroupCount = 500

// removeSingletonClasses leaves target as it is if it would keep fewer than two classes
// or lose more than a fifth of its rows, so that the checks of such an outcome still see it whole.
func removeSingletonClasses(target dataset.Target) dataset.Target {
	counts, newLabels := target.ClassCounts(), make([]int, len(target.Classes))
	var kept dataset.Target
	for class, count := range counts {
		if newLabels[class] = dataset.Unlabelled; count > 1 {
			newLabels[class], kept.Classes = len(kept.Classes), append(kept.Classes, target.Classes[class])
		}
	}
	if removedCount := len(counts) - len(kept.Classes); removedCount == 0 || len(kept.Classes) < 2 || 5*removedCount > len(target.Labels) {
		return target
	}
	kept.Labels = slices.Clone(target.Labels)
	for i, label := range kept.Labels {
		if label != dataset.Unlabelled {
			kept.Labels[i] = newLabels[label]
		}
	}
	return kept
}

func selectTextColumn(t *table.Table, name string) *table.Table {
	selected := &table.Table{RowCount: t.RowCount}
	for _, c := range t.Columns {
		if c.Role == table.Outcome || c.Role == table.Group {
			selected.Columns = append(selected.Columns, c)
		} else if c.Name == name {
			selected.Columns = append(selected.Columns, table.Column{Name: name, Kind: table.Text, Role: table.Feature, Text: FormatCells(&c, t.RowCount)})
		}
	}
	return selected
}
