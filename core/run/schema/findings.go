package schema

import (
	"fmt"

	"pare/core/table"
	"pare/core/table/cell"
)

// findingKind classifies what conversion found in a column, in the order of reporting.
type findingKind int

const (
	emptyColumn findingKind = iota
	wrongType
	wrongUnit
	outOfRange
	noKnownLevel
	timeAsNumber
	unseenLevel
	missingCode
	detectedMissingCode
	censoredValue
	droppedUnit
	decimalByRange
	loneTextColumn
	renamedColumn
	findingKindCount
)

// findingFormats holds the text for each kind. The first verb of each format
// takes the column names; the second verb of notice takes an example. A kind
// with a problem makes the predictions unreliable.
var findingFormats = [findingKindCount]struct{ problem, notice string }{
	emptyColumn: {"no value in %s",
		"The model needs %s, but every value there is missing%s, so the predictions were made without it."},
	wrongType: {"a value of another type in %s",
		"Some cells of %s are not of the type that the model was fitted on, and were treated as missing%s. Correct them, or check that it is the right column."},
	wrongUnit: {"another unit in %s",
		"Some numbers in %s do not have the unit of the training data, and were treated as missing%s. Convert them."},
	outOfRange: {"a value far outside the training range in %s",
		"Some values of %s are far outside the training range, and were used as they are%s. Check their unit, and name any missing-value code in the import setting “missing”."},
	noKnownLevel: {"no known category in %s",
		"None of the values of %s is a category that the model has seen, so all were treated as missing%s. Code them as in the training data."},
	timeAsNumber:        {"", "The dates or times in %s were used as seconds since 1970%s. This model file does not record whether the training data had dates there."},
	unseenLevel:         {"", "Some values of %s are categories that the model has not seen, and were treated as missing%s."},
	missingCode:         {"", "Missing-value codes in %s were read as missing values%s."},
	detectedMissingCode: {"", "The missing-value codes that were detected in the training data were applied to %s%s."},
	censoredValue:       {"", "Values beyond a detection limit in %s were read as the limit%s."},
	droppedUnit:         {"", "The unit beside the numbers in %s was dropped%s."},
	decimalByRange:      {"", "The mark in %s could group thousands, but was read as a decimal mark, because only that fits the training range%s."},
	loneTextColumn:      {"", "The only column of free text, %s, was used%s."},
	renamedColumn:       {"", "Names that differ from the model's only in case or spaces were matched: %s%s."},
}

// findingList holds, for each kind, the columns concerned and an example from the first.
type findingList [findingKindCount]struct {
	columnNames []string
	example     string
}

// addFinding records a finding. Findings for one column must be added consecutively.
func (list *findingList) addFinding(kind findingKind, columnName, example string) {
	finding := &list[kind]
	if count := len(finding.columnNames); count == 0 {
		finding.example = example
	} else if finding.columnNames[count-1] == columnName {
		return
	}
	finding.columnNames = append(finding.columnNames, columnName)
}

// reportFindings sets the Problems, Notices and NoticeFixes of match. trainingDecimal
// is the model's decimal setting.
func (list *findingList) reportFindings(match *Match, trainingDecimal string) {
	undoFixes := map[findingKind]table.Fix{
		detectedMissingCode: {Title: "Keep them as values", Setting: "codes", Value: "keep"},
		censoredValue:       {Title: "Read them as missing values", Setting: "censored", Value: "missing"},
		decimalByRange:      {Title: "Read it as grouping thousands", Setting: "decimal", Value: trainingDecimal},
	}
	match.NoticeFixes = map[string][]table.Fix{}
	for kind, finding := range list {
		if len(finding.columnNames) == 0 {
			continue
		}
		format, names, example := findingFormats[kind], cell.QuoteNames(finding.columnNames), finding.example
		if example != "" && len(finding.columnNames) > 1 {
			example = cell.QuoteText(finding.columnNames[0]) + ": " + example
		}
		if example != "" {
			example = " (" + example + ")"
		}
		notice := fmt.Sprintf(format.notice, names, example)
		match.Notices = append(match.Notices, notice)
		if fix, found := undoFixes[findingKind(kind)]; found {
			match.NoticeFixes[notice] = []table.Fix{fix}
		}
		if format.problem != "" {
			match.Problems = append(match.Problems, fmt.Sprintf(format.problem, names))
		}
	}
}
