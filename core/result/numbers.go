package result

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

// Numbers is a slice that round-trips through JSON: NaN is encoded as null, and the infinities as literals that
// overflow a float64.
type Numbers []float64

// MarshalJSON implements json.Marshaler.
func (n Numbers) MarshalJSON() ([]byte, error) {
	output := []byte{'['}
	for i, v := range n {
		if i > 0 {
			output = append(output, ',')
		}
		output = appendJSONNumber(output, v)
	}
	return append(output, ']'), nil
}

func appendJSONNumber(output []byte, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return append(output, "null"...)
	case math.IsInf(v, 1):
		return append(output, "1e999"...)
	case math.IsInf(v, -1):
		return append(output, "-1e999"...)
	}
	return strconv.AppendFloat(output, v, 'g', -1, 64)
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	*n = nil
	list := bytes.Trim(text, "[] \t\r\n")
	if len(list) == 0 || string(text) == "null" {
		return nil
	}
	*n = make(Numbers, 0, bytes.Count(list, []byte{','})+1)
	for cell := range bytes.SplitSeq(list, []byte{','}) {
		cell = bytes.TrimSpace(cell)
		if string(cell) == "null" {
			*n = append(*n, math.NaN())
			continue
		}
		v, err := strconv.ParseFloat(string(cell), 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return err
		}
		*n = append(*n, v)
	}
	return nil
}
