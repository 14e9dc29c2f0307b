package table

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"pare/core/kernel"
)

// The binary format is the magic number, a version byte, the table's fields, each column's fields, and a CRC-32 of
// everything but the columns' values, which have a cheaper checksum each. Counts are varints, strings and lists are
// length-prefixed, and values are little-endian float64.
const (
	magicNumber   = "PARETBL"
	formatVersion = 1
	// annotatedVersion is the version of a table that is followed by the encoding of its Annotations.
	annotatedVersion = 2
)

// HasSignature reports whether head starts as the output of Encode does.
func HasSignature(head []byte) bool {
	// The version is a control character, which a text file's header does not have there.
	return len(head) > len(magicNumber) && string(head[:len(magicNumber)]) == magicNumber && head[len(magicNumber)] < '\t'
}

// Encode writes t to w in the binary format, from which Decode recovers every bit.
func Encode(w io.Writer, t *Table) error {
	e := encoder{writer: bufio.NewWriterSize(w, 1<<16), checksum: crc32.NewIEEE()}
	if e.pending = append([]byte(magicNumber), formatVersion); t.Annotations != nil {
		e.pending[len(magicNumber)] = annotatedVersion
	}
	e.writeStrings([]string{t.Name, t.Hash})
	e.writeStrings(t.Notices)
	e.writeCount(t.RowCount)
	encodeInts(&e, t.SourceRowIndex)
	e.writeCount(len(t.Columns))
	for j := range t.Columns {
		c := &t.Columns[j]
		layout := "dense"
		if c.Sparse {
			layout = "sparse"
		}
		fields := []string{c.Name, string(c.Kind), string(c.Role), c.RoleReason, layout}
		if c.Format != nil {
			format, err := json.Marshal(c.Format)
			if err != nil {
				return err
			}
			fields = append(fields, string(format))
		}
		e.writeStrings(fields)
		e.writeStrings(c.Levels)
		e.writeStrings(c.Text)
		encodeInts(&e, c.Index)
		e.writeCount(len(c.Values))
		e.pending = binary.LittleEndian.AppendUint64(e.pending, computeValueChecksum(c.Values))
		e.flushPending()
		_, _ = e.writer.Write(kernel.ViewBytes(c.Values)) // Flush reports any failure
	}
	e.flushPending()
	_, _ = e.writer.Write(e.checksum.Sum(nil))
	if err := e.writer.Flush(); err != nil || t.Annotations == nil {
		return err
	}
	return Encode(w, t.Annotations)
}

type encoder struct {
	writer   *bufio.Writer
	checksum hash.Hash32
	pending  []byte
}

func (e *encoder) flushPending() {
	e.checksum.Write(e.pending)
	_, _ = e.writer.Write(e.pending)
	e.pending = e.pending[:0]
}

func (e *encoder) writeCount(n int) { e.pending = binary.AppendUvarint(e.pending, uint64(n)) }

func (e *encoder) writeStrings(list []string) {
	e.writeCount(len(list))
	for _, s := range list {
		e.writeCount(len(s))
		if e.pending = append(e.pending, s...); len(e.pending) > 1<<16 {
			e.flushPending()
		}
	}
}

func encodeInts[T int | int32](e *encoder, list []T) {
	e.writeCount(len(list))
	for _, n := range list {
		e.writeCount(int(n))
	}
}

// computeValueChecksum returns a checksum that changes whenever any single value does.
func computeValueChecksum(values []float64) (sum uint64) {
	for _, v := range values {
		sum = (sum<<5 | sum>>59) + math.Float64bits(v)
	}
	return sum
}

var errCorruptTable = errors.New("the stored table is damaged: open the original file again")

// Decode reads a table that Encode wrote. It rejects corrupt input, and allocates in proportion to the bytes
// received, not to the lengths declared.
func Decode(r io.Reader) (*Table, error) {
	return decodeTable(bufio.NewReaderSize(r, 1<<16), annotatedVersion)
}

