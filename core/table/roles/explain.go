package roles

import (
	"fmt"
	"slices"

	"pare/core/table"
	"pare/core/table/cell"
)

// Explanation states a role that was assigned automatically. Giving its columns
// another role undoes it.
type Explanation struct {
	Text    string
	Role    table.Role
	Reason  string
	Columns []string
}

// CanUseAsFeatures reports whether making the columns features is a useful undo.
func (e Explanation) CanUseAsFeatures() bool {
	return e.Role != table.Outcome && e.Reason != reasonEmpty && !e.OverridesUser()
}

// OverridesUser reports whether the role applies even to a column that the user made a feature.
func (e Explanation) OverridesUser() bool {
	return slices.Contains([]string{ReasonOutcomeSource, ReasonDerivedFromOutcome, ReasonAnnotationFilter, ReasonMissingFilter}, e.Reason)
}

// ExplainRoles returns one explanation for the outcome, one for the group, and one for
// each reason for which columns are not features. It omits roles that the user chose.
func ExplainRoles(t *table.Table) []Explanation {
	var explanations []Explanation
	for _, role := range []table.Role{table.Outcome, table.Group, table.Identifier, table.Ignored} {
		for j := range t.Columns {
			c := &t.Columns[j]
			if c.Role != role || c.RoleReason == "" {
				continue
			}
			index := slices.IndexFunc(explanations, func(e Explanation) bool { return e.Role == role && e.Reason == c.RoleReason })
			if index < 0 {
				index, explanations = len(explanations), append(explanations, Explanation{Role: role, Reason: c.RoleReason})
			}
			explanations[index].Columns = append(explanations[index].Columns, c.Name)
		}
	}
	for k := range explanations {
		explanations[k].Text = explanations[k].formatText()
	}
	return explanations
}

func (e Explanation) formatText() string {
	format := "%s was left out of the features, because %s."
	switch {
	case e.Role == table.Outcome:
		format = "%s was taken as the outcome, because %s. It is not a feature."
	case e.Role == table.Group:
		format = "%s was taken as the group, because %s. Rows that share a value stay in one fold, and it is not a feature."
	case len(e.Columns) > 1:
		format = "%s were left out of the features, each because %s."
	}
	return fmt.Sprintf(format, cell.QuoteNames(e.Columns), e.Reason)
}
