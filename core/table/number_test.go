package table

import "testing"

func TestNumbersHaveAnExponentOnlyAtExtremeMagnitudes(t *testing.T) {
	for expected, value := range map[string]float64{
		"0": 0, "-2.5": -2.5, "0.30000000000000004": 0.30000000000000004, "0.00001": 1e-5, "9e-06": 9e-6, "90000000000000000": 9e16, "-1e+17": -1e17,
	} {
		if actual := string(AppendNumber([]byte("x"), value)); actual != "x"+expected {
			t.Errorf("actual %s, expected x%s", actual, expected)
		}
	}
}
