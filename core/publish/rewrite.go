package publish

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"pare/core/dataset"
	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/task"
)

// RewriteRun returns the table to publish, and the recipe that gives on it the numbers that r gives on env. The table
// has only the rows of env.Table, and neither the file's name nor its notices. tickedNames lists the columns to copy
// whatever their default Treatment.
func RewriteRun(ctx context.Context, env *task.Env, r *recipe.Recipe, tickedNames []string) (*table.Table, *recipe.Recipe, error) {
	p, err := newPublisher(ctx, env, r)
	if err != nil {
		return nil, nil, err
	}
	isTicked := make(map[string]bool, len(tickedNames))
	for _, name := range tickedNames {
		isTicked[name] = true
	}
	published, rewritten := &table.Table{RowCount: p.prepared.RowCount}, p.recipe
	rewritten.Import, rewritten.View = table.Import{}, recipe.View{}
	for j, entry := range p.entries {
		source := &p.prepared.Columns[j]
		switch {
		case entry.Treatment == Copied || isTicked[entry.Name]:
			published.Columns = append(published.Columns, copyColumn(source, published.RowCount))
		case entry.Treatment == Numbered:
			published.Columns = append(published.Columns, p.numberColumn(source))
		default:
			continue
		}
		if source.IsForced {
			rewritten.Force = append(rewritten.Force, source.Name)
		}
	}
	return published, rewritten, pinRoles(published, &rewritten.View)
}

// copyColumn returns the stored fields of source, without the levels that only omitted rows have.
func copyColumn(source *table.Column, rowCount int) table.Column {
	c := *source
	c.OriginalName, c.Derivation, c.IsForced = "", nil, false
	if c.Kind != table.Categorical {
		return c
	}
	if c.Role != table.Feature {
		c.Values, c.Levels = rankCells(source, rowCount)
		return c
	}
	// Smoothing and indicator columns depend on a feature's number of levels, so an unused one is renamed, not removed.
	c.Levels = slices.Clone(c.Levels)
	for level, count := range source.LevelCounts() {
		if count == 0 {
			c.Levels[level] = fmt.Sprintf("(unused level %d)", level+1)
		}
	}
	return c
}

// rankCells returns each cell's index among the distinct values of c in ascending order, or NaN if it is missing,
// and the text of those values.
func rankCells(c *table.Column, rowCount int) (ranks []float64, names []string) {
	labels, names := dataset.EncodeClasses(c, rowCount)
	ranks = make([]float64, rowCount)
	for i, label := range labels {
		if ranks[i] = float64(label); label == dataset.Unlabelled {
			ranks[i] = math.NaN()
		}
	}
	return ranks, names
}

// numberColumn replaces the cells of source by sequence numbers from 1. An identifier is numbered in row order. Groups
// and times are numbered by rank, because folds depend on their order.
func (p *publisher) numberColumn(source *table.Column) table.Column {
	c := table.Column{Name: source.Name, Role: source.Role, RoleReason: source.RoleReason}
	if source.Role == table.Identifier && source != p.timeColumn {
		c.Kind, c.Text = table.Text, listSequenceNumbers(p.prepared.RowCount)
		return c
	}
	ranks, names := rankCells(source, p.prepared.RowCount)
	if c.Values = ranks; source != p.timeColumn {
		c.Kind, c.Levels = table.Categorical, listSequenceNumbers(len(names))
		return c
	}
	c.Kind = table.Numeric
	for i := range ranks {
		ranks[i]++
	}
	return c
}

func listSequenceNumbers(count int) []string {
	numbers := make([]string, count)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return numbers
}

// pinRoles adds to view.Roles each role of published that preparation would otherwise change. It overrides no other,
// because an override clears the role's reason, which clustering reads.
func pinRoles(published *table.Table, view *recipe.View) error {
	view.Roles = map[string]table.Role{}
	// Forcing fails on a column that has lost its role, so it is left out until the roles are pinned.
	unforced := recipe.View{Roles: view.Roles}
	for {
		prepared, _, err := unforced.PrepareTable(published)
		if err != nil {
			return err
		}
		pinnedCount := len(view.Roles)
		for j := range published.Columns {
			if c := &published.Columns[j]; c.Role != prepared.Columns[j].Role {
				view.Roles[c.Name] = c.Role
			}
		}
		if len(view.Roles) > pinnedCount {
			continue
		}
		if group := published.FindByRole(table.Group); group != nil && group.MissingCount() != prepared.FindByRole(table.Group).MissingCount() {
			return fmt.Errorf("the empty cells of the group column %q would be filled from the row above in the published table: fill them in, or exclude their rows", group.Name)
		}
		return nil
	}
}
