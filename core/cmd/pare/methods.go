package main

import (
	"context"
	"io"

	"pare/core/estimator"
	"pare/core/registry"
	"pare/core/result"
)

func listMethods(_ context.Context, in *invocation) error {
	in.defineOutputFlags()
	reference := in.flags.Bool("reference", false, "Print the whole methods reference, in Markdown.")
	ids, err := in.parseFlags()
	if err != nil {
		return err
	}
	if *reference {
		_, err := io.WriteString(in.stdout, registry.FormatReference())
		return err
	}
	res, text := &result.Result{}, result.AsText.NewColumn
	if len(ids) == 0 {
		t := res.AddTable("methods", "Methods", text("id", "Id"), text("kind", "Kind"), text("title", "Title"))
		for _, m := range registry.Resolver {
			t.AddRow(m.ID, string(m.Kind), m.Title)
		}
	}
	for _, id := range ids {
		m, err := registry.Resolver.FindMethod(id, true)
		if err != nil {
			return err
		}
		describeMethod(res, m, id, "Settings of "+id)
		if reducer, _ := registry.Resolver.FindMethod(id, false); reducer != m {
			describeMethod(res, reducer, id+"-reducer", "Settings of "+id+" in a pipeline")
		}
	}
	return in.printResult(res)
}

// describeMethod adds the description of m, and its settings as the table with that name and title.
func describeMethod(res *result.Result, m *estimator.Method, name, title string) {
	text := result.AsText.NewColumn
	res.AddSummary("%s. %s %s", m.Title, m.Help, m.Citation)
	t := res.AddTable(name, title, text("name", "Name"), text("default", "Default"), text("takes", "Takes"), text("help", "Help"))
	for _, p := range m.Params {
		t.AddRow(p.Name, p.Default, p.DescribeAllowedValues(), p.Help)
	}
}
