package linear

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/pipeline"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/table"
)

const (
	plsCitation = "Wold, Sjöström and Eriksson (2001), PLS-regression: a basic tool of chemometrics; " +
		"Dayal and MacGregor (1997), Improved PLS algorithms"
	// An automatic component count is cross-validated up to maxAutoComponents, on innerFoldCount folds.
	maxAutoComponents, innerFoldCount = 20, 5
)

// PLS is partial least squares regression, and PLS-DA for classes.
var PLS = newPLSMethod()

// newPLSMethod lets Fit refer to its own method, which a plain initialiser cannot.
func newPLSMethod() *estimator.Method {
	method := &estimator.Method{
		ID:    "pls",
		Title: "Partial least squares",
		Help: "Builds a few components that covary most with the outcome, and predicts from those; for classes this is PLS-DA. " +
			"It is the usual model for spectra and other strongly correlated columns. VIP scores say which columns the components rely on.",
		Citation: plsCitation,
		Kind:     estimator.PredictorKind,
		Params: estimator.Params{
			{
				Name: "components", Title: "Components", Type: estimator.Int, Default: numeric.Auto, Choices: []string{numeric.Auto}, Min: 1, Max: 1000,
				Help: "More follow the training rows more closely. Auto is the fewest, up to 20, whose five-fold error within the training rows is within 1 % of the least.",
			},
			normaliseParam,
		},
		Accepts:       dataset.Sparse,
		Targets:       dataset.AnyTarget,
		IsLinear:      true,
		PathParameter: "components",
		NewModel:      func() estimator.Model { return new(plsPredictor) },
		Cost: func(shape dataset.Shape, settings estimator.Settings) float64 {
			if count := settings.Float("components"); count > 0 {
				return estimatePLSCost(shape, count)
			}
			return (innerFoldCount + 1) * (estimatePLSCost(shape, maxAutoComponents) + 2*estimateDesignCost(shape) +
				min(maxAutoComponents, shape.ColumnCount)*(1e-5+shape.RowCount*countOutputs(shape)*5e-9))
		},
	}
	method.Fit = func(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
		count := settings.Int("components")
		if count == 0 {
			count = selectComponentCount(ctx, d, estimator.Spec{Method: method, Settings: settings})
		}
		fit, err := fitPLS(ctx, d, settings, count)
		return &plsPredictor{plsFit: fit}, err
	}
	return method
}

// PLSReducer replaces the columns by their partial least squares components.
var PLSReducer = &estimator.Method{
	ID:    "pls",
	Title: "PLS components",
	Help: "Replaces the columns by a few components that covary most with the outcome. " +
		"It usually needs fewer components than PCA, which ignores the outcome, but every column must still be measured.",
	Citation: plsCitation,
	Kind:     estimator.TransformerKind,
	Params: estimator.Params{
		{Name: "keep", Title: "Keep", Type: estimator.FeatureCount, Default: "2", Help: "A number of components (5), or a fraction (0.2) or percentage (20%) of the columns."},
		normaliseParam,
	},
	Accepts:       dataset.Sparse,
	Targets:       dataset.AnyTarget,
	MixesColumns:  true,
	PathParameter: "keep",
	Fit: func(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
		fit, err := fitPLS(ctx, d, settings, settings.KeepAmount("keep").ResolveCount(len(d.Columns)))
		return &plsReducer{fit}, err
	},
	NewModel: func() estimator.Model { return new(plsReducer) },
	Cost: func(shape dataset.Shape, settings estimator.Settings) float64 {
		return 2 * estimatePLSCost(shape, float64(settings.KeepAmount("keep").ResolveCount(int(shape.ColumnCount))))
	},
}

// plsFit is what the predictor and the reducer share.
type plsFit struct {
	estimator.Notes
	schema
	Components linearmodel.PLS `json:"components"`
}

func fitPLS(ctx context.Context, d *dataset.Dataset, settings estimator.Settings, componentCount int) (plsFit, error) {
	p := newProblem(d, settings)
	components, err := linearmodel.FitPLS(ctx, p.design, p.target, componentCount)
	if err != nil {
		return plsFit{}, err
	}
	return plsFit{schema: p.schema, Components: *components}, nil
}

func (m *plsFit) truncateComponents(count int) plsFit {
	return plsFit{schema: m.schema, Components: *m.Components.TruncateComponents(count)}
}

// selectComponentCount returns the smallest count whose cross-validated squared error, of the
// values or of the class indicators, is within 1 % of the least. Without a usable fold it returns 1.
func selectComponentCount(ctx *estimator.FitContext, d *dataset.Dataset, spec estimator.Spec) int {
	validation := resample.CrossValidation{Resolver: ctx.Resolver, Data: d}
	for count := 1; count <= min(maxAutoComponents, len(d.Columns)); count++ {
		validation.Pipelines = append(validation.Pipelines, pipeline.Pipeline{spec.WithSetting("components", count)})
	}
	squaredErrors := make([]float64, len(validation.Pipelines))
	// The only error is the context's, which the final fit returns too.
	_ = validation.RunSplits(ctx, resample.MakeFoldSplits(ctx.AssignFolds(d, innerFoldCount), 0), func(p *resample.SplitPrediction) {
		for k := 0; k < len(p.TestRows) && p.Err == nil; k++ {
			i := p.TestRows[k]
			for output, residual := range p.Row(k) {
				if d.Values != nil {
					residual -= d.Values[i]
				} else if output == d.Labels[i] {
					residual--
				}
				squaredErrors[p.PipelineIndex] += d.RowWeight(i) * residual * residual
			}
		}
	})
	limit := 1.01 * slices.Min(squaredErrors)
	return 1 + max(0, slices.IndexFunc(squaredErrors, func(sum float64) bool { return sum <= limit }))
}

