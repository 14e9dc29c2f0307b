package clustering

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/methods/cluster"
	"pare/core/methods/groups"
	"pare/core/result"
	"pare/core/table"
)

// getNoun returns what the reference clusters are called, in the plural.
func (s *groupSearch) getNoun() string {
	if s.evidence.IsSeparated {
		return "groups"
	}
	return "segments"
}

func (s *groupSearch) buildResult(source *table.Table) *result.Result {
	res := &result.Result{}
	s.addVariantsTable(res)
	res.Tables = append(res.Tables, s.final.Tables...)
	s.addSelectionTable(res)
	reducers := addReducerTables(res)
	for _, v := range s.variants {
		reducers.addSpace(v.Title, v.Space, false)
	}
	addSections(res, append(s.final.listSections(result.AnswerTab, "The "+s.getNoun(), "", "clusters"),
		result.Section{
			Tab: result.ColumnsTab, Title: "Which columns are needed?", Tables: []string{"selected_columns"},
			Text: fmt.Sprintf("Columns were added one at a time until they told the %s apart.", s.getNoun()),
		},
		result.Section{
			Tab: result.PipelinesTab, Title: "Do PCA and SPQR find them too?", Tables: []string{"variants"},
			Text: "Each variant was clustered from scratch at the same count. Choose one under the verdict to see and export it.",
		},
		s.final.buildScoresSection(), reducerSection)...)
	s.addVerdict(res, source)
	addScaleItemNotice(res, source)
	s.addNotices(res)
	s.addControls(res)
	res.Methods = s.formatMethods()
	s.final.addExports(res, s.shown.spec)
	for _, v := range s.variants {
		if v.err == nil && v == s.shown && (v.Value == pcaComponents || v.Value == spqrColumns) {
			res.Exports = append(res.Exports, v.spec.Source.newExport(result.ReducedRows, "reduced-"+v.Value, "The reduced table: "+v.Title, ""))
		}
	}
	return res
}

func (s *groupSearch) addVariantsTable(res *result.Result) {
	t := res.AddTable("variants", "The variants", variantColumn, dimensionsColumn,
		result.AsCount.NewColumn("columns", "Columns to measure").WithHelp("How many of your columns the variant needs. PCA needs all of them."),
		result.AsScore.NewColumn("agreement", "Agreement").WithHelp("The adjusted Rand index between the variant's clusters and those from all columns: 1 if they are the same, 0 by chance."),
		result.AsText.NewColumn("verdict", "Against all columns").WithHelp(fmt.Sprintf("The clusters count as the same from an agreement of %v.", minReproducingARI)),
		commonColumn, ownColumn, ariColumn, nmiColumn, foundColumn)
	for index, v := range s.variants {
		verdict := "different clusters"
		switch {
		case v.err != nil:
			verdict = "failed"
		case index == 0:
			verdict = "reference"
		case v.reproducesReference():
			verdict = "same clusters"
		}
		t.AddRow(v.Title, v.Space.Dimensions, v.ColumnCount, v.ReferenceARI, verdict, v.Scores.CommonSilhouette, v.Scores.OwnSilhouette, v.Scores.ARI, v.Scores.NMI, v.Scores.ClusterCount)
	}
	if s.data.Labels == nil {
		deleteColumns(t, ariColumn.Name, nmiColumn.Name)
	}
}

func (s *groupSearch) addSelectionTable(res *result.Result) {
	t := res.AddTable("selected_columns", "The fewest columns that reproduce the "+s.getNoun(), result.AsCount.NewColumn("step", "Columns kept"), result.AsText.NewColumn("column", "Column"),
		result.AsPercent.NewColumn("recall", "Rows placed correctly").
			WithHelp("The mean over clusters of the share of rows that this and the earlier columns put back in their cluster. It is measured on the rows that chose the columns."),
		result.AsText.NewColumn("multimodal", "Several modes").WithHelp("Whether the column's own distribution has more than one peak."))
	for index, name := range s.evidence.SelectedNames {
		multimodal := "no"
		if slices.Contains(s.evidence.MultimodalNames, name) {
			multimodal = "yes"
		}
		t.AddRow(index+1, name, s.evidence.Recalls[index], multimodal)
	}
}

func (s *groupSearch) addVerdict(res *result.Result, source *table.Table) {
	res.AddSummary("%s", s.evidence.formatHeadline(s.final.Scores.ClusterCount, s.evidence.IsSeparated && s.shown.reproducesReference()))
	res.AddSummary("%s", strings.TrimSpace(s.formatSelection()+" "+s.formatReducers()))
	quality := s.final.formatSizes() + " " + s.final.formatStability()
	if outcome := source.FindByRole(table.Outcome); outcome != nil && !math.IsNaN(s.final.Scores.ARI) {
		quality += fmt.Sprintf(" They match %s with an ARI of %s (0 is chance, 1 is perfect).", outcome.Name, formatScore(s.final.Scores.ARI))
	}
	res.AddSummary("%s", strings.TrimSpace(quality))
	res.Verdict = slices.DeleteFunc(res.Verdict, func(sentence string) bool { return sentence == "" })
	if d := s.evidence.Dominance; d.isDominant() {
		res.AddDetail("Columns were scaled first: otherwise %s alone makes up %s of the squared distances.", d.Name, result.AsPercent.FormatValue(d.Fraction))
	}
}

