package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/prepare"
)

// invocation holds one command's arguments and the values of its flags.
type invocation struct {
	command        command
	arguments      []string
	flags          *flag.FlagSet
	stdout, stderr io.Writer
	// flagSections maps the name of each flag that commands share to its heading in the help.
	flagSections map[string]string

	recipe *recipe.Recipe
	// roleFlags holds the role flags in order. Their column lists are resolved once the table is read.
	roleFlags []roleFlag
	// forcedLists holds the values of --force, which are resolved in the same way.
	forcedLists []string
	extraFiles  []load.File
	exampleID   string

	format, outputDirectory string
	workerCount             int
}

type roleFlag struct {
	role    table.Role
	columns string
}

func newInvocation(c command, arguments []string, stdout, stderr io.Writer) *invocation {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return &invocation{command: c, arguments: arguments, flags: flags, stdout: stdout, stderr: stderr, recipe: recipe.New(""), flagSections: map[string]string{}}
}

// popPositional removes and returns the first argument, or returns "" if it is a flag.
func (in *invocation) popPositional() string {
	if len(in.arguments) == 0 || strings.HasPrefix(in.arguments[0], "-") {
		return ""
	}
	argument := in.arguments[0]
	in.arguments = in.arguments[1:]
	return argument
}

// parseFlags parses flags at any position, and returns the positional arguments.
func (in *invocation) parseFlags() (positionals []string, err error) {
	for arguments := in.arguments; len(arguments) > 0; {
		if err := in.flags.Parse(arguments); errors.Is(err, flag.ErrHelp) {
			in.printHelp()
			return nil, err
		} else if err != nil {
			return nil, usageError(err.Error())
		}
		if arguments = in.flags.Args(); len(arguments) > 0 {
			positionals, arguments = append(positionals, arguments[0]), arguments[1:]
		}
	}
	return positionals, nil
}

// The headings of the help for flags that commands share.
const (
	selectionSection = "Rows and columns"
	importSection    = "Import settings"
	outputSection    = "Output"
)

// printHelp lists the command's own flags, and then the shared ones by section.
func (in *invocation) printHelp() {
	fmt.Fprintf(in.stdout, "usage: pare %s %s\n\n%s\n", in.command.name, in.command.arguments, in.command.help)
	for _, section := range []string{"", selectionSection, importSection, outputSection} {
		heading := "\n" + cmp.Or(section, "Settings") + ":\n"
		in.flags.VisitAll(func(f *flag.Flag) {
			if in.flagSections[f.Name] == section {
				fmt.Fprintf(in.stdout, "%s  --%s\n      %s\n", heading, f.Name, f.Usage)
				heading = ""
			}
		})
	}
}

// assignSection puts each defined flag that has no section yet in section.
func (in *invocation) assignSection(section string) {
	in.flags.VisitAll(func(f *flag.Flag) { in.flagSections[f.Name] = cmp.Or(in.flagSections[f.Name], section) })
}

func (in *invocation) defineOutputFlags() {
	in.format = "text"
	in.flags.Func("format", "text, json, or csv for the first table alone.", func(value string) error {
		if in.format = value; printers[value] == nil {
			return errors.New("give text, json or csv")
		}
		return nil
	})
	in.flags.StringVar(&in.outputDirectory, "out", "", "A directory for every table as CSV and, after a run, its recipe and exports.")
	in.assignSection(outputSection)
}

