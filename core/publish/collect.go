package publish

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"pare/core/format/bundle"
	"pare/core/format/manifest"
	"pare/core/lesson"
)

// MaxCollectedFileBytes limits each file that CollectFile reads, and the total extracted from a zip.
const MaxCollectedFileBytes = 300e6

// Collection is what a teacher's files hold.
type Collection struct {
	HandIns []lesson.HandInFile
	// Tables maps the SHA-256 of each data file in a publication to that file.
	Tables map[string]DataFile
	// Errors maps the name of each file that could not be used to an error that names it too.
	Errors map[string]error
}

// DataFile is the table of a publication.
type DataFile struct {
	Name    string
	Content []byte
}

// CollectFile adds to c a hand-in, the data of a publication in either format, or the hand-ins in a zip, as a learning
// platform exports them.
func (c *Collection) CollectFile(name string, content []byte) {
	var err error
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		err = c.collectArchive(content)
	} else {
		err = c.collectPage(name, content)
	}
	c.SetError(name, err)
}

// SetError records err as the reason why the named file cannot be used. A nil err removes an earlier reason.
func (c *Collection) SetError(name string, err error) {
	if c.Errors == nil {
		c.Errors = map[string]error{}
	}
	if delete(c.Errors, name); err != nil {
		c.Errors[name] = fmt.Errorf("the file %.200s cannot be used: %w", name, err)
	}
}

func (c *Collection) collectPage(name string, content []byte) error {
	if c.collectTables(func(filePath string) []byte { return bundle.ExtractHostedFile(content, filePath) }) {
		return nil
	}
	handIn, err := lesson.ParseHandIn(content)
	if err == nil {
		c.HandIns = append(c.HandIns, lesson.HandInFile{Name: name, HandIn: handIn})
	}
	return err
}

// collectTables adds the data files of the manifest that readFile returns, and reports whether there are any.
func (c *Collection) collectTables(readFile func(filePath string) []byte) (hasTables bool) {
	m, _ := manifest.ParseJSON(readFile(manifest.FileName))
	for _, entry := range m.Examples {
		if content := readFile(entry.DataPath); content != nil {
			if hasTables = true; c.Tables == nil {
				c.Tables = map[string]DataFile{}
			}
			c.Tables[fmt.Sprintf("%x", sha256.Sum256(content))] = DataFile{path.Base(entry.DataPath), content}
		}
	}
	return hasTables
}

func (c *Collection) collectArchive(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return errors.New("the zip is damaged or cut short: download it again")
	}
	var extractedBytes float64
	for _, entry := range archive.File {
		if extractedBytes += float64(entry.UncompressedSize64); extractedBytes > MaxCollectedFileBytes {
			return fmt.Errorf("it unpacks to more than the limit of %d MB: unpack it, and add its files", int(MaxCollectedFileBytes/1e6))
		}
	}
	if c.collectTables(func(filePath string) []byte {
		entryContent, _ := fs.ReadFile(archive, path.Clean(filePath)) // nil if it is absent
		return entryContent
	}) {
		return nil
	}
	for _, entry := range archive.File {
		// macOS adds a hidden file of metadata for each file.
		if !entry.FileInfo().IsDir() && !strings.HasPrefix(path.Base(entry.Name), ".") {
			c.SetError(entry.Name, c.collectEntry(entry))
		}
	}
	return nil
}

func (c *Collection) collectEntry(entry *zip.File) error {
	reader, err := entry.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	content, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	return c.collectPage(entry.Name, content)
}
