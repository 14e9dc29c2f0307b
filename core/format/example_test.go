package format_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"pare/core/format"
	"pare/core/format/recipe"
)

func ExampleReadProject() {
	record := format.Record{Version: format.Version, ID: format.ComputeKey("pilot"), Name: "Pilot", Recipe: recipe.New("compare")}
	var project bytes.Buffer
	if err := format.WriteProject(&project, []format.Record{record}, []io.Reader{strings.NewReader(`{"title": "Pilot"}`)}); err != nil {
		panic(err)
	}

	var parts bytes.Buffer
	file := io.NewSectionReader(bytes.NewReader(project.Bytes()), 0, int64(project.Len()))
	records, err := format.ReadProject(file, func(write func(io.Writer) error) error { return write(&parts) })
	fmt.Println(records[0].Name, parts.String(), err)
	// Output: Pilot {"title": "Pilot"} <nil>
}