type plsPredictor struct {
	plsFit
	// path is the fit that ModelAt truncated, if any. Its component scores are computed once for all its truncations.
	path *linearmodel.PLS
}

// ModelAt implements estimator.Path.
func (m *plsPredictor) ModelAt(count int) estimator.Model {
	return &plsPredictor{m.truncateComponents(count), cmp.Or(m.path, &m.Components)}
}

func (m *plsPredictor) computeOutputs(features *dataset.Features) [][]float64 {
	if m.path == nil {
		return m.Components.BuildModel().ComputeOutputs(features.Columns, features.RowCount)
	}
	scores, _ := features.Memoize(m.path, func() ([][]float64, error) { // cannot fail
		return m.path.Projection.ComputeOutputs(features.Columns, features.RowCount), nil
	})
	return m.Components.CombineScores(scores, features.RowCount)
}

// Predict implements estimator.Predictor. A class's decision score is the estimate of its
// indicator. The scores of a row sum to 1, so a class without training rows, at 0, never wins.
func (m *plsPredictor) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	outputs := m.computeOutputs(features)
	if len(m.Classes) == 0 {
		return estimator.NewNumericValues(outputs[0]), ctx.Err()
	}
	scores := kernel.NewVectors(len(m.Classes), features.RowCount)
	for k, output := range outputs {
		scores[m.Present[len(m.Present)-len(outputs)+k]] = output
	}
	if len(outputs) == 1 {
		kernel.ShiftScale(outputs[0], 1, -1, scores[m.Present[0]])
	}
	return estimator.NewDecisionScores(kernel.TransposeColumns(scores, features.RowCount), len(m.Classes)), ctx.Err()
}

// FeatureImportances implements estimator.ImportanceModel.
func (m *plsPredictor) FeatureImportances() []float64 {
	return m.Components.BuildModel().ComputeImportances()
}

// Explain implements estimator.Explainer.
func (m *plsPredictor) Explain() estimator.Explanation {
	explanation, note := m.plsFit.Explain(), "The regression on "+result.FormatCount(m.Components.ComponentCount(), "component")+"."
	explanation.Tables = append(explanation.Tables, m.tabulateCoefficients(m.Components.BuildModel(), "score", note))
	return explanation
}

// Explain implements estimator.Explainer, with the tables "vip" and "pls".
func (m *plsFit) Explain() estimator.Explanation {
	vip := result.NewTable("vip", "Variable importance in projection (VIP)",
		result.AsText.NewColumn("column", "Column"),
		result.AsCount.NewColumn("position", "Column number"),
		result.AsNumber.NewColumn("vip", "VIP").WithHelp("The column's weight in the components, by how much of the outcome each explains. Above 1 is more than average."))
	vip.Note = "The mean of the squared scores is 1." + describeListLimit(len(m.Names))
	scores := m.Components.ComputeVIP()
	for _, j := range listLargest(scores) {
		vip.AddRow(m.Names[j], j+1, scores[j])
	}
	components := result.NewTable("pls", "PLS components",
		result.AsCount.NewColumn("component", "Component"),
		result.AsPercent.NewColumn("explained", "Outcome variance explained").WithHelp("By this component and those above it, on the training rows."))
	for k := range m.Components.Explained {
		components.AddRow(k+1, kernel.SumVector(m.Components.Explained[:k+1]))
	}
	chart := result.Chart{
		Kind: result.Scatter, Title: "VIP by column", Table: vip.Name, X: "position", Y: "vip", Label: "column",
		Guides: []result.Guide{{Label: "Average", Axis: "y", Value: 1}},
	}
	return estimator.Explanation{Tables: []*result.Table{vip, components}, Charts: []result.Chart{chart}}
}

type plsReducer struct{ plsFit }

// ModelAt implements estimator.Path.
func (m *plsReducer) ModelAt(count int) estimator.Model {
	return &plsReducer{m.truncateComponents(count)}
}

// Transform implements estimator.Transformer. A fit without components gives one column of zeros.
func (m *plsReducer) Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error) {
	scores := m.Components.Projection.ComputeOutputs(features.Columns, features.RowCount)
	if len(scores) == 0 {
		scores = kernel.NewVectors(1, features.RowCount)
	}
	columns := make([]table.Column, len(scores))
	for k, values := range scores {
		columns[k] = dataset.NewNumericColumn("PLS"+strconv.Itoa(k+1), values)
	}
	projected := features.WithColumns(columns)
	projected.IsProjected = true
	return projected, ctx.Err()
}

func estimatePLSCost(shape dataset.Shape, componentCount float64) float64 {
	componentCount = min(componentCount, shape.RowCount, shape.ColumnCount)
	seconds := estimateDesignCost(shape) + componentCount*shape.ColumnCount*(1e-8+componentCount*secondsPerProduct)
	if !isSparse(shape) && shape.ColumnCount <= min(shape.RowCount, linearmodel.MaxPLSGramSize) {
		return seconds + estimateGramCost(shape)
	}
	return seconds + 2*componentCount*estimatePassCost(shape)
}
