package run_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

// This example fits a model on Iris, exports it, and applies it to a new file.
func Example() {
	ctx := context.Background()
	iris := requireValue(requireValue(example.FindByID("iris")).LoadTable())
	r := recipe.New("compare")
	env := requireValue(run.NewEnv(iris, r.View))

	export := result.Export{Kind: result.FittedModel, Name: "iris", Pipeline: "info-gain:keep=2", Model: "logistic"}
	file := requireValue(run.ExportFile(ctx, env, r, task.NewLocalRunner(env, 1), export))
	var modelText bytes.Buffer
	if err := file.Write(&modelText); err != nil {
		log.Fatal(err)
	}

	model := requireValue(run.ParseModel(ctx, modelText.Bytes()))
	files := []load.File{load.NewMemoryFile("new.csv", []byte("petal width (cm);petal length (cm)\n0,2;1,4\n2,3;6,1\n"))}
	data, _, err := model.NewMatcher(run.ApplyOptions{}).ReadTable(func(settings table.Import) (*table.Table, *load.Report, error) {
		return load.ReadTable(ctx, files, settings, load.Options{})
	})
	if err != nil {
		log.Fatal(err)
	}
	application := requireValue(model.ApplyToTable(ctx, data, run.ApplyOptions{}))
	fmt.Println(application.Tables[0].Column("predicted").Text)
	// Output: [setosa virginica]
}

func requireValue[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
