// Package digest hashes content so that a checkout with other line ends hashes the same.
package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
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