func (s *groupSearch) formatSelection() string {
	names, columnCount := s.evidence.SelectedNames, s.countColumns()
	if len(names) == 0 || columnCount == 1 {
		return ""
	}
	subject, list := fmt.Sprintf("%d of your %s", len(names), result.FormatCount(columnCount, "column")), result.FormatList(names, maxListedNames)
	switch recall := s.evidence.Recalls[len(names)-1]; {
	case recall < groups.TargetRecall:
		return fmt.Sprintf("With %s (%s), %.0f %% of the rows are placed correctly.", subject, list, math.Floor(100*recall))
	case len(names) == columnCount:
		return fmt.Sprintf("Every column is needed to tell the %s apart: %s.", s.getNoun(), list)
	case len(names) == 1:
		return fmt.Sprintf("%s tells the %s apart: %s.", subject, s.getNoun(), list)
	}
	return fmt.Sprintf("%s tell the %s apart: %s.", subject, s.getNoun(), list)
}

func (s *groupSearch) formatReducers() string {
	var same, different []string
	for _, v := range s.variants {
		phrase := fmt.Sprintf("%s (%s)", v.Title, result.FormatCount(v.ColumnCount, "column"))
		if v.Value == pcaComponents {
			phrase = fmt.Sprintf("%s (%s)", v.Title, result.FormatCount(v.Space.Dimensions, "component"))
		}
		switch {
		case v.Value != pcaComponents && v.Value != spqrColumns || v.err != nil || s.countColumns() == 1:
		case v.reproducesReference():
			same = append(same, phrase)
		default:
			different = append(different, phrase)
		}
	}
	switch {
	case same != nil && different != nil:
		return fmt.Sprintf("The same %s are found after %s, but not after %s.", s.getNoun(), same[0], different[0])
	case same != nil:
		return fmt.Sprintf("The same %s are found after %s.", s.getNoun(), strings.Join(same, " and "))
	case different != nil:
		return fmt.Sprintf("The %s come out differently after %s.", s.getNoun(), strings.Join(different, " and "))
	}
	return ""
}

func (s *groupSearch) addNotices(res *result.Result) {
	if tested := s.reference.Source.Columns; tested != nil {
		omitted := slices.DeleteFunc(s.data.ColumnNames(), func(name string) bool { return slices.Contains(tested, name) })
		res.AddWarning(fmt.Sprintf("Free text is clustered only in a table with no other features, so %s was left out.", result.FormatList(omitted, maxListedNames)))
	}
	for _, v := range s.variants {
		if v.err != nil {
			res.AddNotices(fmt.Sprintf("The variant “%s” failed: %v.", v.Title, v.err))
		}
	}
	s.evidence.addNotices(res, s.data.RowCount)
	res.AddNotices(s.final.Notices...)
}

func (s *groupSearch) addControls(res *result.Result) {
	options := slices.DeleteFunc(slices.Clone(variantOptions), func(option result.ControlOption) bool {
		return s.isText() && option.Value != allColumns && option.Value != hierarchical
	})
	res.Controls = []result.Control{
		newCountControl(s.settings["clusters"], s.evidence, s.data.RowCount),
		{Setting: "variant", Title: "Variant", Value: s.shown.Value, Options: options},
	}
	if s.shown.Value == hierarchical {
		control := result.Control{Setting: "linkage", Title: "Linkage", Value: s.settings["linkage"]}
		for _, choice := range cluster.LinkageParam.Choices {
			control.Options = append(control.Options, result.ControlOption{Value: choice, Title: capitalize(choice)})
		}
		res.Controls = append(res.Controls, control)
	}
}

func (s *groupSearch) formatMethods() string {
	sentences := []string{fmt.Sprintf("We clustered %s of %s.", result.FormatCount(s.data.RowCount, "row"), result.FormatCount(s.countColumns(), "column"))}
	if s.isText() {
		sentences = append(sentences, "Texts became unit-length word vectors, reduced to 30 principal components.")
	}
	sentences = append(sentences, s.evidence.formatMethods())
	if !s.evidence.IsSeparated {
		sentences = append(sentences, fmt.Sprintf("The rows were divided into %d segments by k-means, refined by classification EM%s.",
			s.evidence.ClusterCount, includeIf(s.settings["clusters"] == auto, ", at the count with the best silhouette")))
	}
	sentences = append(sentences, "All rows were assigned by a regularised Gaussian discriminant.")
	if !s.isText() {
		sentences = append(sentences, fmt.Sprintf("Columns were selected forwards by linear discriminant analysis, to a mean recall of %v. "+
			"The rows were clustered again at the same count on those columns, after PCA and after SPQR (keep %s), and compared by the adjusted Rand index.", groups.TargetRecall, s.settings["keep"]))
	}
	for _, v := range s.variants {
		if rowCount := v.spec.Source.countFittedRows(s.data.SelectColumns(listNonTextColumns(s.data))); rowCount < s.data.RowCount {
			sentences = append(sentences, fmt.Sprintf("%s was fitted on %s.", v.Title, result.FormatCount(rowCount, "random row")))
		}
	}
	if s.shown.Value == hierarchical {
		sentences = append(sentences, fmt.Sprintf("The clustering reported is a cut of the %s linkage tree of the scaled columns, with Euclidean distances.", capitalize(s.settings["linkage"])))
	} else {
		sentences = append(sentences, "The clustering reported is the variant “"+s.shown.Title+"”.")
	}
	if sampleSize := s.reference.Source.SampleSize; sampleSize < s.data.RowCount {
		sentences = append(sentences, "Silhouettes and agreements are those of "+result.FormatCount(sampleSize, "random row")+".")
	}
	return strings.Join(append(sentences, formatClosingMethods(s.data, s.reference.Source.Seed, true)), " ")
}
