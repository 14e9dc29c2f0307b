package csv_test

import (
	"fmt"
	"io"
	"strings"

	"pare/core/table"
	"pare/core/table/csv"
)

type stringSource string

func (s stringSource) OpenReader() (io.Reader, error) { return strings.NewReader(string(s)), nil }
func (s stringSource) ExpectedSize() int64            { return int64(len(s)) }

func ExampleReadTable() {
	source := stringSource("site;mass\nnorth;1,5\nsouth;2,25\nTotal;3,75\n")
	reading, err := csv.ReadTable(source, table.Import{}, table.Limits{MaxCells: 1000, MaxColumns: 10})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(reading.FormatHead(3, 2))
	fmt.Println(reading.FormatNotices()[0])
	// Output:
	// [[north 1.5] [south 2.25]]
	// Set aside as rows of totals: 1 (“Total”, after row 2). [Read them as data: --totals keep]
}
