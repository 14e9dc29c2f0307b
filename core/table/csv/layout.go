package csv

import (
	"slices"
	"strings"

	"pare/core/table/cell"
)

// maxHeaderRows bounds the rows that are searched for the parts of one header.
const maxHeaderRows = 4

// layout is the position and shape of a file's table, as detected from the sample.
type layout struct {
	// skippedLineCount counts the lines above the table.
	skippedLineCount int
	header           []record
	// body holds the sample's rows below the header that have width cells.
	body []record
	// A row has width cells. It may end after minWidth, since the rest are always empty.
	width, minWidth int
	// isValueColumn marks the columns that hold mostly numbers or times, and hasOnlyValues those of them that hold no
	// text.
	isValueColumn, hasOnlyValues []bool
	// textCounts and valueCounts count each column's cells of either type in the profiled rows.
	textCounts, valueCounts []int
	// hasTimes marks the columns that hold any date or time.
	hasTimes []bool
	// hasNumericHeader reports that the header was detected although it holds numbers.
	hasNumericHeader bool
	// medianFilledCount is the median number of non-empty cells in a row.
	medianFilledCount int
}

// inferLayout locates the table in records. A headerRowCount of -1 means that it is to be detected. If isStartFixed
// is set, the table starts at records[0].
func inferLayout(records []record, width, headerRowCount int, isStartFixed bool) *layout {
	l := &layout{width: width}
	l.profileColumns(records)
	headerStart, dataStart := l.findHeader(records)
	if start := slices.IndexFunc(records, func(r record) bool { return !r.isComment() }); start >= 0 {
		if rowCount := l.countOrangeRows(records[start:]); rowCount > 0 {
			headerStart, dataStart = start, start+rowCount
		}
	}
	if isStartFixed {
		if headerStart > 0 && dataStart > 3 {
			dataStart = 1
		}
		headerStart = 0
	}
	if headerRowCount >= 0 {
		dataStart = min(headerStart+headerRowCount, len(records))
	}
	l.skippedLineCount, l.header = records[headerStart].line-1, records[headerStart:dataStart]
	l.hasNumericHeader = headerRowCount < 0 && headerStart < dataStart && l.isData(records[headerStart])
	l.adjustWidth(records[dataStart:])
	return l
}

// profileColumns counts the types of each column's cells in the last two thirds of records, which are assumed to be
// data.
func (l *layout) profileColumns(records []record) {
	rows := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return len(r.cells) != l.width })
	if plain := slices.DeleteFunc(slices.Clone(rows), record.isComment); 2*len(plain) > len(rows) {
		rows = plain
	}
	rows = rows[min((len(rows)+2)/3, max(len(rows)-1, 0)):]
	filled := make([]int, len(rows))
	for i, r := range rows {
		filled[i] = r.filledCount
	}
	if slices.Sort(filled); len(filled) > 0 {
		l.medianFilledCount = filled[len(filled)/2]
	}
	rows = rows[:min(len(rows), 2+20_000/l.width)]
	l.isValueColumn, l.hasOnlyValues = make([]bool, l.width), make([]bool, l.width)
	l.textCounts, l.valueCounts = make([]int, l.width), make([]int, l.width)
	l.hasTimes = make([]bool, l.width)
	for j := range l.width {
		valueCount, textCount := 0, 0
		for _, r := range rows {
			switch text := r.cells[j]; {
			case cell.IsNumber(text):
				valueCount++
			case cell.IsValue(text):
				valueCount, l.hasTimes[j] = valueCount+1, true
			case !cell.IsMissing(text) && !cell.IsCensored(text):
				textCount++
			}
		}
		l.isValueColumn[j], l.hasOnlyValues[j] = valueCount > 0 && valueCount >= textCount, valueCount > 0 && textCount == 0
		l.textCounts[j], l.valueCounts[j] = textCount, valueCount
	}
}

// countValuesAndText counts the values and the text cells that r has in value columns. A date in a numeric column is
// text. "<0.5" is neither, since it may be a value or a name.
func (l *layout) countValuesAndText(r record) (valueCount, textCount int) {
	shift := 0
	if len(r.cells) == l.width-1 && l.isValueColumn[l.width-1] {
		shift = 1 // it may be a header with no name for the first column
	}
	for j, text := range r.cells[:min(len(r.cells), l.width)] {
		switch {
		case !l.isValueColumn[j+shift]:
		case cell.IsValue(text) && (l.hasTimes[j+shift] || !isDate(text)):
			valueCount++
		case !cell.IsMissing(text) && !cell.IsCensored(text):
			textCount++
		}
	}
	return valueCount, textCount
}

