package selection

import (
	"strconv"

	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// Explain implements estimator.Explainer, with the tables scores, elbow and groups. For a fixed cluster count the
// elbow table has no rows and no chart.
func (m *Ensemble) Explain() estimator.Explanation {
	e := estimator.Explanation{Tables: []*result.Table{m.buildScoresTable(), m.buildElbowTable(), m.buildGroupsTable()}}
	e.Charts = append(e.Charts, result.Chart{
		Kind: result.Scatter, Title: "The columns, grouped by their scores", Note: "Two of the four scaled scores that k-means saw.",
		Table: "scores", X: formatScaledColumnName(InfoGain), Y: formatScaledColumnName(ReliefF), Series: "group", Label: "column",
	})
	if len(m.Curve) > 0 {
		e.Charts = append(e.Charts, result.Chart{
			Kind: result.Line, Title: "The elbow sets the number of groups", Table: "elbow", X: "clusters", Y: "wss",
			Guides: []result.Guide{{Label: "Elbow", Axis: "x", Value: float64(len(m.Groups))}},
		})
	}
	e.Charts = append(e.Charts, result.Chart{
		Kind: result.Bar, Title: "The group with the least error is kept", Note: formatGroupLabel(m.Winner) + " wins.",
		Table: "groups", X: "group", Y: "rmse",
	})
	return e
}

func formatGroupLabel(g int) string { return "Group " + strconv.Itoa(g+1) }

func formatScaledColumnName(ranker *estimator.Method) string { return ranker.ID + "-scaled" }

func (m *Ensemble) buildScoresTable() *result.Table {
	columns := []result.Column{result.AsText.NewColumn("column", "Column"), result.AsText.NewColumn("group", "Group")}
	for _, ranker := range ensembleRankers {
		columns = append(columns, result.AsNumber.NewColumn(ranker.ID, ranker.Title))
	}
	for _, ranker := range ensembleRankers {
		columns = append(columns, result.AsScore.NewColumn(formatScaledColumnName(ranker), ranker.Title+", scaled"))
	}
	t, scaled := result.NewTable("scores", "Each column's scores", columns...), m.scaleScores()
	for g, group := range m.Groups {
		for _, j := range group {
			cells := []any{m.Names[j], formatGroupLabel(g)}
			for _, scores := range m.Scores {
				cells = append(cells, scores[j])
			}
			for _, scores := range scaled {
				cells = append(cells, scores[j])
			}
			t.AddRow(cells...)
		}
	}
	return t
}

func (m *Ensemble) buildElbowTable() *result.Table {
	t := result.NewTable("elbow", "The elbow", result.AsCount.NewColumn("clusters", "Groups"),
		result.AsNumber.NewColumn("wss", "Within-group sum of squares").WithHelp("How far the columns' scaled scores are from their group's mean."))
	for k, squares := range m.Curve {
		t.AddRow(k+1, squares)
	}
	return t
}

func (m *Ensemble) buildGroupsTable() *result.Table {
	t := result.NewTable("groups", "The groups of columns",
		result.AsText.NewColumn("group", "Group"), result.AsCount.NewColumn("size", "Columns"),
		result.AsScore.NewColumn("rmse", "RMSE").WithHelp("The root mean squared error of a neural network's class probabilities, cross-validated on real training rows."),
		result.AsText.NewColumn("winner", "Kept"), result.AsText.NewColumn("members", "Members"))
	t.Note = "The RMSE only chooses between the groups. The same rows were used to form them, so it is no estimate of the error on new rows."
	for g, group := range m.Groups {
		selected := "no"
		if g == m.Winner {
			selected = "yes"
		}
		t.AddRow(formatGroupLabel(g), len(group), m.RMSE[g], selected, result.FormatList(table.TakeElements(m.Names, group), 2*maxListedNames))
	}
	return t
}
