package load

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"pare/core/table"
	"pare/core/table/cell"
)

// encodings holds the encodings that are compiled into the page, by lower-case name without hyphens. UTF-8 is not
// transformed, and the readers reject invalid bytes.
var encodings = map[string]encoding.Encoding{
	"": encoding.Nop, "utf8": encoding.Nop, "ascii": encoding.Nop,
	"utf16": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf16le": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"utf16be":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"windows1250": charmap.Windows1250, "windows1251": charmap.Windows1251, "windows1252": charmap.Windows1252,
	"windows1253": charmap.Windows1253, "windows1254": charmap.Windows1254, "windows1255": charmap.Windows1255,
	"windows1256": charmap.Windows1256, "windows1257": charmap.Windows1257,
	"latin1": charmap.Windows1252, "iso88591": charmap.Windows1252, "iso88592": charmap.ISO8859_2, "iso885915": charmap.ISO8859_15,
	"koi8r": charmap.KOI8R, "macintosh": charmap.Macintosh, "cp437": charmap.CodePage437, "cp850": charmap.CodePage850,
}

func findEncoding(name string, findOtherEncoding func(string) (encoding.Encoding, error)) (encoding.Encoding, error) {
	key := strings.Replace(strings.ReplaceAll(strings.ToLower(name), "-", ""), "cp12", "windows12", 1)
	if e, ok := encodings[key]; ok {
		return e, nil
	}
	if findOtherEncoding != nil {
		if e, err := findOtherEncoding(name); err == nil {
			return e, nil
		}
	}
	return nil, fmt.Errorf("the encoding %q is not known here: choose utf-8, utf-16le, windows-1250 to windows-1257 or macintosh, or save the file as “CSV UTF-8”", name)
}

// unsupportedFormats maps the magic bytes of formats that users try, and that Pare does not read, to an error
// message.
var unsupportedFormats = []struct{ start, message string }{
	{"\x89PNG", imageMessage}, {"\xff\xd8\xff", imageMessage}, {"GIF87a", imageMessage}, {"GIF89a", imageMessage}, {"II*\x00", imageMessage}, {"MM\x00*", imageMessage}, {"<svg", imageMessage},
	{"%PDF-", "this is a PDF document, not a table: copy the table into a spreadsheet, and paste it or save it as CSV"},
	{"\xd0\xcf\x11\xe0", "this is an old or password-protected Office file: save it as xlsx without a password, or as CSV"},
	{"PAR1\x15", "this is a Parquet file" + exportAsCSV}, {"\x89HDF", "this is an HDF5 file" + exportAsCSV},
	{"$FL2", "this is an SPSS file" + exportAsCSV}, {"SQLite format", "this is an SQLite database" + exportAsCSV},
	{"BZh91AY", archiveMessage}, {"\xfd7zXZ", archiveMessage}, {"7z\xbc\xaf", archiveMessage}, {"Rar!\x1a", archiveMessage}, {"\x28\xb5\x2f\xfd", archiveMessage},
}

const (
	imageMessage   = "this is a picture, not a table: give Pare a CSV, xlsx, ARFF or FITS file"
	archiveMessage = "this is an archive of a kind that Pare cannot extract: extract it first (gzip is read directly)"
	exportAsCSV    = ", which Pare does not read: export its table as CSV"
)

// rejectUnsupportedFormat returns an error that names the format, unless head, the file's first bytes, and text,
// their decoding, could start a text table.
func rejectUnsupportedFormat(head []byte, text string) error {
	if len(head) == 0 {
		return errors.New("the file is empty: check that the export or download worked")
	}
	for _, f := range unsupportedFormats {
		if strings.HasPrefix(string(head[:min(len(head), 16)]), f.start) {
			return errors.New(f.message)
		}
	}
	start := strings.ToLower(strings.Join(strings.Fields(text[:min(len(text), 200)]), ""))
	for _, prefix := range []string{"<!doctype", "<html", "<?xml"} {
		if strings.HasPrefix(start, prefix) {
			return errors.New("this is a web page or XML, not a table: if it came from a link, download the raw file")
		}
	}
	if strings.HasPrefix(start, `{"`) || strings.HasPrefix(start, `[{"`) || strings.HasPrefix(start, "[[") {
		return errors.New("this is JSON" + exportAsCSV)
	}
	controlCount := 0
	for _, c := range []byte(text) {
		if c < '\t' {
			controlCount++
		}
	}
	if controlCount > 2 && 50*controlCount > len(text) {
		return &table.FixError{
			Message: "the file is not text, or is UTF-16 without its mark: give Pare a CSV, xlsx, ARFF or FITS file, or name the encoding",
			Fixes:   []table.Fix{{Title: "Read it as UTF-16", Setting: "encoding", Value: "utf-16le"}},
		}
	}
	return nil
}

// extractFirstLines returns the first lines of text, truncated, for Report.Lines.
func extractFirstLines(text string) []string {
	const maxLineCount, maxLineBytes = 20, 300
	lines := strings.SplitN(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n", maxLineCount+1)
	if lines = lines[:min(len(lines), maxLineCount)]; lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	for k, line := range lines {
		lines[k] = strings.Clone(cell.TruncateText(line, maxLineBytes))
	}
	return lines
}
