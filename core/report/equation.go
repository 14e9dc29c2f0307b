package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/modelcard"
	"pare/core/result"
	"pare/core/table"
)

// formatCoefficient keeps enough digits that the printed equation reproduces the predictions, even for correlated columns.
func formatCoefficient(value float64) string { return strconv.FormatFloat(value+0, 'g', 8, 64) }

// formatTerm writes term, which is one of c.Terms.
func (r *Report) formatTerm(c modelcard.ColumnTerms, term modelcard.Term) string {
	column := &r.Plan.Data.Columns[c.ColumnIndex]
	switch {
	case term.Level >= 0:
		return "[" + column.Name + " = " + column.Levels[term.Level] + "]"
	case c.LogUnit == 1:
		return "ln(1 + " + column.Name + ")"
	case c.LogUnit > 0:
		return "ln(1 + " + column.Name + " / " + formatCoefficient(c.LogUnit) + ")"
	}
	return column.Name
}

// addEquation adds the equation of card as text and as the table "equation", and then any odds ratios.
func (r *Report) addEquation(res *result.Result, card ModelCard) {
	e, classes := card.Equation, r.Plan.Data.Classes
	// outputNames is empty for the reference class.
	outputNames, link := []string{r.OutcomeName()}, ""
	if len(classes) > 0 {
		reference := 0
		if len(classes) == 2 {
			reference = 1 - r.Plan.PositiveClass
		}
		e.ApplyCalibration(card.Calibration, reference)
		outputNames = make([]string, len(classes))
		for class, name := range classes {
			if class != reference {
				outputNames[class] = "log odds of " + name + " against " + classes[reference]
			}
		}
		if link = "probability of a class = exp(its log odds) / the sum of that over all classes, with log odds of 0 for " + classes[reference]; len(classes) == 2 {
			link = "probability of " + classes[1-reference] + " = 1 / (1 + exp(−log odds))"
		}
	}
	t := res.AddTable("equation", "Coefficients of the equation", result.AsText.NewColumn("output", "Output"), result.AsText.NewColumn("term", "Term"), result.AsNumber.NewColumn("coefficient", "Coefficient"))
	var equations, missing strings.Builder
	for k, name := range outputNames {
		if name == "" {
			continue
		}
		fmt.Fprintf(&equations, "%s = %s\n", name, formatCoefficient(e.Intercepts[k]))
		fmt.Fprintf(&missing, "In %s, a missing value replaces its column's terms by:\n", name)
		t.AddRow(name, "(intercept)", e.Intercepts[k])
		for _, c := range e.Columns {
			for _, term := range c.Terms {
				sign := "+"
				if term.Coefficients[k] < 0 {
					sign = "−"
				}
				fmt.Fprintf(&equations, "    %s %s × %s\n", sign, formatCoefficient(math.Abs(term.Coefficients[k])), r.formatTerm(c, term))
				t.AddRow(name, r.formatTerm(c, term), term.Coefficients[k])
			}
			columnName := r.Plan.Data.Columns[c.ColumnIndex].Name
			fmt.Fprintf(&missing, "    %s: %s\n", columnName, formatCoefficient(c.MissingContributions[k]))
			t.AddRow(name, "["+columnName+" is missing]", c.MissingContributions[k])
		}
	}
	section := result.Section{Title: "The equation", Tab: result.ModelTab,
		Text: fmt.Sprintf("This is “%s” fitted on all rows, in your columns' own units. It gives the predictions of the saved model.%s", r.FormatCandidate(card.Candidate), r.describeNotation(e))}
	if t.Len() > maxListedTermCount {
		section.Tables, section.Text = []string{t.Name}, strings.TrimSpace(section.Text+" Each output is its intercept plus the sum of each term times its coefficient. "+CapitalizeFirst(link))
	} else {
		section.Listings = []result.Listing{{Title: "Equation", Text: equations.String() + link}, {Title: "Missing values", Text: missing.String()}}
	}
	if res.Sections = append(res.Sections, section); len(classes) == 2 {
		r.addOddsRatios(res, card)
	}
}

// maxListedTermCount is the number of terms above which an equation is shown as a table.
const maxListedTermCount = 80

func (r *Report) describeNotation(e *modelcard.Equation) (text string) {
	if slices.ContainsFunc(e.Columns, func(c modelcard.ColumnTerms) bool {
		return r.Plan.Data.Columns[c.ColumnIndex].Kind == table.Categorical
	}) {
		text += " A term in brackets is 1 where it is true, and otherwise 0."
	}
	if slices.ContainsFunc(e.Columns, func(c modelcard.ColumnTerms) bool { return c.LogUnit > 0 && len(c.Terms) > 0 && c.Terms[0].Level < 0 }) {
		text += " For a negative x, read ln(1 + x) as −ln(1 − x)."
	}
	for j := range r.Table.Columns {
		if column := &r.Table.Columns[j]; column.Kind == table.Time && slices.ContainsFunc(e.Columns, func(c modelcard.ColumnTerms) bool { return r.Plan.Data.Columns[c.ColumnIndex].Name == column.Name }) {
			return text + " A date is in seconds since 1970."
		}
	}
	return text
}

func (r *Report) addOddsRatios(res *result.Result, card ModelCard) {
	section, fit := result.Section{Title: "Odds ratios", Tab: result.ModelTab}, card.OddsRatios
	if fit == nil {
		section.Text = "There are no odds ratios, because " + card.OddsRatioFailure + ". The equation is not affected."
		res.Sections = append(res.Sections, section)
		return
	}
	t := res.AddTable("odds_ratios", "Odds ratios, not corrected for selection", result.AsText.NewColumn("term", "Term"),
		result.AsNumber.NewColumn("odds_ratio", "Odds ratio").WithHelp("For one unit of the term, or for a level against the column's most frequent one, with the other terms held fixed."),
		result.AsNumber.NewColumn("low", LowColumn.Title), result.AsNumber.NewColumn("high", HighColumn.Title), result.AsPValue.NewColumn("p", "p"),
		result.AsNumber.NewColumn("per_sd", "Per SD").WithHelp("The odds ratio for one standard deviation of the term, for comparing terms."))
	for _, c := range card.Equation.Columns {
		for _, term := range c.Terms {
			ratio := fit.Ratios[t.Len()]
			t.AddRow(r.formatTerm(c, term), ratio.Mean, ratio.Low, ratio.High, ratio.P, math.Pow(ratio.Mean, fit.Deviations[t.Len()]))
		}
	}
	intervals := "Wald intervals"
	if fit.UnitCount > 0 {
		intervals = "cluster-robust intervals over " + result.FormatCount(fit.UnitCount, "independent unit")
	}
	section.Tables, section.Text = []string{t.Name}, fmt.Sprintf("The odds of %s, from an unpenalised, unweighted logistic regression on the equation's terms in the %s with no missing value, with %s. "+
		"They are not corrected for selection: where these rows chose the columns, the ratios are too far from 1 and the p-values too small.",
		r.Plan.Data.Classes[r.Plan.PositiveClass], result.FormatCount(fit.RowCount, "row"), intervals)
	res.Sections = append(res.Sections, section)
}
