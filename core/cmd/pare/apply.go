package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/run/schema"
	"pare/core/table"
	"pare/core/table/load"
)

func applyModel(ctx context.Context, in *invocation) error {
	modelPath := in.popPositional()
	in.defineDataFlags()
	options := run.ApplyOptions{Mapping: map[string]string{}}
	in.flags.Func("map", "MODEL_COLUMN=FILE_COLUMN: use a column that has another name in the new file; may be repeated.", func(pair string) error {
		modelColumn, fileColumn, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("expected MODEL_COLUMN=FILE_COLUMN")
		}
		options.Mapping[modelColumn] = fileColumn
		return nil
	})
	paths, err := in.parseFlags()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(modelPath)
	if modelPath == "" {
		return usageError("name a model file first")
	} else if err != nil {
		return usageError(fmt.Sprintf("name a model file first (%v)", err))
	}
	model, err := run.ParseModel(ctx, text)
	if err != nil {
		return fmt.Errorf("%s: %w", modelPath, err)
	}
	options.Import = in.recipe.Import
	for _, flag := range in.roleFlags {
		switch flag.role {
		case table.Identifier:
			options.IDColumn = flag.columns
		case table.Outcome:
			options.OutcomeColumn = flag.columns
		}
	}
	t, _, err := model.NewMatcher(options).ReadTable(func(settings table.Import) (*table.Table, *load.Report, error) {
		return in.readTable(ctx, paths, settings)
	})
	if err != nil {
		return err
	}
	included, err := recipe.View{Exclude: in.recipe.Exclude}.ApplyToTable(t)
	if err != nil {
		return err
	}
	if t, err = in.recipe.FilterRows(t, included); err != nil {
		return err
	}
	res, err := model.ApplyToTable(ctx, t, options)
	if missing, ok := errors.AsType[*schema.MissingColumnsError](err); ok && len(missing.Unused) > 0 {
		return fmt.Errorf("%w with --map %q", err, missing.Missing[0]+"=COLUMN")
	} else if err != nil {
		return err
	}
	res.Notices = (&table.Table{Notices: res.Notices, NoticeFixes: res.NoticeFixes}).FormatNotices()
	if res.Validation != nil {
		for _, t := range res.Validation.Tables {
			// The points of curves are for files, not for reading.
			if in.format != "text" || in.outputDirectory != "" || slices.Contains([]string{"validation", "confusion", "shift"}, t.Name) {
				res.Tables = append(res.Tables, t)
			}
		}
	}
	res.Sections = nil // without sections, every row is printed
	return in.printResult(res.Result)
}
