package run_test

import (
	"testing"

	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
)

// FuzzMatchNewFile checks that any file gives an error or a value for every row of every input.
func FuzzMatchNewFile(f *testing.F) {
	var models []*run.Model
	for _, text := range [][]byte{
		training{roles: map[string]table.Role{"note": table.Feature}}.fitModel(f, generateMixedTraining()),
		training{model: "naive-bayes"}.fitModel(f, generateMessages("")),
	} {
		model, err := run.ParseModel(f.Context(), text)
		if err != nil {
			f.Fatal(err)
		}
		models = append(models, model)
	}
	f.Add("id,age,lead,site,region,note,class\n007,999,<0.05,01,NA,mild cough,low\n7,4.5,\"1,250\",a3,eu,,other\n")
	f.Add("x\tp1\tp2\nage\t1\t2\nlead\t3\t4\nsite\t1\t2\nregion\tEU\tAS\nnote\ta\tb\n")
	f.Add("Hi, lunch tomorrow\n\"Free\" prize\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, model := range models {
			matcher := model.NewMatcher(run.ApplyOptions{})
			data, _, err := matcher.ReadTable(func(settings table.Import) (*table.Table, *load.Report, error) {
				return load.ReadTable(t.Context(), []load.File{load.NewMemoryFile("new.csv", []byte(text))}, settings, load.Options{})
			})
			if err != nil {
				continue
			}
			if match, err := matcher.MatchTable(data); err == nil {
				for _, input := range match.Inputs {
					if cellCount := len(input.Values) + len(input.Text); cellCount != data.RowCount {
						t.Errorf("%s has %d cells, expected %d", input.Name, cellCount, data.RowCount)
					}
				}
			}
		}
	})
}
