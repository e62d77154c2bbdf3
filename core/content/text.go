package content

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kit/kit/core/diag"
)

// Text returns a file as UTF-8 with LF line ends and no byte order mark. That may be data itself.
func Text(file string, data []byte) ([]byte, error) {
	text := data
	// The library copies, which only a file with a mark needs.
	if len(data) > 0 && data[0] >= utf8.RuneSelf {
		var err error
		if text, _, err = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data); err != nil {
			return nil, diag.Errorf("cannot read this as text: %v", err).In(file)
		}
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, diag.Errorf("this is not UTF-8 text").At(diag.Offset(file, text, at)).WithFix("Save the file as UTF-8.")
	}
	if bytes.IndexByte(text, '\r') < 0 {
		return text, nil
	}
	lineEnd := "\r\n"
	if bytes.IndexByte(text, '\n') < 0 {
		lineEnd = "\r"
	}
	return bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n")), nil
}
