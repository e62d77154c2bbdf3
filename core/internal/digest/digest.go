// Package digest hashes content so that a checkout with other line ends hashes the same.
package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Of returns the SHA-256 of data in hexadecimal. In text, which is data without
// a NUL byte, CRLF counts as LF.
func Of(data []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(data, crlf) && bytes.IndexByte(data, 0) < 0 {
		data = bytes.ReplaceAll(data, crlf, []byte("\n"))
	}
	return Exact(data)
}

// Exact returns the SHA-256 of every byte of data, in hexadecimal.
func Exact(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// JSON encodes a value for a digest that users have stored, in a lock, a record or their consent.
// Those digests cover JSON in which <, > and & are escaped. All other JSON comes from package textcodec.
func JSON(value any) ([]byte, error) {
	return json.Marshal(value) //nolint:forbidigo // See above.
}

// IndentedJSON is [JSON] with a line for each value, and no line end after the last.
func IndentedJSON(value any) ([]byte, error) {
	return json.MarshalIndent(value, "", "  ") //nolint:forbidigo // See above.
}