func isDate(text string) bool {
	_, ok := cell.ParseTime(text)
	return ok
}

// spansTable reports whether r has about as many cells as a row of data, unlike a title.
func (l *layout) spansTable(r record) bool {
	if r.isComment() && len(r.cells) != l.width && (len(r.cells) != l.width+1 || len(r.cells[0]) > 1) {
		return false
	}
	return (len(r.cells) >= l.width-1 || r.filledCount >= l.medianFilledCount) && 2*r.filledCount > l.medianFilledCount
}

// findHeader returns the indices in records of the header's first row and of the first row of data. They are equal
// if there is no header.
func (l *layout) findHeader(records []record) (headerStart, dataStart int) {
	first := max(slices.IndexFunc(records, l.spansTable), 0)
	if last := slices.IndexFunc(records[:min(len(records), first+maxHeaderRows)], isQualtricsRow); last >= 2 {
		return last - 2, last + 1
	}
	dataStart = l.findData(records)
	if dataStart < 0 {
		return l.findTextOnlyHeader(records, first)
	}
	if rowCount := l.countNumericHeaderRows(records, dataStart); rowCount > 0 {
		last := dataStart + rowCount - 1
		headerStart = min(l.findHeaderStart(records, dataStart), dataStart)
		return headerStart, last + 1 + l.countIndexNameRows(records, headerStart, last)
	}
	for last := dataStart - 1; last >= first; last-- {
		if valueCount, _ := l.countValuesAndText(records[last]); last > 0 && valueCount == 0 && l.hasOnlyValues[0] && completesQuestions(records[last], records[last-1]) {
			return last - 1, last + 1
		}
		if l.endsHeader(records, last) {
			headerStart = l.findHeaderStart(records, last)
			return headerStart, min(last+1+l.countIndexNameRows(records, headerStart, last), dataStart)
		}
	}
	// No header: only rows that cannot be data are titles.
	for dataStart > 0 && !l.isTitle(records[dataStart-1]) {
		dataStart--
	}
	if dataStart+1 < len(records) && l.isNumericHeader(records[dataStart], records[dataStart+1:]) {
		return dataStart, dataStart + 1
	}
	return dataStart, dataStart
}

// findTextOnlyHeader is findHeader for a table with no value column, where names differ from data only in that they
// do not recur.
func (l *layout) findTextOnlyHeader(records []record, first int) (headerStart, dataStart int) {
	for l.width == 1 && first+1 < len(records) && records[first].isComment() && len(records[first].cells[0]) > 1 {
		first++
	}
	for headerStart = first; headerStart < min(first+10, len(records)); headerStart++ {
		r, below := records[headerStart], records[headerStart+1:]
		named := slices.ContainsFunc(r.cells, isCommonColumnName)
		if !named && (l.width == 1 && isMessageRow(r, below) || hasRecurringToken(r, below) || l.width <= 3 && slices.ContainsFunc(r.cells, isLongSentence)) {
			break
		}
		if r.filledCount >= l.medianFilledCount || r.cells[0] == "" || len(r.cells) == l.width-1 && r.filledCount > 1 {
			return headerStart, headerStart + 1
		}
	}
	if headerStart > first {
		return first, first + 1
	}
	return first, first
}

// endsHeader reports whether records[i], which is above the data, is a header row.
func (l *layout) endsHeader(records []record, i int) bool {
	r := records[i]
	valueCount, textCount := l.countValuesAndText(r)
	underNames := false
	if l.isBelowSpanningRow(records, i) {
		valueCountAbove, textCountAbove := l.countValuesAndText(records[i-1])
		underNames = textCountAbove > valueCountAbove && isNameRow(records[i-1])
	}
	switch {
	case underNames && strings.Trim(strings.Join(r.cells, ""), "-–—:") == "":
		return true // dashes stand for no unit, or rule off the names
	case textCount <= valueCount:
		return false
	case l.isBelowNames(records, i) && !isUnitRow(r) && (valueCount > 0 || hasRecurringToken(r, records[i+1:])):
		return false // a row of data with text for some of its numbers
	case textCount == 1 && (underNames && slices.ContainsFunc(r.cells, containsNumber) || hasRecurringToken(r, records[i+1:])):
		return false // a row of data with a data-entry error in its only number
	}
	return l.spansTable(r) || l.isBelowSpanningRow(records, i)
}

