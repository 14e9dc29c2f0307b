package cell

import (
	"math"
	"slices"

	"pare/core/table"
)

// buildLiteralColumn is Finish under table.Literal: it infers nothing and adds no notice.
func (t *TypeInferrer) buildLiteralColumn(name string, builder *ColumnBuilder) (table.Column, bool) {
	var c table.Column
	isVerbatim := t.settings.Literal.Verbatim != nil && t.settings.Literal.Verbatim(name)
	switch {
	case !isVerbatim && !slices.ContainsFunc(builder.tokens, func(token string) bool { return !IsMissing(token) }):
		c = builder.buildColumn(table.Numeric, slices.Repeat([]float64{math.NaN()}, len(builder.tokens)))
	case builder.countPlainNumbers() > 0:
		return table.Column{}, false
	default:
		tokens := make([]string, len(builder.tokens))
		for w, token := range builder.tokens {
			tokens[w] = NormalizeText(token)
		}
		levels, levelIndices := sortLevels(tokens)
		c = builder.buildColumn(table.Categorical, levelIndices)
		c.Levels = levels
	}
	c.Name, c.Format = name, new(table.CellFormat)
	if t.IsSeparatorCertain {
		c.Format.Decimal = map[byte]string{'.': "point", ',': "comma"}[t.DecimalSeparator]
	}
	return c, true
}
