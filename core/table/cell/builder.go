package cell

import (
	"math"
	"slices"
	"unicode/utf8"

	"pare/core/table"
)

// ColumnBuilder accumulates a column whose kind is not yet known. Plain numbers are stored directly in Values. Any
// other cell is a token, which is interned, so that formatted numbers and dates are parsed once per distinct token.
type ColumnBuilder struct {
	// Values has an element for each row: a plain number, or NaN.
	Values []float64
	// Verbatim means that every cell is stored as a token, even a plain number. Values then holds indices into tokens.
	Verbatim bool

	tokens      []string
	tokenCounts []int
	tokenIndex  map[string]int32
	tokenCells  []tokenCell
}

type tokenCell struct{ row, token int32 }

// tokenOverheadBytes approximates the memory that a new token takes besides its text.
const tokenOverheadBytes = 64

// SetToken stores text in the given row, and returns the bytes of memory that this took. ok is false if text is not
// valid UTF-8.
func (builder *ColumnBuilder) SetToken(row int, text []byte) (size int, ok bool) {
	token, isKnown := builder.tokenIndex[string(text)]
	if !isKnown {
		if !utf8.Valid(text) {
			return 0, false
		}
		if count := len(builder.tokens); count == cap(builder.tokens) { // append would grow a long slice by only a quarter
			builder.tokens, builder.tokenCounts = slices.Grow(builder.tokens, count+1), slices.Grow(builder.tokenCounts, count+1)
		}
		token, size = int32(len(builder.tokens)), len(text)+tokenOverheadBytes
		builder.tokens, builder.tokenCounts = append(builder.tokens, string(text)), append(builder.tokenCounts, 0)
		if builder.tokenIndex == nil {
			builder.tokenIndex = map[string]int32{}
		}
		builder.tokenIndex[builder.tokens[token]] = token
	}
	builder.tokenCounts[token]++
	if builder.Verbatim {
		builder.Values[row] = float64(token)
		return size, true
	}
	builder.Values[row], builder.tokenCells = math.NaN(), append(builder.tokenCells, tokenCell{int32(row), token})
	return size + 8, true
}

// FindTokens calls visit, in row order, for each row whose token satisfies match. match is called once per distinct
// token, with its row count.
func (builder *ColumnBuilder) FindTokens(match func(token string, rowCount int) bool, visit func(row int, token string)) {
	var isMatch []bool
	for w, token := range builder.tokens {
		if match(token, builder.tokenCounts[w]) {
			if isMatch == nil {
				isMatch = make([]bool, len(builder.tokens))
			}
			isMatch[w] = true
		}
	}
	if isMatch != nil {
		builder.forEachToken(func(row, w int) {
			if isMatch[w] {
				visit(row, builder.tokens[w])
			}
		})
	}
}

// HasTokens reports whether any cell of d is stored as text.
func (builder *ColumnBuilder) HasTokens() bool { return len(builder.tokens) > 0 }

// RemoveRows deletes the rows at the given indices, which must ascend, and any token that only they held. SetToken
// must not be called afterwards.
func (builder *ColumnBuilder) RemoveRows(rows []int) {
	builder.forEachToken(func(row, token int) {
		if _, isRemoved := slices.BinarySearch(rows, row); isRemoved {
			builder.tokenCounts[token]--
		}
	})
	newIndex, wordCount := make([]int32, len(builder.tokens)), 0
	for w, count := range builder.tokenCounts {
		if newIndex[w] = int32(wordCount); count > 0 {
			builder.tokens[wordCount], builder.tokenCounts[wordCount] = builder.tokens[w], count
			wordCount++
		}
	}
	builder.tokens, builder.tokenCounts, builder.tokenIndex = builder.tokens[:wordCount], builder.tokenCounts[:wordCount], nil
	kept := builder.tokenCells[:0]
	for _, p := range builder.tokenCells {
		if shift, isRemoved := slices.BinarySearch(rows, int(p.row)); !isRemoved {
			kept = append(kept, tokenCell{p.row - int32(shift), newIndex[p.token]})
		}
	}
	builder.tokenCells = kept
	for k, row := range rows {
		end := len(builder.Values)
		if k+1 < len(rows) {
			end = rows[k+1]
		}
		copy(builder.Values[row-k:], builder.Values[row+1:end])
	}
	rowCount := len(builder.Values) - len(rows)
	if builder.Values = builder.Values[:rowCount:rowCount]; builder.Verbatim {
		builder.forEachToken(func(row, token int) { builder.Values[row] = float64(newIndex[token]) })
	}
}

// NewTextBuilder returns a verbatim builder whose row i, of rowCount, holds text(i).
func NewTextBuilder(rowCount int, text func(i int) string) *ColumnBuilder {
	builder := &ColumnBuilder{Values: make([]float64, rowCount), Verbatim: true}
	var scratch []byte
	for i := range rowCount {
		builder.Values[i] = math.NaN()
		if scratch = append(scratch[:0], text(i)...); len(scratch) > 0 {
			builder.SetToken(i, scratch)
		}
	}
	return builder
}

// forEachToken calls visit with the row and token index of each row that holds a token, in row order.
func (builder *ColumnBuilder) forEachToken(visit func(row, token int)) {
	for _, p := range builder.tokenCells {
		visit(int(p.row), int(p.token))
	}
	if builder.Verbatim {
		for row, token := range builder.Values {
			if !math.IsNaN(token) {
				visit(row, int(token))
			}
		}
	}
}

// buildColumn replaces each token by its element of tokenValues. The builder cannot be used afterwards.
func (builder *ColumnBuilder) buildColumn(kind table.Kind, tokenValues []float64) table.Column {
	builder.forEachToken(func(row, token int) { builder.Values[row] = tokenValues[token] })
	return table.Column{Kind: kind, Values: builder.Values}
}

// findFirstRow returns the first row that holds the token with the given index.
func (builder *ColumnBuilder) findFirstRow(token int) int {
	first := len(builder.Values)
	builder.forEachToken(func(row, w int) {
		if w == token {
			first = min(first, row)
		}
	})
	return first
}

// countPlainNumbers counts the rows that were parsed by the scanner and so have no token.
func (builder *ColumnBuilder) countPlainNumbers() int {
	if builder.Verbatim {
		return 0
	}
	c := table.Column{Values: builder.Values}
	return len(builder.Values) - c.MissingCount()
}