// containsNumber reports whether text is such as "about 1.5" or "<2".
func containsNumber(text string) bool {
	index := strings.IndexAny(text, "0123456789")
	return index == 0 || index > 0 && strings.IndexByte(" <>~=.", text[index-1]) >= 0
}

func isLongSentence(text string) bool { return len(text) > 60 && strings.Count(text, " ") > 8 }

func (l *layout) isTitle(r record) bool {
	valueCount, _ := l.countValuesAndText(r)
	return r.isComment() || r.filledCount == 1 && valueCount == 0 && l.width > 1 && !cell.IsMissing(r.cells[0]) ||
		2*len(r.cells) <= l.width && !cell.IsValue(r.cells[0])
}

// findData returns the index of the first record that is clearly data, or -1 if there is no value column.
func (l *layout) findData(records []record) int {
	dataStart := slices.IndexFunc(records, l.isData)
	if dataStart < 0 {
		return -1
	}
	if later := l.findDataBelowTitles(records, dataStart); later > 0 {
		return later
	}
	// In a narrow table, export metadata such as "Rows,40" resembles data. It ends with an empty line, which the header
	// follows.
	for i := dataStart + 1; i < min(len(records)-1, dataStart+30) && 2*(i-dataStart) < len(records); i++ {
		r := records[i]
		if valueCount, textCount := l.countValuesAndText(r); valueCount == 0 && textCount > 0 && r.filledCount == l.width && r.line > records[i-1].endLine &&
			l.width <= 3 && l.isData(records[i+1]) && !slices.Equal(r.cells, records[max(dataStart-1, 0)].cells) {
			return i + 1
		}
	}
	return dataStart
}

func (l *layout) isData(r record) bool {
	valueCount, textCount := l.countValuesAndText(r)
	return valueCount > 0 && valueCount >= textCount && l.spansTable(r)
}

// findDataBelowTitles handles titles that hold numbers, such as "Series:;7", and so resemble data from
// records[dataStart] on. It returns the index of the first row of data below a complete header that follows them, or
// 0 if there is none.
func (l *layout) findDataBelowTitles(records []record, dataStart int) int {
	const maxTitleCount = 30
	hasNamesAbove := slices.ContainsFunc(records[:dataStart], l.isCompleteHeader)
	titleCount, hasFullRow := 0, false
	for i := dataStart; i < len(records)-1 && titleCount <= maxTitleCount && 2*titleCount < len(records); i++ {
		r, below := records[i], records[i+1:]
		_, textCount := l.countValuesAndText(r)
		switch {
		case l.isCompleteHeader(r) && !r.isComment() && (textCount > 1 || !hasFullRow) && !hasRecurringToken(r, below):
			if offset := slices.IndexFunc(below[:min(len(below), maxHeaderRows)], l.isData); offset >= 0 {
				return i + 1 + offset
			}
		case textCount > 0 && !hasRecurringToken(r, below) || !l.isData(r) && !hasNamesAbove:
		case hasNamesAbove:
			return 0
		case r.isComment():
			continue
		case r.filledCount >= l.medianFilledCount:
			hasFullRow = true
		}
		titleCount++
	}
	return 0
}

// isCompleteHeader reports whether r has a non-numeric name for every column, except perhaps the first.
func (l *layout) isCompleteHeader(r record) bool {
	if len(r.cells) < l.width-1 || r.filledCount < l.medianFilledCount && (r.cells[0] != "" || r.filledCount < l.medianFilledCount-1) {
		return false
	}
	valueCount, textCount := l.countValuesAndText(r)
	return valueCount == 0 && textCount > 0 && isNameRow(r) && !isKeyValueTitle(r)
}

// isBelowNames reports whether record i lies directly under a complete header.
func (l *layout) isBelowNames(records []record, i int) bool {
	return l.isBelowSpanningRow(records, i) && l.isCompleteHeader(records[i-1])
}

// isKeyValueTitle recognises a title such as "Date:;12.03.2024;;" by a key that
// ends in a colon, or by a date in a row that is not full.
func isKeyValueTitle(r record) bool {
	return r.cells[0] != "" && r.cells[len(r.cells)-1] == "" && (strings.HasSuffix(r.cells[0], ":") || r.filledCount > 1 && slices.ContainsFunc(r.cells[:min(len(r.cells), r.filledCount)], isDate))
}

