package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/modelfile"
	"pare/core/format/recipe"
	"pare/core/modelcard"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/run/schema"
	"pare/core/table"
)

// Model is an opened model file.
type Model struct {
	File   *modelfile.File
	fitted *pipeline.Fitted
}

// PredictsOutcome reports whether the last step is supervised and makes predictions.
func (m *Model) PredictsOutcome() bool {
	_, isPredictor := m.fitted.LastModel().(estimator.Predictor)
	return isPredictor
}

// getFormatVersion returns the version of a fitted model's JSON. A method raises
// it, by defining FormatVersion on its model, when an older release would misread
// that JSON.
func getFormatVersion(model estimator.Model) int {
	if versioned, ok := model.(interface{ FormatVersion() int }); ok {
		return versioned.FormatVersion()
	}
	return 1
}

// encodeModel fits p on data, which holds rows of t, and returns the model file's text.
// calibrated may be nil, which only undoes any class weights and oversampling.
func encodeModel(ctx context.Context, t *table.Table, data *dataset.Dataset, p pipeline.Pipeline, calibrated *calibration.Calibration, groupNames []string, r *recipe.Recipe) ([]byte, error) {
	if p.IsSupervised() {
		data = data.DropUnlabelled()
	}
	fitted, err := pipeline.Fitter{Resolver: registry.Resolver, Train: data, Seed: r.Seed, ExpectsMissingValues: true}.FitOne(ctx, p)
	if err != nil {
		return nil, err
	}
	file := describeSchema(t, data, fitted.RequiredColumns(), r.Import)
	if file.GroupNames = groupNames; len(file.Classes) == 2 {
		file.PositiveClass = r.Settings["positive"]
	}
	if file.Title, file.Calibration = p.Title(), calibrated; calibrated == nil && fitted.PriorRatios != nil {
		file.Calibration = calibration.FromPriorRatios(fitted.PriorRatios)
	}
	for _, step := range fitted.Steps {
		model, err := json.Marshal(step.Model)
		if err != nil {
			return nil, err
		}
		file.Steps = append(file.Steps, modelfile.Step{Method: step.Method.ID, Version: getFormatVersion(step.Model), Settings: step.Settings, Model: model,
			BypassedColumns: step.BypassedColumns, IsSkipped: step.IsSkipped})
	}
	return file.EncodeJSON()
}

// describeSchema returns a model file without steps for data, which holds rows of
// t. neededIndices lists the columns of data that a new file must have.
func describeSchema(t *table.Table, data *dataset.Dataset, neededIndices []int, settings table.Import) modelfile.File {
	file := modelfile.File{
		DataHash: t.Hash, ColumnCount: len(t.Columns), Classes: data.Classes,
		Import: table.Import{Missing: settings.Missing, Decimal: settings.Decimal, Dates: settings.Dates, Censored: settings.Censored},
	}
	if id := cmp.Or(t.FindByRole(table.Identifier), t.FindByRole(table.Group)); id != nil {
		file.IDColumn = id.Name
	}
	if group := t.FindByRole(table.Group); group != nil {
		file.GroupColumn = group.NameInFile()
	}
	if outcome := t.FindByRole(table.Outcome); outcome != nil {
		file.Outcome, file.OutcomeFormat = outcome.Name, schema.CopyCellFormat(outcome)
		// A study that searches for one class merges the others into a class that the table lacks.
		_, tableClasses := dataset.EncodeClasses(outcome, t.RowCount)
		file.OneVersusRest = len(data.Classes) == 2 && !slices.Contains(tableClasses, data.Classes[0])
	}
	isTime := map[string]bool{}
	for j := range t.Columns {
		if t.Columns[j].Kind == table.Time {
			isTime[t.Columns[j].Name] = true
		}
	}
	isNeeded := make([]bool, len(data.Columns))
	for _, j := range neededIndices {
		isNeeded[j] = true
	}
	for j, column := range data.Columns {
		if column.Kind == table.Numeric && isTime[column.Name] {
			column.Kind = table.Time
		}
		if file.Inputs = append(file.Inputs, schema.DescribeInput(&column, isNeeded[j])); isNeeded[j] && file.Outcome != "" {
			file.Inputs[j].Distribution = modelcard.DescribeDistribution(&data.Columns[j], data.RowCount)
		}
		file.Import.Decimal = cmp.Or(file.Import.Decimal, schema.CopyCellFormat(&column).Decimal)
	}
	schema.DescribeDerivations(&file, t)
	for _, source := range file.Sources {
		file.Import.Decimal = cmp.Or(file.Import.Decimal, source.Format.Decimal)
	}
	file.Import.Decimal = cmp.Or(file.Import.Decimal, "point")
	return file
}

// ParseModel opens a model file of any version, and refuses one that is damaged.
func ParseModel(ctx context.Context, text []byte) (*Model, error) {
	file, err := modelfile.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	model := &Model{File: file, fitted: new(pipeline.Fitted)}
	for _, stored := range file.Steps {
		definition, err := registry.Resolver.FindMethod(stored.Method, stored.Settings["keep"] == "")
		if err != nil {
			return nil, fmt.Errorf("this model file uses the method %q, which this Pare lacks: update Pare to use it", stored.Method)
		}
		step := pipeline.FittedStep{Spec: estimator.Spec{Method: definition, Settings: stored.Settings}, Model: definition.NewModel(), BypassedColumns: stored.BypassedColumns}
		if stored.IsSkipped {
			step.SkipFit()
		}
		if stored.Version > getFormatVersion(step.Model) {
			return nil, fmt.Errorf("this model file has version %d of %s, from a newer Pare: update Pare to use it", stored.Version, stored.Method)
		}
		if err := json.Unmarshal(stored.Model, step.Model); err != nil {
			return nil, modelfile.ErrDamaged
		}
		model.fitted.Steps = append(model.fitted.Steps, step)
	}
	if predictor, ok := model.fitted.LastModel().(estimator.Predictor); ok && file.Calibration != nil {
		model.fitted.Steps[len(file.Steps)-1].Model = calibration.Predictor{Predictor: predictor, Calibration: file.Calibration}
	}
	if file.Version == 1 {
		err = model.checkAdapters(ctx)
	}
	if err != nil {
		return nil, err
	}
	return model, nil
}

// recoverFromDamage, when deferred, turns a panic into modelfile.ErrDamaged. Only
// steps whose shapes do not match can index out of bounds.
func recoverFromDamage(err *error) {
	if recover() != nil {
		*err = modelfile.ErrDamaged
	}
}

// checkAdapters passes a row of missing values through the steps, and fails if
// one receives a kind of input that it does not accept. That detects a deleted
// imputer or encoder in a file without a checksum.
func (m *Model) checkAdapters(ctx context.Context) (err error) {
	defer recoverFromDamage(&err)
	data := dataset.NewFeatures(1, nil)
	data.Columns = make([]table.Column, 0, len(m.File.Inputs))
	for _, input := range m.File.Inputs {
		column := table.Column{Name: input.Name, Kind: input.Kind, Role: table.Feature, Levels: input.Levels, Values: []float64{math.NaN()}}
		if input.Kind == table.Text {
			column.Values, column.Text = nil, []string{""}
		}
		data.Columns = append(data.Columns, column)
	}
	for _, step := range m.fitted.Steps {
		if data.InputTags()&^step.Method.Accepts != 0 {
			return modelfile.ErrDamaged
		}
		if transformer, ok := step.Model.(estimator.Transformer); ok {
			if data, err = transformer.Transform(ctx, data); err != nil {
				return err
			}
		}
	}
	return nil
}
