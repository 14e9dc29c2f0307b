// Package publish turns a run into a table and a recipe that reproduce it, and that hold only the rows and columns
// that it needs.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/task"
)

// Treatment is what publishing does with a column.
type Treatment int

// The treatments. A column that the user ticks is copied whatever its default.
const (
	Omitted  Treatment = iota
	Numbered           // its cells become sequence numbers
	Copied
)

// Inventory lists what publishing a run includes by default.
type Inventory struct {
	RowCount, SourceRowCount int
	// RowRanges lists the included rows, in ascending order.
	RowRanges []RowRange
	// Columns has an element for each column of the prepared table.
	Columns []ColumnEntry
}

// RowRange is the rows from First to Last inclusive, numbered from 1 in the table as read.
type RowRange struct{ First, Last int }

func (r RowRange) String() string {
	if r.First == r.Last {
		return strconv.Itoa(r.First)
	}
	return fmt.Sprintf("%d–%d", r.First, r.Last)
}

// ColumnEntry describes one column of the prepared table.
type ColumnEntry struct {
	Name      string
	Role      table.Role
	Treatment Treatment
	// SettingTitle is the title of the study's setting that names the column, or "".
	SettingTitle string
	// FirstCell is the original text of the first included row.
	FirstCell string
}

// BuildColumnTable returns a row for each column that is published if the columns in isTicked are ticked.
func (inventory Inventory) BuildColumnTable(isTicked map[string]bool) *result.Table {
	t := result.NewTable("published-columns", "", result.AsText.NewColumn("column", "Column"), result.AsText.NewColumn("role", "Role"), result.AsText.NewColumn("content", "Published as"))
	for _, c := range inventory.Columns {
		role := cmp.Or(strings.ToLower(c.SettingTitle), string(c.Role))
		if c.Treatment == Copied || isTicked[c.Name] {
			t.AddRow(c.Name, role, "its values")
		} else if c.Treatment == Numbered {
			t.AddRow(c.Name, role, "sequence numbers")
		}
	}
	t.Title = result.FormatInteger(t.Len()) + " of " + result.FormatCount(len(inventory.Columns), "column")
	return t
}

// InventoryTask returns the Inventory of a recipe, for a caller that does not hold the table.
var InventoryTask = task.DefineKind("publish inventory", buildInventory).MarkPerRow()

func buildInventory(ctx context.Context, env *task.Env, r *recipe.Recipe) (Inventory, error) {
	p, err := newPublisher(ctx, env, r)
	if err != nil {
		return Inventory{}, err
	}
	inventory := Inventory{RowCount: env.Table.RowCount, SourceRowCount: env.Preparation.SourceRowCount, Columns: p.entries}
	for i := range env.Table.RowCount {
		rowNumber, last := env.Table.SourceRow(i)+1, len(inventory.RowRanges)-1
		if last >= 0 && inventory.RowRanges[last].Last == rowNumber-1 {
			inventory.RowRanges[last].Last = rowNumber
		} else {
			inventory.RowRanges = append(inventory.RowRanges, RowRange{rowNumber, rowNumber})
		}
	}
	return inventory, nil
}

// publisher holds a run's prepared table and the default treatment of its columns.
type publisher struct {
	prepared *table.Table
	// recipe is planned, and its settings name columns as prepared does.
	recipe  *recipe.Recipe
	entries []ColumnEntry
	// timeColumn is the column whose order defines the folds, or nil.
	timeColumn *table.Column
}

// ErrNoTable reports a run that simulated its data.
var ErrNoTable = errors.New("this run simulated its data, so it has no table to publish: share its recipe, which gives everyone the same numbers")

const timeSetting = "time"

func newPublisher(ctx context.Context, env *task.Env, r *recipe.Recipe) (*publisher, error) {
	t := env.Table
	if t == nil {
		return nil, ErrNoTable
	}
	// Planning resolves every "auto", which the published columns alone might resolve differently.
	plan, err := run.PlanRecipe(ctx, env, r)
	if err != nil {
		return nil, err
	}
	s, _ := run.FindStudy(r.Study) // PlanRecipe has found it
	p := &publisher{prepared: t, recipe: plan.Recipe}
	settingTitles := map[*table.Column]string{}
	for _, param := range s.Params {
		name := p.recipe.Settings[param.Name]
		if param.Type != estimator.Column || name == "" || slices.Contains(param.Choices, name) {
			continue
		}
		if c := t.FindColumn(name); c != nil {
			p.recipe.Settings[param.Name], settingTitles[c] = c.Name, param.Title
			if param.Name == timeSetting {
				p.timeColumn = c
			}
		}
	}
	rowNames := t.FindByRole(table.Identifier)
	for j := range t.Columns {
		c := &t.Columns[j]
		entry := ColumnEntry{Name: c.Name, Role: c.Role, SettingTitle: settingTitles[c], FirstCell: c.FormatCell(0)}
		isReadByName := entry.SettingTitle != "" || slices.Contains(s.ReservedColumnNames, c.Name)
		switch {
		case c == p.timeColumn && (c.Role == table.Identifier || c.Role == table.Group):
			entry.Treatment = Numbered
		case isReadByName, c.Role == table.Outcome, c.Role == table.Feature && !s.IgnoresFeatures:
			entry.Treatment = Copied
		case c == rowNames, c.Role == table.Group:
			entry.Treatment = Numbered
		}
		p.entries = append(p.entries, entry)
	}
	return p, nil
}
