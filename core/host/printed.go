package host

import (
	"strings"
	"sync"
	"unicode"
)

// printed keeps the start and the end of what a child prints: a Go program
// names the cause of its crash first, and most others name it last.
type printed struct {
	mu         sync.Mutex
	head, tail []byte
	cut        bool
}

const keptBytes = 2 << 10

func (p *printed) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	room := min(len(data), keptBytes-len(p.head))
	p.head, p.tail = append(p.head, data[:room]...), append(p.tail, data[room:]...)
	if extra := len(p.tail) - keptBytes; extra > 0 {
		p.tail, p.cut = append(p.tail[:0], p.tail[extra:]...), true
	}
	return len(data), nil
}

func (p *printed) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	gap := ""
	if p.cut {
		gap = "\n[…]\n"
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, string(p.head)+gap+string(p.tail)))
}

// quote makes an adapter's text fit for a terminal.
func quote(text string) string {
	var p printed
	_, _ = p.Write([]byte(text))
	return p.String()
}