// countIndexNameRows returns 1 if the header of several rows from top to last is
// followed by a row that names only the first columns, as pandas writes the names
// of its index, and 0 otherwise.
func (l *layout) countIndexNameRows(records []record, headerStart, last int) int {
	if headerStart < last && last+2 < len(records) && l.isBelowSpanningRow(records, last+1) && isIndexNameRow(records[last+1]) &&
		(records[last].cells[0] == "" || !isNameRow(records[last])) {
		return 1
	}
	return 0
}

func isIndexNameRow(r record) bool {
	return 2*r.filledCount <= len(r.cells) && !slices.ContainsFunc(r.cells[:r.filledCount], func(text string) bool { return !isName(text) && !strings.Contains(text, "_") })
}

// isBelowSpanningRow reports whether record i lies directly under a row that spans the table.
func (l *layout) isBelowSpanningRow(records []record, i int) bool {
	return i > 0 && records[i-1].endLine == records[i].line && l.spansTable(records[i-1]) && len(records[i].cells) == l.width
}

// findHeaderStart returns the index of the first row of the header that ends at records[last]. Names precede a row
// of units, and titles of groups may precede the names.
func (l *layout) findHeaderStart(records []record, last int) int {
	for headerStart := last; last-headerStart < maxHeaderRows; headerStart-- {
		if isNameRow(records[headerStart]) {
			if headerStart < last && l.isBelowNames(records, headerStart) && describesNames(records[headerStart], records[headerStart-1]) {
				return headerStart - 1
			}
			if headerStart == last && headerStart > 0 && l.isGroupTitleRow(records[headerStart-1], records[headerStart]) {
				if headerStart--; l.isBelowNames(records, headerStart) && describesNames(records[headerStart], records[headerStart-1]) {
					headerStart--
				}
			}
			return headerStart
		}
		if !l.isBelowSpanningRow(records, headerStart) {
			break
		}
	}
	headerStart := last
	for headerStart > 0 && last-headerStart < maxHeaderRows && l.isGroupTitleRow(records[headerStart-1], records[headerStart]) && (headerStart == last || l.spansTable(records[headerStart-1]) && !isNameRow(records[headerStart-1])) {
		headerStart--
	}
	return headerStart
}

func (l *layout) isGroupTitleRow(r, below record) bool {
	return r.endLine == below.line && len(r.cells) == len(below.cells) && !r.isComment() && (r.filledCount > 1 || r.cells[0] == "") && !isKeyValueTitle(r)
}

// hasRecurringToken reports whether a text cell of r occurs again in its column in below, which indicates data and
// not a name.
func hasRecurringToken(r record, below []record) bool {
	return slices.ContainsFunc(below, func(other record) bool {
		if slices.Equal(r.cells, other.cells) && r.filledCount > 1 {
			return false // a repeated header
		}
		for j := range min(len(r.cells), len(other.cells)) {
			if text := r.cells[j]; text == other.cells[j] && !cell.IsMissing(text) && !cell.IsValue(text) {
				return true
			}
		}
		return false
	})
}

// adjustWidth reconciles the width with the header, and collects body and minWidth from rows.
func (l *layout) adjustWidth(rows []record) {
	for k, h := range l.header {
		if h.isComment() && len(h.cells) == l.width+1 {
			l.header[k].cells = h.cells[1:] // "# x y z"
			continue
		}
		// Where rows leave out their last empty cells, the header has the true width.
		if len(h.cells) > l.width && slices.ContainsFunc(rows, func(r record) bool {
			return len(r.cells) > l.width && len(r.cells) <= len(h.cells) && r.cells[l.width] != ""
		}) {
			more := make([]bool, len(h.cells)-l.width)
			l.width, l.isValueColumn, l.hasOnlyValues, l.hasTimes = len(h.cells), append(l.isValueColumn, more...), append(l.hasOnlyValues, more...), append(l.hasTimes, more...)
			l.textCounts, l.valueCounts = append(l.textCounts, make([]int, len(more))...), append(l.valueCounts, make([]int, len(more))...)
		}
	}
	for _, r := range rows {
		if len(r.cells) == l.width {
			l.body = append(l.body, r)
		}
	}
	for _, r := range slices.Concat(l.header, l.body) {
		for j := min(len(r.cells), l.width); j > l.minWidth; j-- {
			if r.cells[j-1] != "" {
				l.minWidth = j
			}
		}
	}
}
