package table

// Derivation defines a column that is computed row by row from other columns. It is
// part of the model file: see docs/formats.md before changing its JSON.
type Derivation struct {
	Name string `json:"name"`
	// Function is "age" or "cut", or empty for arithmetic.
	Function string    `json:"function,omitempty"`
	Operands []Operand `json:"operands"`
	// Operators has one of + - * / for each operand after the first. They apply from left to right.
	Operators string `json:"operators,omitempty"`
}

// Operand is the named column or, if Column is empty, the constant Value. A date is in Unix seconds.
type Operand struct {
	Column string  `json:"column,omitempty"`
	Value  float64 `json:"value,omitempty"`
}

// ListSources returns the names of the columns among the operands.
func (d *Derivation) ListSources() (names []string) {
	for _, operand := range d.Operands {
		if operand.Column != "" {
			names = append(names, operand.Column)
		}
	}
	return names
}
