package roles

import (
	"slices"
	"strings"
)

var (
	caseWords = strings.Fields("yes true positive pos case cases patient patients sick ill disease diseased affected infected abnormal " +
		"malignant cancer tumour tumor dead died death deceased event relapse recurrence present treated spam fraud churn churned " +
		"defective fail failed failure ja oui sí wahr vrai krank malade positiv positif positivo")
	// controlWords includes negations, as in "no recurrence" and "non-smoker".
	controlWords = strings.Fields("no non not without free false negative neg control controls ctrl ctl hc healthy normal unaffected uninfected " +
		"benign alive absent none untreated placebo vehicle sham wt wildtype ham legitimate nein falsch faux gesund sain kontrolle negativ négatif negativo")
	// codePairs lists a control's code and then a case's. A code alone is ambiguous: "F" is seldom "false".
	codePairs = [][2]string{{"0", "1"}, {"-1", "1"}, {"n", "y"}, {"f", "t"}, {"b", "m"}, {"-", "+"}}
)

// scoreCaseLabel returns 1 if label names a case, -1 if it names a control, and otherwise 0. other is the opposite class.
func scoreCaseLabel(label, other string) int {
	switch words := splitName(label); {
	case words.containsAny(controlWords) || words.equalsAny(controlWords) || slices.Contains(codePairs, [2]string{strings.ToLower(label), strings.ToLower(other)}):
		return -1
	case words.containsAny(caseWords):
		return 1
	}
	return 0
}

// ChoosePositiveClass returns the default positive class among exactly two classes with the given
// row counts: a recognised case label, or the class opposite a recognised control label, or else
// the rarer class. It returns "" for any other number of classes.
func ChoosePositiveClass(classes []string, rowCounts []int) string {
	if len(classes) != 2 {
		return ""
	}
	switch first, second := scoreCaseLabel(classes[0], classes[1]), scoreCaseLabel(classes[1], classes[0]); {
	case first > second:
		return classes[0]
	case first < second:
		return classes[1]
	}
	return ChooseRarerClass(classes, rowCounts)
}

// ChooseRarerClass returns the one of two classes that has fewer rows, or the second if they tie.
func ChooseRarerClass(classes []string, rowCounts []int) string {
	if rowCounts[0] < rowCounts[1] {
		return classes[0]
	}
	return classes[1]
}
