package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	xterm "golang.org/x/term"

	"github.com/kit/kit/cmd/kit/internal/term"
)

// screen is the terminal on which questions are put.
type screen struct {
	*term.Printer
	in, out *os.File
	keys    *keyboard
	// isPlain means that the cursor cannot be moved, so that each answer is a typed line.
	isPlain bool
}

func newScreen(in, out *os.File) *screen {
	return &screen{Printer: term.New(out), in: in, out: out, keys: &keyboard{in: in}, isPlain: !movesCursor(out)}
}

func (s *screen) size() (width, height int) {
	width, height, _ = xterm.GetSize(int(s.out.Fd()))
	if width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}

func (s *screen) heading(question string) string {
	return s.Sprintf("%s %s", term.Green.Of("?"), term.Bold.Of(term.OneLine(question)))
}

// raw calls ask while the terminal hands over each key as it is pressed, and then restores the terminal.
func (s *screen) raw(ctx context.Context, ask func(context.Context) error) error {
	// A signal must not end kit before the terminal is restored.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	before, err := xterm.MakeRaw(int(s.in.Fd()))
	if err != nil {
		return fmt.Errorf("the terminal does not take single keys, so try TERM=dumb: %w", err)
	}
	return cmp.Or(ask(ctx), xterm.Restore(int(s.in.Fd()), before))
}

// chooseByKeys shows a list until the person has chosen, and leaves one line that has the answer.
func (s *screen) chooseByKeys(ctx context.Context, l *list) error {
	err := s.raw(ctx, func(ctx context.Context) error {
		defer fmt.Fprint(s.out, eraseBelow)
		for {
			width, height := s.size()
			// The last column stays empty, since terminals differ in whether filling it starts a new line.
			s.draw(l.view(s.Printer, width-1, height))
			pressed, err := s.keys.next(ctx)
			if err != nil {
				return err
			}
			if pressed == keyEndOfInput {
				return ErrNoAnswer
			}
			if done := l.press(pressed); done {
				return nil
			}
		}
	})
	if err != nil {
		return err
	}
	width, _ := s.size()
	answer := term.Cut(l.summary(), width-len("?  ")-term.Width(l.question)-1)
	fmt.Fprintln(s.out, s.heading(l.question), s.Sprintf("%s", term.Cyan.Of(answer)))
	return nil
}

// The sequences that a list is drawn with.
const (
	eraseBelow = "\r\x1b[J"
	cursorUp   = "\x1b[%dA\r"
)

// draw replaces the lines that were drawn last. The cursor rests at the end of the first line, where the person
// types. From there the lines can be erased even if the window has been resized.
func (s *screen) draw(lines []string) {
	below := strings.Join(lines[1:], "\r\n")
	fmt.Fprintf(s.out, eraseBelow+"\r\n%s"+cursorUp+"%s", below, len(lines)-1, lines[0])
}

// readLine returns a line without the spaces around it. Tab on an empty line fills in the proposal.
func (s *screen) readLine(ctx context.Context, prompt, proposal string) (line string, err error) {
	if s.isPlain {
		fmt.Fprint(s.out, prompt)
		line, err = s.keys.line(ctx)
	} else {
		err = s.raw(ctx, func(ctx context.Context) error {
			line, err = s.editLine(ctx, prompt, proposal)
			return err
		})
	}
	if err != nil {
		fmt.Fprintln(s.out)
	}
	return strings.TrimSpace(line), err
}

func (s *screen) editLine(ctx context.Context, prompt, proposal string) (string, error) {
	editor := xterm.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keyReader{ctx, s.keys}, s.out}, prompt)
	if err := editor.SetSize(s.size()); err != nil {
		return "", err
	}
	editor.AutoCompleteCallback = func(line string, _ int, pressed rune) (string, int, bool) {
		filled := term.OneLine(proposal)
		return filled, len(filled), pressed == '\t' && line == ""
	}
	line, err := editor.ReadLine()
	if errors.Is(err, io.EOF) {
		return "", ErrNoAnswer
	}
	return line, err
}
