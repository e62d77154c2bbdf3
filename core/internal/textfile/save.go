package textfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/kit/kit/core/internal/textmerge"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// SaveLike undoes [Decode] for a new text of a file. It gets the encoding and the byte order mark of the old one.
// Lines that stay keep their line ends, and new lines get the most common one.
func SaveLike(old []byte, text string) []byte {
	text = LineEndsLike(string(textcodec.Decode(old)), text)
	var marked encoding.Encoding
	switch {
	case bytes.HasPrefix(old, []byte("\xef\xbb\xbf")):
		marked = unicode.UTF8BOM
	case bytes.HasPrefix(old, []byte("\xff\xfe")):
		marked = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(old, []byte("\xfe\xff")):
		marked = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return []byte(text)
	}
	encoded, _ := marked.NewEncoder().Bytes([]byte(text)) // These encoders replace what they cannot write.
	return encoded
}

// LineEndsLike is [SaveLike] for the line ends alone.
func LineEndsLike(old, text string) string {
	crlf, lf := strings.Count(old, "\r\n"), strings.Count(old, "\n")
	switch {
	case lf == 0 && strings.Contains(old, "\r"):
		return strings.ReplaceAll(text, "\n", "\r")
	case crlf == 0:
		return text
	}
	changes := textmerge.Diff(textmerge.Split(strings.ReplaceAll(old, "\r\n", "\n")), textmerge.Split(text))
	for i, change := range changes {
		if 2*crlf >= lf {
			changes[i].New = []string{strings.ReplaceAll(strings.Join(change.New, ""), "\n", "\r\n")}
		}
	}
	lines := textmerge.Split(old)
	return textmerge.Apply(lines, 0, len(lines), changes)
}
