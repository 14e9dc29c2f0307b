package load_test

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"pare/core/table"
	"pare/core/table/load"
)

func TestErrorsNameTheCause(t *testing.T) {
	whole := compressGzip([]byte(buildLines("a,b", 100, func(i int) string { return fmt.Sprint(i, ",", i*i) })))
	for file, expected := range map[string]string{
		"":                           "is empty",
		"\n \n,,\n":                  "only empty lines",
		"a,b\n":                      "no rows of data",
		"\x89PNG\r\n\x1a\n\x00":      "picture",
		"<!DOCTYPE html>\n<p>":       "web page",
		"[\n {\"a\": 1}]":            "JSON",
		"PK\x03\x04broken":           "workbook cannot be read",
		"SIMPLE  =     T":            "corrupt or truncated",
		string(whole[:len(whole)/2]): "gzip file is damaged",
		"@relation r\n@attribute a real\n@data\n1,2":   "line 4, there are 2 values for 1",
		"@relation r\n@attribute a real\n@data\nx":     "“x” is not a valid value",
		"@relation r\n@attribute a relational\n@data":  "“relational”",
		"@relation r\n@attribute a real\n@data\n{1 2}": "sparse row",
	} {
		if _, _, err := tryReadTable(t, "", makeTextFile(file)); err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), "test.csv") {
			t.Errorf("%q: actual %v, expected %q", file, err, expected)
		}
	}
}

func TestEveryFixResolvesItsError(t *testing.T) {
	for file, expected := range map[string]string{
		"a,b\nx,1\ncaf\xe9,2\n":                "line 3 is not UTF-8",
		"caf\xe9,b\n1,2\n":                     "line 1 is not UTF-8",
		"a,b,c\n1,2,3\n4,5,6\n7,8":             "line 4 has 2 cells where the table has 3",
		"a,b,c\n1,2,3\n4,5,6,7\n7,8,9":         "line 3 has 4 cells",
		"a\x00,\x00b\x00\n\x001\x00,\x002\x00": "UTF-16",
	} {
		_, report, err := tryReadTable(t, "", makeTextFile(file))
		var fixable *table.FixError
		if !errors.As(err, &fixable) || !strings.Contains(err.Error(), expected) || report == nil {
			t.Errorf("%q: actual %v, expected %q with a fix", file, err, expected)
			continue
		}
		for _, fix := range fixable.Fixes {
			readTable(t, fix.Setting+"="+fix.Value, makeTextFile(file))
		}
	}
}

// makeCountingFile returns a file of piece repeated, which adds the bytes read from it to *readByteCount.
func makeCountingFile(piece []byte, times int64, readByteCount *int64) load.File {
	return load.File{Name: "large", Size: int64(len(piece)) * times, Open: func() (io.ReadCloser, error) {
		pieces := make([]io.Reader, times)
		for k := range pieces {
			pieces[k] = bytes.NewReader(piece)
		}
		return io.NopCloser(io.TeeReader(io.MultiReader(pieces...), byteCounter{readByteCount})), nil
	}}
}

type byteCounter struct{ bytes *int64 }

func (t byteCounter) Write(p []byte) (int, error) {
	*t.bytes += int64(len(p))
	return len(p), nil
}

func TestOversizedFilesAreRefusedEarly(t *testing.T) {
	rows := bytes.Repeat([]byte("1,2,3,4,5,6,7,8\n"), 1<<16)
	for name, c := range map[string]struct {
		piece []byte
		times int64
	}{
		"bytes":            {rows, 3000},
		"cells":            {rows, 300},
		"columns":          {bytes.Repeat([]byte("1,"), 300_000), 1},
		"gzip cells":       {compressGzip(rows), 300},
		"gzip empty lines": {compressGzip([]byte("1,2" + strings.Repeat("\n", 1<<20))), 5000},
		"gzip ARFF":        {compressGzip([]byte("@relation r\n%" + strings.Repeat(" ", 1<<20) + "\n")), 5000},
	} {
		var readByteCount int64
		_, _, err := tryReadTable(t, "", makeCountingFile(c.piece, c.times, &readByteCount))
		if err == nil || !strings.Contains(err.Error(), "limit") || !strings.Contains(err.Error(), "command line") || readByteCount > 8<<20 {
			t.Errorf("%s: after %d bytes: %v", name, readByteCount, err)
		}
	}
	var book bytes.Buffer
	archive := zip.NewWriter(&book)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 3e9}); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	if _, _, err := tryReadTable(t, "", load.NewMemoryFile("bomb.xlsx", book.Bytes())); err == nil || !strings.Contains(err.Error(), "unpacks to 3000 MB") {
		t.Errorf("xlsx: %v", err)
	}
}

func TestAllocationIsProportionalToTheTable(t *testing.T) {
	const rows, columns = 100_000, 20
	line := strings.Repeat("-0.123456,", columns-1) + "12.5\n"
	file := makeTextFile(strings.Repeat(line, rows))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	actual, _ := readTable(t, "", file)
	runtime.ReadMemStats(&after)
	if actual.RowCount != rows || len(actual.Columns) != columns {
		t.Fatalf("%d × %d", actual.RowCount, len(actual.Columns))
	}
	if size, count := after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs; size > 2*8*rows*columns || count > rows/2 {
		t.Errorf("%d bytes in %d allocations", size, count)
	}
}

func TestHashProgressAndCancel(t *testing.T) {
	content := compressGzip([]byte("a,b\n1,2\n"))
	file := load.NewMemoryFile("a.gz", content)
	var done, total int64
	options := load.Options{Progress: func(d, t int64) { done, total = d, t }}
	actual, _, err := load.ReadTable(t.Context(), []load.File{file}, table.Import{}, options)
	if err != nil || actual.Hash != fmt.Sprintf("%x", sha256.Sum256(content)) || done != file.Size || total != file.Size {
		t.Fatalf("%v, %v, %d of %d bytes", actual, err, done, total)
	}
	both, _, err := load.ReadTable(t.Context(), []load.File{file, file}, table.Import{}, load.Options{Hashes: []string{"given"}})
	if err != nil || both.Hash != fmt.Sprintf("%x", sha256.Sum256([]byte("given\n"+actual.Hash+"\n"))) {
		t.Errorf("two files: %v, %v", both, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := load.ReadTable(ctx, []load.File{file}, table.Import{}, options); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
