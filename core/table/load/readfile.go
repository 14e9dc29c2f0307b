package load

import (
	"bytes"

	"golang.org/x/text/transform"

	"pare/core/table"
	"pare/core/table/arff"
	"pare/core/table/csv"
	"pare/core/table/fits"
)

// fileContent is the content of one file: a table or a spectrum.
type fileContent struct {
	*table.Reading
	spectrum *fits.Spectrum
	// format, lines and sheets are copied to the Report.
	format        string
	lines, sheets []string
	// isComplete says that the file declares every value and role, so that nothing is inferred.
	isComplete bool
}

// readFile reads file k with the settings imp. With an error it returns the partial content.
func (l *loader) readFile(k int, imp table.Import) (c fileContent, err error) {
	s := &fileSource{ctx: l.ctx, file: l.files[k], limits: l.Limits, hash: l.Hashes[k], progress: func(done int64) { l.reportProgress(k, done) }}
	defer s.closeFile()
	if s.encoding, err = findEncoding(imp.Encoding, l.Encodings); err != nil {
		return c, err
	}
	if err := l.Limits.CheckBytes(s.file.Size); err != nil {
		return c, err
	}
	if err := s.reopenFile(); err != nil {
		return c, err
	}
	head, err := s.peekHead()
	switch {
	case err != nil:
	case table.HasSignature(head):
		c, err = l.readStoredTable(s)
	case fits.HasSignature(head):
		c, err = l.readFITS(s, imp)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		c, err = l.readWorkbook(s, imp)
	default:
		c, err = l.readText(s, head, imp)
	}
	if s.isGzip {
		c.format += " (gzip)"
	}
	l.Hashes[k] = s.hash
	return c, err
}

func (l *loader) readText(s *fileSource, head []byte, imp table.Import) (c fileContent, err error) {
	decoded, _, _ := transform.Bytes(s.newDecoder(), head) // head may end within a character
	text := string(decoded)
	if err := rejectUnsupportedFormat(head, text); err != nil {
		return c, err
	}
	c.format, c.lines = "Separated text", extractFirstLines(text)
	if arff.HasSignature(text) {
		in, _ := s.OpenReader() // cannot fail while the source is unread
		c.format = "ARFF or KEEL"
		c.Reading, err = arff.Read(in, l.Limits)
	} else {
		c.Reading, err = csv.ReadTable(s, imp, l.Limits)
	}
	if c.Reading == nil {
		c.Reading = new(table.Reading)
	}
	c.Used.Encoding = "utf-8"
	if bytes.HasPrefix(head, []byte("\xff\xfe")) {
		c.Used.Encoding = "utf-16le"
	} else if bytes.HasPrefix(head, []byte("\xfe\xff")) {
		c.Used.Encoding = "utf-16be"
	}
	return c, err
}

func (l *loader) readFITS(s *fileSource, imp table.Import) (c fileContent, err error) {
	c.format = "FITS table"
	b, err := s.readAll()
	if err != nil {
		return c, err
	}
	f, err := fits.Parse(b)
	if err != nil {
		return c, err
	}
	if imp.Sheet == "" {
		if c.spectrum = f.ReadSpectrum(); c.spectrum != nil {
			c.format = "SDSS spectra"
			return c, nil
		}
	}
	c.Reading, c.sheets, err = f.ReadTable(imp.Sheet, l.Limits)
	if err == nil && imp.Sheet == "" {
		notifyDefaultSheet(&c.Table, "table", c.sheets)
	}
	return c, err
}
