package lesson

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
)

// Version is the link format that this release writes.
const Version = 1

// maxCodeLength is well above the size of a valid lesson, and well below browsers' URL limits.
const maxCodeLength = 64 << 10

var (
	errDamaged      = errors.New("this lesson link is cut short or damaged, as can happen when a long link is split over lines: copy all of it again, or ask for a new one")
	errNewerVersion = errors.New("this lesson was made by a newer Pare: reload the page while online to update")
)

// EncodeLink returns the lesson as a URL fragment: the version, the JSON in URL-safe base 64, and the JSON's CRC-32,
// separated by dots.
func (l *Lesson) EncodeLink() (string, error) {
	if err := l.ValidateLesson(); err != nil {
		return "", err
	}
	code := encodeValue(l)
	if len(code) > maxCodeLength {
		return "", errors.New("this lesson is too long for a link: use fewer pipelines or less text")
	}
	return code, nil
}

// encodeValue returns "VERSION.BODY.CHECKSUM" for the JSON of value.
func encodeValue(value any) string {
	text, _ := json.Marshal(value) // callers pass only plain data
	return fmt.Sprintf("%d.%s.%s", Version, base64.RawURLEncoding.EncodeToString(text), computeChecksum(text))
}

// decodeValue decodes the output of encodeValue into target. It returns errNewerVersion or errDamaged.
func decodeValue(code string, target any) error {
	versionText, rest, _ := strings.Cut(code, ".")
	body, checksumText, _ := strings.Cut(rest, ".")
	version, _ := strconv.Atoi(versionText)
	if version > Version && rest != "" {
		return errNewerVersion
	}
	text, err := base64.RawURLEncoding.DecodeString(body)
	if version != Version || err != nil || computeChecksum(text) != checksumText || json.Unmarshal(text, target) != nil {
		return errDamaged
	}
	return nil
}

func computeChecksum(text []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) }

// OpenLink returns the built-in lesson whose id is code, or decodes the output of EncodeLink. A link is untrusted
// input, so its text must never be rendered as HTML.
func OpenLink(code string) (l *Lesson, isBuiltIn bool, err error) {
	code = strings.TrimRight(code, ".,;)") // a link copied from a sentence may include trailing punctuation
	for _, r := range BuiltIn {
		if r.ID == code {
			return &r.Lesson, true, nil
		}
	}
	l, err = decodeLink(code)
	return l, false, err
}

func decodeLink(code string) (*Lesson, error) {
	if len(code) > maxCodeLength {
		return nil, errDamaged
	}
	l := new(Lesson)
	if err := decodeValue(code, l); err != nil {
		return nil, err
	}
	if err := l.ValidateLesson(); errors.Is(err, errNewerVersion) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("this lesson cannot be opened (%.300s): ask whoever sent it for a new link", err.Error()) // truncated, since it may quote the link
	}
	l.Recipe = l.Recipe.Clone() // so that its settings are never nil
	return l, nil
}
