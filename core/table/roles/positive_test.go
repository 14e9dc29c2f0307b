package roles_test

import (
	"testing"

	"pare/core/table/roles"
)

func TestThePositiveClassIsTheCaseOrElseTheRarer(t *testing.T) {
	// The first class of each pair is the more frequent.
	for pair, expected := range map[[2]string]string{
		{"Yes", "No"}: "Yes", {"sick", "well"}: "sick", {"M", "B"}: "M", {"1", "0"}: "1", {"AML", "Healthy control"}: "AML",
		{"recurrence-events", "no-recurrence-events"}: "recurrence-events", {"smoker", "non-smoker"}: "smoker", {"disease", "disease-free"}: "disease",
		{"M", "F"}: "F", {"F", "M"}: "M", {"2", "1"}: "1", {"GC", "HE"}: "HE", {"benign", "healthy"}: "healthy",
	} {
		inOrder, reversed := roles.ChoosePositiveClass(pair[:], []int{9, 3}), roles.ChoosePositiveClass([]string{pair[1], pair[0]}, []int{3, 9})
		if inOrder != expected || reversed != expected {
			t.Errorf("%v: the positive class is %s, or %s if reversed; expected %s", pair, inOrder, reversed, expected)
		}
	}
}
