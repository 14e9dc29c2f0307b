package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"pare/core/example"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/xlsx"
	"pare/core/task"
)

// listFiles returns the file at path or, for a directory, its non-hidden files.
func listFiles(path string, part load.Part) []load.File {
	entries, err := os.ReadDir(path)
	if err != nil { // not a directory; reading reports the error if it is not a file either
		return []load.File{load.NewDiskFile(path).WithPart(part)}
	}
	var all []load.File
	for _, e := range entries {
		if !e.IsDir() && !strings.HasPrefix(e.Name(), ".") {
			all = append(all, load.NewDiskFile(filepath.Join(path, e.Name())).WithPart(part))
		}
	}
	return all
}

// loadedData is a command's input data.
type loadedData struct {
	// env has a nil table if no data was given.
	env    *task.Env
	report *load.Report
}

// loadData parses the flags, reads the files or the example, and applies the roles.
func (in *invocation) loadData(ctx context.Context, isOptional bool) (s loadedData, err error) {
	paths, err := in.parseFlags()
	if err != nil {
		return s, err
	}
	var t *table.Table
	if !isOptional || len(paths) > 0 || in.exampleID != "" {
		if t, s.report, err = in.readTable(ctx, paths, in.recipe.Import); err != nil {
			return s, err
		}
		if err := in.assignRoles(t); err != nil {
			return s, err
		}
	}
	s.env, err = run.NewEnv(t, in.recipe.View)
	return s, err
}

// readTable reads the files at paths, or else the example, whose report is nil.
func (in *invocation) readTable(ctx context.Context, paths []string, settings table.Import) (*table.Table, *load.Report, error) {
	switch {
	case in.exampleID != "" && len(paths) > 0:
		return nil, nil, usageError("give a file or --example, not both")
	case in.exampleID != "":
		e, err := example.FindByID(in.exampleID)
		if err != nil {
			return nil, nil, err
		}
		t, err := e.LoadTable()
		return t, nil, err
	case len(paths) == 0:
		return nil, nil, usageError("name a file to read, or an --example")
	}
	var all []load.File
	for _, path := range paths {
		all = append(all, listFiles(path, load.Data)...)
	}
	return load.ReadTable(ctx, append(all, in.extraFiles...), settings, load.Options{Workbook: xlsx.ExtractSheet, Encodings: htmlindex.Get})
}

// assignRoles stores the role flags and --force in the recipe. --target, --group and --id take precedence over --ignore and
// --feature.
func (in *invocation) assignRoles(t *table.Table) error {
	t, err := in.recipe.DeriveColumns(t)
	if err != nil {
		return err
	}
	if in.forcedLists != nil {
		in.recipe.Force = nil
	}
	for _, list := range in.forcedLists {
		names, err := parseColumnList(t, list)
		if err != nil {
			return err
		}
		in.recipe.Force = append(in.recipe.Force, names...)
	}
	if len(in.roleFlags) > 0 && in.recipe.Roles == nil {
		in.recipe.Roles = map[string]table.Role{}
	}
	for _, isExclusiveRole := range []bool{false, true} {
		for _, f := range in.roleFlags {
			if isExclusiveRole == (f.role == table.Feature || f.role == table.Ignored) {
				continue
			}
			names, err := parseColumnList(t, f.columns)
			if err != nil {
				return err
			}
			for _, name := range names {
				in.recipe.Roles[name] = f.role
			}
		}
	}
	return nil
}

// parseColumnList parses a name, a range or a comma-separated list of those. An exact column name takes precedence,
// so names may contain commas and dots.
func parseColumnList(t *table.Table, text string) ([]string, error) {
	if t.FindColumn(text) != nil {
		return []string{text}, nil
	}
	tableNames := make([]string, len(t.Columns))
	for j := range tableNames {
		tableNames[j] = t.Columns[j].Name
	}
	var names []string
	for part := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(part, "..")
		if !isRange || slices.Contains(tableNames, part) {
			first, last = part, part
		}
		firstIndex, lastIndex := slices.Index(tableNames, first), slices.Index(tableNames, last)
		if firstIndex < 0 || lastIndex < 0 {
			return nil, fmt.Errorf("%s has no column %q: pare inspect lists its columns", t.Name, part)
		}
		names = append(names, tableNames[min(firstIndex, lastIndex):max(firstIndex, lastIndex)+1]...)
	}
	return names, nil
}
