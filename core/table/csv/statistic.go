package csv

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pare/core/table/cell"
)

// statistic is a set of the statistics that a summary row may hold.
type statistic uint16

const (
	statisticSum statistic = 1 << iota
	statisticMean
	statisticSpread // a standard deviation, standard error or variance
	statisticMedian
	statisticMin
	statisticMax
	statisticCount
	// statisticOther cannot be verified, so it counts only beside a verified row.
	statisticOther
)

// statisticsByWord maps a word of a label, in lower case, to what its row may hold.
var statisticsByWord = func() map[string]statistic {
	byWord := map[string]statistic{}
	for set, wordList := range map[statistic]string{
		statisticSum | statisticMean | statisticCount: `total totals subtotal subtotals overall all gesamt insgesamt gesamtergebnis ergebnis totaal eindtotaal
			totale totaux totalt totales yhteensä razem ogółem celkem összesen toplam итого итог всего σύνολο 合计 总计 小计 合計 総計 小計 합계`,
		statisticSum:    "sum sums summe zwischensumme gesamtsumme somme suma soma somma summa som сумма σ",
		statisticMean:   "mean means average averages avg mittelwert mittel mw durchschnitt moyenne media média promedio gemiddelde medel średnia průměr среднее 平均 平均值",
		statisticSpread: `sd std stdev stddev se sem var variance deviation dev error standardabweichung stabw varianz écart ecart desviación desvio`,
		statisticMedian: "median médiane mediana",
		statisticMin:    "min minimum",
		statisticMax:    "max maximum",
		statisticCount:  "count n anzahl",
		statisticOther:  "cv rsd range iqr mode skewness kurtosis",
	} {
		for word := range strings.FieldsSeq(wordList) {
			byWord[word] = set
		}
	}
	return byWord
}()

// parseSummaryLabel returns the statistics that a label such as "north Total" or
// "Std. dev." announces in its first or last word, or 0 for any other text.
func parseSummaryLabel(label string) statistic {
	const maxLength, maxWordCount = 60, 6
	if label == "25%" || label == "50%" || label == "75%" {
		return statisticOther
	}
	spaceCount := strings.Count(label, " ")
	if spaceCount >= maxWordCount || spaceCount == 0 && label != "" && label[len(label)-1]-'0' <= 9 {
		return 0 // a sentence, or an id such as N12
	}
	isNotLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	trimmed := strings.TrimFunc(label[:min(len(label), maxLength+1)], isNotLetter)
	if len(label) > maxLength || trimmed == "" || cell.IsMissing(label) {
		return 0
	}
	firstEnd := strings.IndexFunc(trimmed, isNotLetter)
	if firstEnd < 0 {
		if len(trimmed) < 3 && strings.ContainsAny(label, "0123456789") {
			return 0 // a quantity such as 12 N
		}
		return statisticsByWord[strings.ToLower(trimmed)]
	}
	last := trimmed[strings.LastIndexAny(trimmed, " -_.(")+1:]
	return statisticsByWord[strings.ToLower(trimmed[:firstEnd])] | statisticsByWord[strings.ToLower(last)]
}

// estimateChance compares v with the statistics in set of the values in terms,
// allowing for rounding to the digits that v shows. If one matches, it returns the
// approximate probability that a row of data would come as close. terms holds at
// least one value and no NaN, and may be reordered.
func estimateChance(v float64, terms []float64, set statistic) (chance float64, matches bool) {
	const minChance, exactChance = 1e-3, 0.2
	n, sum, sumOfSquares, low, high := float64(len(terms)), 0.0, 0.0, slices.Min(terms), slices.Max(terms)
	for _, term := range terms {
		sum += term
	}
	for _, term := range terms {
		sumOfSquares += float64((term - sum/n) * (term - sum/n))
	}
	tolerance, chance := getRoundingError(v), 1
	compare := func(kind statistic, expected, tolerance float64) {
		if difference := math.Abs(v - expected); set&kind != 0 && difference <= tolerance+1e-9*math.Abs(expected) {
			matches = true
			switch {
			case low == high && v == low:
			case v < low || v > high:
				chance = min(chance, max(2*tolerance/(max(high, v)-min(low, v)), minChance))
			case kind&(statisticSum|statisticMean|statisticSpread) == 0:
				chance = min(chance, 1/float64(countDistinct(terms)))
			case difference <= 1e-9*math.Abs(expected) && high-low > 1:
				chance = min(chance, exactChance)
				fallthrough
			default:
				chance = min(chance, 2*getRoundingError(v)/(high-low))
			}
		}
	}
	if v != math.Floor(v) {
		tolerance *= 2 // the terms may have been rounded too
		compare(statisticSum, sum, tolerance*math.Sqrt(n))
	}
	compare(statisticSum, sum, 1e-3*math.Abs(sum))
	compare(statisticMean, sum/n, tolerance)
	for _, variance := range []float64{sumOfSquares / n, sumOfSquares / max(n-1, 1)} {
		for _, expected := range []float64{variance, math.Sqrt(variance), math.Sqrt(variance / n)} {
			compare(statisticSpread, expected, tolerance)
		}
	}
	compare(statisticMin, low, tolerance)
	compare(statisticMax, high, tolerance)
	compare(statisticCount, n, 0)
	if set&statisticMedian != 0 {
		slices.Sort(terms)
		compare(statisticMedian, (terms[(len(terms)-1)/2]+terms[len(terms)/2])/2, tolerance)
	}
	return chance, matches
}

// countDistinct sorts values.
func countDistinct(values []float64) int {
	slices.Sort(values)
	return len(slices.Compact(slices.Clone(values)))
}

// getRoundingError returns half a unit in the last decimal digit of v.
func getRoundingError(v float64) float64 {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
	return 0.5 * math.Pow10(-len(decimals))
}

// IsSummaryLabel reports whether text, such as "Total" or "average", nominates its row as a summary of other rows.
func IsSummaryLabel(text string) bool { return text != "" && parseSummaryLabel(text) != 0 }
