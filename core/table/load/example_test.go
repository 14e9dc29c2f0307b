package load_test

import (
	"context"
	"fmt"

	"pare/core/table"
	"pare/core/table/load"
)

func Example() {
	data := load.NewMemoryFile("counts.csv", []byte("gene,s1,s2,s3,s4\nTP53,91,94,22,25\nMYC,53,11,48,72\n"))
	labels := load.NewMemoryFile("samples.csv", []byte("sample,condition\ns3,normal\ns4,normal\ns1,tumour\ns2,tumour\n")).WithPart(load.Labels)
	samples, _, err := load.ReadTable(context.Background(), []load.File{data, labels}, table.Import{Transpose: true}, load.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, column := range samples.Columns {
		fmt.Println(column.Name, column.Role, column.FormatCell(0))
	}
	// Output:
	// sample identifier s1
	// TP53 feature 91
	// MYC feature 53
	// condition outcome tumour
}
