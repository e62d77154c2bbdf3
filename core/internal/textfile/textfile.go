// Package textfile reads a file as people save it, and says where it is not text.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Decode returns a file as UTF-8 with LF line ends and no byte order mark. That may be data itself.
func Decode(file string, data []byte) ([]byte, error) {
	decoded := textcodec.Decode(data)
	if !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		at := bytes.IndexFunc(decoded, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, diag.Errorf("this is not UTF-8 text").At(diag.Offset(file, decoded, at)).
			WithFix("Save the file as UTF-8.")
	}
	if bytes.IndexByte(decoded, '\r') < 0 {
		return decoded, nil
	}
	lineEnd := "\r\n"
	if bytes.IndexByte(decoded, '\n') < 0 {
		lineEnd = "\r"
	}
	return bytes.ReplaceAll(decoded, []byte(lineEnd), []byte("\n")), nil
}
