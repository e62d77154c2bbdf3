package render

import (
	"bytes"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
)

// checkDepth runs before the parser, which recurses without a bound. Each "else if" is a level to it.
func checkDepth(file string, src []byte) error {
	const maxBranches = 1000
	// outer holds, for each open action, the levels that came before it.
	var outer []int
	levels := 0
	for offset := 0; ; {
		next := bytes.Index(src[offset:], []byte("{{"))
		if next < 0 {
			return nil
		}
		offset += next + len("{{")
		action := bytes.TrimLeft(src[offset:], "- \t\r\n")
		afterKeyword := bytes.TrimLeft(action, "abcdefghijklmnopqrstuvwxyz")
		keyword := action[:len(action)-len(afterKeyword)]
		switch string(keyword) {
		case "if", "range", "with", "block", "define":
			outer = append(outer, levels)
		case "else":
			levels++
		case "end":
			if n := len(outer); n > 0 {
				levels = outer[n-1]
				outer = outer[:n-1]
			}
		}
		if len(outer) > limit.Nesting || levels > maxBranches {
			return limit.TooDeep(diag.Offset(file, src, offset))
		}
	}
}
