package explore

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"pare/core/kernel"
	"pare/core/result"
)

// Analysis holds the tasks' outputs and the display options.
type Analysis struct {
	Model *Model
	// These three are nil until they are known.
	Colouring              *Colouring
	Correlations, Rankings *result.Table

	// Axes are the components, from 0, along X, Y and Z.
	Axes             [3]int
	Ellipses, Biplot bool
	// ConfidenceLevel is the fraction of normally distributed rows within each outlier limit.
	ConfidenceLevel float64
}

// ScoresTable has one row for each row in view, in order. The charts over it can select rows.
const ScoresTable = "scores"

// The indices of the sections in the result of an Analysis.
const (
	ScoresSection = iota
	OutliersSection
	ComponentsSection
	ColumnsSection
)

// BuildResult returns the analysis as tables and charts. It does not copy the scores.
func (a Analysis) BuildResult() *result.Result {
	m := a.Model
	a.Axes = m.ClampAxes(a.Axes)
	res := &result.Result{Title: "A first look", Notices: m.Notices, Methods: m.Preparation.PrependMethods(a.describeMethods())}
	points := a.addScores(res)
	res.Sections = []result.Section{a.buildScoresSection(points), a.buildOutliersSection(res, points), a.buildComponentsSection(res), {}}
	a.SetColumnsSection(res)
	shown := min(2, len(m.VarianceRatios))
	res.Verdict = slices.Insert(res.Verdict, 0, fmt.Sprintf("%s %s of the variance in %s.",
		[]string{"The one component holds", "The first two components hold"}[shown-1],
		result.AsPercent.FormatValue(kernel.SumVector(m.VarianceRatios[:shown])), result.FormatCount(len(m.Columns), "column")))
	return res
}

// ClampAxes returns axes if the model has all those components, and otherwise the first ones.
func (m *Model) ClampAxes(axes [3]int) [3]int {
	if last := len(m.Scores) - 1; slices.Max(axes[:]) > last {
		return [3]int{0, min(1, last), min(2, last)}
	}
	return axes
}

// FormatComponentName returns the name of component k, counted from 0.
func FormatComponentName(k int) string { return "PC" + strconv.Itoa(k+1) }

func newNumberColumn(format result.Format, name, title string, values []float64) result.Column {
	return result.Column{Name: name, Title: title, Format: format, Numbers: values}
}

func newTextColumn(name, title string, cells []string) result.Column {
	return result.Column{Name: name, Title: title, Format: result.AsText, Text: cells}
}

// addScores adds the table of rows, and returns what the charts over it have in common.
func (a Analysis) addScores(res *result.Result) result.Chart {
	m := a.Model
	t := res.AddTable(ScoresTable, "Scores", newNumberColumn(result.AsCount, "row", "Row", m.RowNumbers))
	t.PerRow = true
	points := result.Chart{Kind: result.Scatter, Table: t.Name, Label: "row"}
	if m.IDs != nil {
		t.Columns, points.Label = append(t.Columns, newTextColumn("id", m.IDName, m.IDs)), "id"
	}
	if c := a.Colouring; c != nil {
		t.Columns = append(t.Columns, c.toResultColumn())
		if c.Groups != nil {
			points.Series = "colour"
		} else {
			points.Shade = "colour"
		}
	}
	for k, scores := range m.Scores {
		t.Columns = append(t.Columns, newNumberColumn(result.AsNumber, FormatComponentName(k), FormatComponentName(k)+" ("+result.AsPercent.FormatValue(m.VarianceRatios[k])+")", scores))
	}
	t.Columns = append(t.Columns, newNumberColumn(result.AsNumber, "t2", "Hotelling's T²", m.T2), newNumberColumn(result.AsNumber, "q", "Q residual", m.Q))
	return points
}

