// Command pare runs Pare's methods and studies on files, from the same core as the page.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"pare/core/run"
	"pare/core/table"
	"pare/core/task"
)

type command struct {
	name, arguments, help string
	run                   func(context.Context, *invocation) error
}

var commands = []command{
	{"inspect", "FILE...", "Show how a file is read: its shape, and each column's type and role.", inspectTable},
	{"rank", "FILE... --target COL --by METHOD", "Score every column.", rankColumns},
	{"reduce", "FILE... --pipeline P", "Fit a pipeline and print the rows that it makes.", reduceRows},
	{"cluster", "FILE... [--pipeline P... --model M...]", "Find groups in the rows or, given pipelines or models, compare their clusterings (see --model kmeans --help).", clusterRows},
	{"compare", "FILE... [--target COL] [--pipeline P... --model M...]", "Find the fewest columns that predict the outcome or, given pipelines and models, compare those.", comparePipelines},
	{"study", "NAME FILE...", "Run a study. With no name, list the studies.", runStudy},
	{"run", "RECIPE FILE...", "Run a saved recipe.", runRecipe},
	{"apply", "MODEL FILE...", "Use a saved pipeline on new rows.", applyModel},
	{"methods", "[ID]", "List the methods, or show one's settings.", listMethods},
	{"serve", "[DIR]", "Serve the built site on this computer.", serveSite},
}

func main() {
	task.ConfigureGC(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := runCommand(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// runCommand runs one command and returns its exit code: 1 for a failure, 2 for a usage error.
func runCommand(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		printUsage(stdout)
		return 0
	}
	commandIndex := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if commandIndex < 0 {
		fmt.Fprintf(stderr, "pare: there is no command %q\n\n", args[0])
		printUsage(stderr)
		return 2
	}
	err := commands[commandIndex].run(ctx, newInvocation(commands[commandIndex], args[1:], stdout, stderr))
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if errors.Is(err, run.ErrNoOutcome) {
		err = fmt.Errorf("%w with --target COLUMN", err)
	}
	fmt.Fprintf(stderr, "pare: %v\n", err)
	if fixable, ok := errors.AsType[*table.FixError](err); ok {
		for _, fix := range fixable.Fixes {
			fmt.Fprintf(stderr, "  %s: --%s %q\n", fix.Title, fix.Setting, fix.Value)
		}
	}
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "usage: pare %s %s\nSee pare %[1]s --help.\n", args[0], commands[commandIndex].arguments)
		return 2
	}
	return 1
}

// usageError is an error in the command-line arguments.
type usageError string

func (m usageError) Error() string { return string(m) }

func printUsage(w io.Writer) {
	var text strings.Builder
	text.WriteString("Pare finds which way of paring down your data works best, and whether the difference is real.\n\n")
	for _, c := range commands {
		fmt.Fprintf(&text, "  pare %s %s\n      %s\n", c.name, c.arguments, c.help)
	}
	text.WriteString("\nA pipeline is written minmax+pca:keep=0.98, or none; a model is knn:k=1.\npare COMMAND --help lists a command's flags.\n")
	fmt.Fprint(w, text.String())
}
