package ask

import (
	"context"
	"io"
	"strings"
	"time"
	"unicode/utf8"
)

// key is what a terminal sends for one key: a character, or a sequence that starts with Esc.
type key string

// The keys that do more than type a character.
const (
	keyEnter      key = "\r"
	keyTab        key = "\t"
	keySpace      key = " "
	keyBackspace  key = "\x7f"
	keyInterrupt  key = "\x03"
	keyEndOfInput key = "\x04"
	keyEraseLine  key = "\x15"
	keyEraseWord  key = "\x17"
	keyEscape     key = "\x1b"
	keyUp         key = "\x1b[A"
	keyDown       key = "\x1b[B"
	keyRight      key = "\x1b[C"
	keyLeft       key = "\x1b[D"
	keyHome       key = "\x1b[H"
	keyEnd        key = "\x1b[F"
	keyPageUp     key = "\x1b[5~"
	keyPageDown   key = "\x1b[6~"
)

// usual returns the one spelling of a key that terminals send in several ways.
func (k key) usual() key {
	switch k {
	case "\n":
		return keyEnter
	case "\b":
		return keyBackspace
	case "\x10": // Ctrl-P
		return keyUp
	case "\x0e": // Ctrl-N
		return keyDown
	case "\x1b[1~", "\x1b[7~":
		return keyHome
	case "\x1b[4~", "\x1b[8~":
		return keyEnd
	}
	return key(strings.Replace(string(k), "\x1bO", "\x1b[", 1))
}

// escapeDelay is how long the rest of a sequence may take to follow its Esc. After that, Esc itself was pressed.
const escapeDelay = 100 * time.Millisecond

// keyboard reads the terminal only while a question waits, so that it takes no input from a program such as git.
type keyboard struct {
	in io.Reader
	// ahead is what has been read and not yet used.
	ahead string
	// reading delivers the read that is under way, and is nil if there is none. An empty text is the end of input.
	reading chan string
}

// read adds to what is ahead. A read of the terminal cannot be called off, so it runs in the background.
func (k *keyboard) read(ctx context.Context) error {
	if k.reading == nil {
		reading := make(chan string, 1)
		k.reading = reading
		go func() {
			buffer := make([]byte, 4096)
			n, _ := k.in.Read(buffer) // A terminal that fails has no more input.
			reading <- string(buffer[:n])
		}()
	}
	select {
	case <-ctx.Done():
		return ErrInterrupted
	case text := <-k.reading:
		k.reading = nil
		k.ahead += text
		if text == "" {
			return ErrNoAnswer
		}
		return nil
	}
}

// next waits for a key. Ctrl-C and Esc give [ErrInterrupted].
func (k *keyboard) next(ctx context.Context) (key, error) {
	for keyLength(k.ahead) == 0 {
		if err := k.readRestOfKey(ctx); err != nil {
			return "", err
		}
	}
	length := keyLength(k.ahead)
	pressed := key(k.ahead[:length])
	k.ahead = k.ahead[length:]
	if pressed == keyInterrupt || pressed == keyEscape {
		return "", ErrInterrupted
	}
	return pressed.usual(), nil
}

func (k *keyboard) readRestOfKey(ctx context.Context) error {
	if key(k.ahead) != keyEscape {
		return k.read(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, escapeDelay)
	defer cancel()
	return k.read(ctx)
}

// keyLength returns the length of the first key in some input, or 0 if that key may not be complete.
func keyLength(input string) int {
	rest, isSequence := strings.CutPrefix(input, string(keyEscape))
	switch {
	case !utf8.FullRuneInString(rest):
		return 0
	case isSequence && (rest[0] == '[' || rest[0] == 'O'):
		// The sequence has numbers and punctuation, and ends with its first letter or tilde.
		last := strings.IndexFunc(rest[1:], func(r rune) bool { return r < '0' || r > '?' })
		if last < 0 {
			return 0
		}
		return len("\x1b[") + last + 1
	case isSequence && rest[0] < ' ':
		return len(keyEscape)
	}
	// Esc before a character is that character with Alt.
	_, size := utf8.DecodeRuneInString(rest)
	return len(input) - len(rest) + size
}

// line waits for a line from a terminal that does its own editing. Such a terminal hands over Esc only with the line.
func (k *keyboard) line(ctx context.Context) (string, error) {
	for !strings.Contains(k.ahead, "\n") {
		if err := k.read(ctx); err != nil {
			return "", err
		}
	}
	line, rest, _ := strings.Cut(k.ahead, "\n")
	k.ahead = rest
	if strings.Contains(line, string(keyEscape)) {
		return "", ErrInterrupted
	}
	return line, nil
}

// keyReader gives a line editor one key for each read, so that it takes none that is meant for the next question.
type keyReader struct {
	ctx  context.Context
	keys *keyboard
}

func (r keyReader) Read(buffer []byte) (int, error) {
	pressed, err := r.keys.next(r.ctx)
	return copy(buffer, pressed), err
}