func (a Analysis) buildScoresSection(points result.Chart) result.Section {
	points.X, points.Y = FormatComponentName(a.Axes[0]), FormatComponentName(a.Axes[1])
	if len(a.Model.Scores) == 1 {
		points.X = "row"
	}
	planar := points
	planar.Title, planar.Ellipses = "Scores", a.Ellipses && len(a.Model.Scores) > 1
	if planar.Ellipses {
		planar.Note = "An ellipse would hold 95 % of a normally distributed group. "
	}
	if a.Biplot && len(a.Model.Scores) > 1 {
		planar.Title, planar.Arrows = "Biplot", arrowsTable
		planar.Note += "The arrows are the largest loadings, all stretched alike."
	}
	section := result.Section{Title: "Rows", Charts: []result.Chart{planar}}
	if len(a.Model.Scores) >= 3 {
		points.Kind, points.Title, points.Z = result.Scatter3D, "Scores in 3-D", FormatComponentName(a.Axes[2])
		section.Charts = append(section.Charts, points)
	}
	return section
}

func (a Analysis) buildOutliersSection(res *result.Result, points result.Chart) result.Section {
	m, level := a.Model, result.AsNumber.FormatValue(100*a.ConfidenceLevel)+" %"
	points.Title, points.X, points.Y = "Hotelling's T² against Q", "t2", "q"
	points.Note = "Rows to the right are extreme within the " + result.FormatCount(m.KeptCount, "component") + " kept. Rows high up do not fit them."
	limitT2, limitQ := m.ComputeLimits(a.ConfidenceLevel)
	if !math.IsNaN(limitT2) {
		points.Guides = append(points.Guides, result.Guide{Label: "T² limit, " + level, Axis: "x", Value: limitT2})
	}
	if !math.IsNaN(limitQ) {
		points.Guides = append(points.Guides, result.Guide{Label: "Q limit, " + level, Axis: "y", Value: limitQ})
	}
	if len(points.Guides) < 2 {
		points.Note += " A limit is missing because these components leave nothing out, or most rows are the same: keep fewer."
	}
	t2, q, _ := m.FindOutliers(a.ConfidenceLevel)
	res.AddSummary("Of %s, %s beyond the %s limit for T² and %s beyond that for Q; among normally distributed rows, about %s would be beyond each.",
		result.FormatCount(len(m.T2), "row"), formatCountWithVerb(len(t2)), level, formatCountWithVerb(len(q)), result.AsCount.FormatValue((1-a.ConfidenceLevel)*float64(len(m.T2))))
	return result.Section{Title: "Outliers", Charts: []result.Chart{points}}
}

func formatCountWithVerb(n int) string {
	if n == 1 {
		return "1 is"
	}
	return result.FormatInteger(n) + " are"
}

// SetColumnsSection adds the correlations and rankings to res, which BuildResult returned while they were unknown.
func (a Analysis) SetColumnsSection(res *result.Result) {
	section := result.Section{Title: "Columns"}
	if t := a.Correlations; t != nil {
		res.Tables = append(res.Tables, t)
		section.Charts = []result.Chart{{Kind: result.Heatmap, Title: t.Title, Note: t.Note, Table: t.Name, X: "second", Y: "first", Z: "r"}}
	}
	if t := a.Rankings; t != nil {
		res.Tables, section.Tables = append(res.Tables, t), []string{t.Name}
	}
	res.Sections[ColumnsSection] = section
}

func (a Analysis) describeMethods() string {
	m, prepared := a.Model, "The columns were not scaled."
	if m.Steps != "" {
		prepared = "The columns were prepared by these steps: " + m.Steps + "."
	}
	return fmt.Sprintf("%s Principal components were computed from the %s and %s, centred. "+
		"Hotelling's T² and the squared residual Q were measured with %s, explaining %s of the variance. "+
		"The limit for T² is from its beta distribution for fitted rows (Tracy, Young and Mason, 1992), and that for Q from "+
		"a normal distribution of its cube root (Hubert, Rousseeuw and Vanden Branden, 2005), fitted by the median and the median absolute deviation.",
		prepared, result.FormatCount(len(m.T2), "row"), result.FormatCount(len(m.Columns), "column"),
		result.FormatCount(m.KeptCount, "component"), result.AsPercent.FormatValue(kernel.SumVector(m.VarianceRatios[:m.KeptCount])))
}
