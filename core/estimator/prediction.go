package estimator

import "slices"

// PredictionKind says what the numbers of a Prediction are. A later kind of class prediction serves wherever an earlier one does.
type PredictionKind int

// The kinds of prediction.
const (
	// NumericValues has one predicted value for each row.
	NumericValues PredictionKind = iota + 1
	// DecisionScores has one score for each class, on any scale. Higher is more likely.
	DecisionScores
	// Probabilities has one probability for each class. They sum to 1.
	Probabilities
)

// Prediction holds Width numbers for each row, row after row.
type Prediction struct {
	Kind   PredictionKind
	Width  int
	Values []float64
	// DecisionWeights, if not nil, multiply each class's probability before the largest is taken.
	DecisionWeights []float64
}

// NewProbabilities returns the prediction that has classCount probabilities for each row.
func NewProbabilities(values []float64, classCount int) Prediction {
	return Prediction{Kind: Probabilities, Width: classCount, Values: values}
}

// NewDecisionScores returns the prediction that has classCount scores for each row.
func NewDecisionScores(values []float64, classCount int) Prediction {
	return Prediction{Kind: DecisionScores, Width: classCount, Values: values}
}

// NewNumericValues returns the prediction that has one value for each row.
func NewNumericValues(values []float64) Prediction {
	return Prediction{Kind: NumericValues, Width: 1, Values: values}
}

// RowCount returns the number of rows predicted.
func (p Prediction) RowCount() int { return len(p.Values) / max(1, p.Width) }

// Row returns the numbers of row i.
func (p Prediction) Row(i int) []float64 { return p.Values[i*p.Width:][:p.Width] }

// DecideLabel returns the predicted class of row i. A tie goes to the first class.
func (p Prediction) DecideLabel(i int) int {
	label, largest := 0, 0.0
	for class, value := range p.Row(i) {
		if p.DecisionWeights != nil {
			value *= p.DecisionWeights[class]
			if class > 0 && value < largest*(1+1e-12) { // a tie that the weighting has rounded
				continue
			}
		}
		if class == 0 || value > largest {
			label, largest = class, value
		}
	}
	return label
}

// AbsorbDecisionWeights returns the probabilities multiplied by their DecisionWeights and normalised, so that the largest is the predicted class.
func (p Prediction) AbsorbDecisionWeights() Prediction {
	if p.DecisionWeights == nil {
		return p
	}
	absorbed := NewProbabilities(slices.Clone(p.Values), p.Width)
	for row := range slices.Chunk(absorbed.Values, p.Width) {
		total := 0.0
		for class, weight := range p.DecisionWeights {
			row[class] *= weight
			total += row[class]
		}
		for class := range row {
			row[class] /= total
		}
	}
	return absorbed
}