// defineDataFlags defines the flags of every command that reads a table.
func (in *invocation) defineDataFlags() {
	in.defineOutputFlags()
	for _, s := range load.Settings {
		help, set := s.Title+": "+s.Help+".", func(value string) error { return load.ApplySetting(&in.recipe.Import, s.Name, value) }
		if s.IsBoolean {
			in.flags.BoolFunc(s.Name, help, set)
			continue
		}
		separator := " Values: "
		for _, choice := range s.Choices {
			help, separator = help+separator+choice.Value, ", "
		}
		in.flags.Func(s.Name, help, set)
	}
	in.assignSection(importSection)
	const list = " Takes a name, names with commas between, or FIRST..LAST; may be repeated."
	for name, f := range map[string]roleFlag{
		"target":  {table.Outcome, "The outcome: a column of classes or numbers to predict."},
		"group":   {table.Group, "The column, such as a subject's id, whose rows stay in one fold."},
		"id":      {table.Identifier, "The column that names each row."},
		"ignore":  {table.Ignored, "Columns to leave out." + list},
		"feature": {table.Feature, "Columns to use although the data check left them out." + list},
	} {
		in.flags.Func(name, f.columns, func(columns string) error {
			in.roleFlags = append(in.roleFlags, roleFlag{f.role, columns})
			return nil
		})
	}
	for part, help := range map[load.Part]string{
		load.Labels:  "A second file whose columns are joined to the rows.",
		load.Columns: "A file of column annotations, with one row for each column.",
		load.Search:  "A file or directory of rows to search, for pca-dimensions; may be repeated.",
	} {
		in.flags.Func(string(part), help, func(path string) error {
			in.extraFiles = append(in.extraFiles, listFiles(path, part)...)
			return nil
		})
	}
	in.flags.Func("exclude", "Rows to leave out, numbered from 1, with commas between.", in.parseExcludedRows)
	in.definePreparationFlags(list)
	in.flags.StringVar(&in.exampleID, "example", "", "A built-in example to use in place of a file.")
	in.assignSection(selectionSection)
	in.flags.Uint64Var(&in.recipe.Seed, "seed", in.recipe.Seed, "The seed of every random choice.")
}

// definePreparationFlags defines a flag for each field of prepare.Steps. listHelp describes a list of columns.
func (in *invocation) definePreparationFlags(listHelp string) {
	steps := &in.recipe.Steps
	in.defineListFlag("derive", `A new column, such as "r = a / b", "s = a + b - c", "age = age(birth, visit)" or "band = cut(bmi, 25, 30)"; may be repeated.`, &steps.Derive)
	in.defineListFlag("where", `A condition that rows must meet, such as "Class in GC,HE" or "age >= 18"; may be repeated.`, &steps.Where)
	in.defineListFlag("column-where", `A condition that a column's annotations must meet, such as "QC_RSD < 20"; may be repeated.`, &steps.ColumnWhere)
	in.defineListFlag("force", "Columns to keep in every model."+listHelp, &in.forcedLists)
	in.flags.StringVar(&steps.ColumnLabel, "column-label", steps.ColumnLabel, "The column annotation that names the features in results.")
	in.flags.Func("max-missing", "The largest fraction of missing values in a feature, such as 0.2 or 20%.", func(text string) error {
		fraction, err := prepare.ParseFraction(text)
		steps.MaxMissing = &fraction
		return err
	})
}

func (in *invocation) parseExcludedRows(list string) error {
	for argument := range strings.SplitSeq(list, ",") {
		row, err := strconv.Atoi(strings.TrimSpace(argument))
		if err != nil {
			return errors.New("give row numbers, such as 3,17")
		}
		in.recipe.Exclude = append(in.recipe.Exclude, row)
	}
	return nil
}

// defineStudyFlags defines a flag for each of params, and --pipeline and --model if hasGrid.
func (in *invocation) defineStudyFlags(params estimator.Params, hasGrid bool) {
	in.defineDataFlags()
	in.flags.IntVar(&in.workerCount, "workers", runtime.NumCPU(), "How many cores to use. Results do not depend on it.")
	for _, p := range params {
		help := fmt.Sprintf("%s Takes %s; the default is %q.", p.Help, p.DescribeAllowedValues(), p.Default)
		set := func(value string) error {
			in.recipe.Settings[p.Name] = value
			return nil
		}
		if p.Type == estimator.Bool {
			in.flags.BoolFunc(p.Name, help, set)
		} else {
			in.flags.Func(p.Name, help, set)
		}
	}
	if hasGrid {
		in.defineListFlag("pipeline", "A pipeline to try; may be repeated. By default, Pare chooses them to suit the data.", &in.recipe.Pipelines)
		in.defineListFlag("model", "A model to try after each pipeline; may be repeated.", &in.recipe.Models)
	}
}

// defineListFlag defines a repeatable flag whose values replace the contents of list.
func (in *invocation) defineListFlag(name, help string, list *[]string) {
	var values []string
	in.flags.Func(name, help, func(value string) error {
		values = append(values, value)
		*list = values
		return nil
	})
}