func decodeTable(reader *bufio.Reader, maxVersion byte) (*Table, error) {
	d := decoder{reader: reader}
	head := d.readBytes(len(magicNumber) + 1)
	if d.failed || string(head[:len(magicNumber)]) != magicNumber {
		return nil, errCorruptTable
	}
	version := head[len(magicNumber)]
	if version < formatVersion || version > maxVersion {
		return nil, fmt.Errorf("the stored table has format %d, which this Pare cannot read: update Pare, or open the original file again", version)
	}
	names := d.readFields(2)
	t := &Table{Name: names[0], Hash: names[1], Notices: d.readStrings(), RowCount: d.readCount(), SourceRowIndex: decodeInts[int](&d)}
	for n := d.readCount(); n > 0 && !d.failed; n-- {
		f := d.readFields(5)
		c := Column{Name: f[0], Kind: Kind(f[1]), Role: Role(f[2]), RoleReason: f[3], Sparse: f[4] == "sparse"}
		if len(f) > 5 && json.Unmarshal([]byte(f[5]), &c.Format) != nil {
			d.failed = true
		}
		c.Levels, c.Text, c.Index, c.Values = d.readStrings(), d.readStrings(), decodeInts[int32](&d), d.readValues()
		d.failed = d.failed || !c.isValid(t.RowCount)
		t.Columns = append(t.Columns, c)
	}
	sum := d.updateChecksum()
	storedBytes := d.readBytes(4)
	if d.failed || binary.BigEndian.Uint32(storedBytes) != sum || t.SourceRowIndex != nil && len(t.SourceRowIndex) != t.RowCount {
		return nil, errCorruptTable
	}
	if version == annotatedVersion {
		if t.Annotations, _ = decodeTable(reader, formatVersion); t.Annotations == nil || t.Annotations.FindByRole(Identifier) == nil {
			return nil, errCorruptTable
		}
	}
	return t, nil
}

type decoder struct {
	reader  *bufio.Reader
	failed  bool
	crc     uint32
	pending []byte // read, but not yet in sum
	// maxValueCount is the largest number of values received for one column so far.
	maxValueCount int
}

func (d *decoder) updateChecksum() uint32 {
	d.crc, d.pending = crc32.Update(d.crc, crc32.IEEETable, d.pending), d.pending[:0]
	return d.crc
}

// readBytes returns the next n bytes, which are valid until the next call.
func (d *decoder) readBytes(n int) []byte {
	if len(d.pending) > 1<<12 {
		d.updateChecksum()
	}
	start := len(d.pending)
	for len(d.pending) < start+n && !d.failed {
		offset, step := len(d.pending), min(start+n-len(d.pending), 1<<20)
		d.pending = slices.Grow(d.pending, step)[:offset+step]
		_, err := io.ReadFull(d.reader, d.pending[offset:])
		d.failed = err != nil
	}
	return d.pending[start:]
}

func (d *decoder) readCount() int {
	n, err := binary.ReadUvarint(d.reader)
	if d.failed = d.failed || err != nil || n > math.MaxInt32; d.failed {
		return 0
	}
	d.pending = binary.AppendUvarint(d.pending, n)
	return int(n)
}

func (d *decoder) readStrings() (list []string) {
	for n := d.readCount(); n > 0 && !d.failed; n-- {
		list = append(list, string(d.readBytes(d.readCount())))
	}
	return list
}

func (d *decoder) readFields(n int) []string {
	if list := d.readStrings(); len(list) >= n {
		return list
	}
	d.failed = true
	return make([]string, n)
}

func decodeInts[T int | int32](d *decoder) (list []T) {
	for n := d.readCount(); n > 0 && !d.failed; n-- {
		list = append(list, T(d.readCount()))
	}
	return list
}

func (d *decoder) readValues() (values []float64) {
	n := d.readCount()
	storedBytes := d.readBytes(8)
	for len(values) < n && !d.failed {
		grown := make([]float64, min(n, max(1<<20, 2*d.maxValueCount)))
		offset := copy(grown, values)
		_, err := io.ReadFull(d.reader, kernel.ViewBytes(grown[offset:]))
		values, d.failed, d.maxValueCount = grown, err != nil, max(d.maxValueCount, len(grown))
	}
	d.failed = d.failed || binary.LittleEndian.Uint64(storedBytes) != computeValueChecksum(values)
	return values
}

// isValid reports whether c satisfies the invariants of its kind for rowCount rows.
func (c *Column) isValid(rowCount int) bool {
	switch {
	case c.Sparse:
		last := int32(-1)
		for _, i := range c.Index {
			if i <= last {
				return false
			}
			last = i
		}
		return c.Kind == Numeric && len(c.Index) == len(c.Values) && int(last) < rowCount
	case c.Kind == Text:
		return len(c.Text) == rowCount
	case c.Kind == Categorical:
		levels := float64(len(c.Levels))
		return len(c.Values) == rowCount && !slices.ContainsFunc(c.Values, func(v float64) bool { return v < 0 || v >= levels })
	}
	return len(c.Values) == rowCount && (c.Kind == Numeric || c.Kind == Time)
}
