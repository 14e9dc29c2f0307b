package table

import (
	"math"
	"strconv"
)

// FormatNumber writes the shortest text that reads back as v, without an
// exponent at ordinary magnitudes.
func FormatNumber(v float64) string { return string(AppendNumber(make([]byte, 0, 32), v)) }

// AppendNumber appends the text of FormatNumber to text.
func AppendNumber(text []byte, v float64) []byte {
	if magnitude := math.Abs(v); magnitude != 0 && (magnitude < 1e-5 || magnitude >= 1e17) {
		return strconv.AppendFloat(text, v, 'g', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}
