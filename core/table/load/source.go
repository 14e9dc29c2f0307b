package load

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// fileSource streams a file's decompressed bytes, any number of times. While reading it hashes them, reports
// progress, and checks the context and the limits.
type fileSource struct {
	ctx      context.Context
	file     File
	limits   Limits
	progress func(done int64)
	// hash is set once the file has been read to its end, unless it was given.
	hash     string
	encoding encoding.Encoding

	openFile  io.ReadCloser
	rawReader *bufio.Reader
	hasher    hash.Hash
	isGzip    bool
	// bytes is the decompressed stream. isUnread is true until Start returns it.
	bytes    *bufio.Reader
	isUnread bool
	// These count the bytes read from the file, after decompression, and after decoding.
	rawByteCount, decompressedByteCount, decodedByteCount int64
}

// headSize is the number of leading bytes that are used to detect a file's format.
const headSize = 64 << 10

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// reopenFile opens the file at its first byte.
func (s *fileSource) reopenFile() (err error) {
	s.closeFile()
	if s.openFile, err = s.file.Open(); errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file: check its name and directory")
	} else if err != nil {
		return err
	}
	s.rawByteCount, s.decompressedByteCount, s.decodedByteCount, s.hasher = 0, 0, 0, sha256.New()
	// Each read of a file in a browser is a costly call, so they are large.
	s.rawReader = bufio.NewReaderSize(readFunc(s.readRaw), int(min(max(s.file.Size+1, 4<<10), 1<<20)))
	var in io.Reader = s.rawReader
	magic, _ := s.rawReader.Peek(2)
	if s.isGzip = string(magic) == "\x1f\x8b"; s.isGzip {
		if in, err = gzip.NewReader(s.rawReader); err != nil {
			return s.wrapGzipError(err)
		}
	}
	s.bytes, s.isUnread = bufio.NewReaderSize(readFunc(func(p []byte) (int, error) { return s.readDecompressed(in, p) }), headSize), true
	return nil
}

func (s *fileSource) closeFile() {
	if s.openFile != nil {
		_ = s.openFile.Close() // it was only read
		s.openFile = nil
	}
}

func (s *fileSource) readRaw(p []byte) (int, error) {
	n, err := s.openFile.Read(p)
	if s.hash == "" {
		if s.hasher.Write(p[:n]); errors.Is(err, io.EOF) {
			s.hash = hex.EncodeToString(s.hasher.Sum(nil))
		}
	}
	s.rawByteCount += int64(n)
	s.progress(s.rawByteCount)
	return n, err
}

// minEstimateBytes is the number of bytes to decompress before the total size is extrapolated.
const minEstimateBytes = 4 << 20

func (s *fileSource) readDecompressed(in io.Reader, p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := in.Read(p)
	if s.decompressedByteCount += int64(n); s.decompressedByteCount > min(minEstimateBytes, s.limits.MaxBytes) {
		if err := s.limits.CheckBytes(s.estimateSize()); err != nil {
			return 0, err
		}
	}
	return n, s.wrapGzipError(err)
}

func (s *fileSource) wrapGzipError(err error) error {
	if s.isGzip && err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("the gzip file is damaged or cut short (%w): download or compress it again", err)
	}
	return err
}

// estimateSize extrapolates the decompressed size from the fraction of the file read so far.
func (s *fileSource) estimateSize() int64 {
	used := max(s.rawByteCount-int64(s.rawReader.Buffered()), 1)
	return int64(float64(s.decompressedByteCount) * float64(max(s.file.Size, used)) / float64(used))
}

// peekHead returns up to headSize leading bytes of an unread source, without consuming them.
func (s *fileSource) peekHead() ([]byte, error) {
	head, err := s.bytes.Peek(headSize)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

// readAll returns every byte of an unread source.
func (s *fileSource) readAll() ([]byte, error) {
	var all bytes.Buffer
	all.Grow(int(min(s.file.Size, s.limits.MaxBytes)) + bytes.MinRead)
	_, err := all.ReadFrom(s.bytes)
	return all.Bytes(), err
}

// newDecoder returns a transformer to UTF-8 from s.encoding, or from the encoding of a byte-order mark.
func (s *fileSource) newDecoder() transform.Transformer {
	return unicode.BOMOverride(s.encoding.NewDecoder())
}

// OpenReader implements csv.Source.
func (s *fileSource) OpenReader() (io.Reader, error) {
	if !s.isUnread {
		if err := s.reopenFile(); err != nil {
			return nil, err
		}
	}
	s.isUnread = false
	text := transform.NewReader(s.bytes, s.newDecoder())
	return readFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		s.decodedByteCount += int64(n)
		return n, err
	}), nil
}

// ExpectedSize implements csv.Source.
func (s *fileSource) ExpectedSize() int64 {
	return int64(float64(s.estimateSize()) * float64(s.decodedByteCount) / float64(max(s.decompressedByteCount-int64(s.bytes.Buffered()), 1)))
}
