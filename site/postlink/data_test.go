package postlink

import (
	"bytes"
	"testing"
)

func TestMergeDataSegmentsPadsWithZerosAndKeepsOtherSections(t *testing.T) {
	const before, after = "\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x01", "\x00\x02\x01x"
	segmented := before + "\x0b\x0e\x02" + "\x00\x41\x02\x0b\x02ab" + "\x00\x41\x07\x0b\x01c" + after
	expected := before + "\x0b\x0e\x01" + "\x00\x41\x00\x0b\x08\x00\x00ab\x00\x00\x00c" + after
	if actual, err := OptimizeModule([]byte(segmented)); err != nil || !bytes.Equal(actual, []byte(expected)) {
		t.Errorf("actual %q and error %v, expected %q", actual, err, expected)
	}
	passive := before + "\x0b\x04\x01\x01\x01a"
	if _, err := OptimizeModule([]byte(passive)); err == nil {
		t.Error("a passive segment was accepted")
	}
}
