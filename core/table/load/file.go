package load

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
)

// Part is the function of a file in the table.
type Part string

// The values of Part.
const (
	// Data files hold the rows. Several are stacked, with columns matched by name.
	Data Part = ""
	// Labels files hold more columns, which are joined to the rows by a key.
	Labels Part = "labels"
	// A Columns file holds column annotations: one row for each column of the data.
	Columns Part = "column-file"
	// Search files hold rows to search. They follow the data rows, and the column SetColumn distinguishes the two.
	Search Part = "search"
)

// The column that marks rows from Search files, and its levels.
const (
	SetColumn = "set"
	TrainSet  = "train"
	SearchSet = "search"
)

// File is an input to ReadTable. Open may be called several times, and each call must start from the first byte.
type File struct {
	Name string
	Size int64
	Part Part
	Open func() (io.ReadCloser, error)
}

// NewDiskFile returns the file at path. ReadTable reports the error if it cannot be opened.
func NewDiskFile(path string) File {
	f := File{Name: filepath.Base(path), Open: func() (io.ReadCloser, error) { return os.Open(path) }}
	if info, err := os.Stat(path); err == nil {
		f.Size = info.Size()
	}
	return f
}

// NewMemoryFile returns a file with the content b, such as pasted text.
func NewMemoryFile(name string, b []byte) File {
	return File{Name: name, Size: int64(len(b)), Open: func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(b)), nil
	}}
}

// WithPart returns a copy of f with another Part.
func (f File) WithPart(part Part) File {
	f.Part = part
	return f
}
