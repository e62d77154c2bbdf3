package headtail

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestBothEndsAreKeptHoweverTheyAreWritten(t *testing.T) {
	const each, alphabet = 5, "abcdefghijklmnopqrstuvwxyz0123456789"
	for length := range len(alphabet) + 1 {
		text := alphabet[:length]
		want := text
		if length > 2*each {
			want = fmt.Sprintf("%s\n[kit left out %d bytes here]\n%s", text[:each], length-2*each, text[length-each:])
		}
		for size := 1; size <= len(alphabet); size++ {
			var log strings.Builder
			w := NewLog(&log, each)
			for piece := range slices.Chunk([]byte(text), size) {
				_, _ = w.Write(piece)
			}
			if log.String() != text[:min(length, each)] || len(w.tail) > 2*each {
				t.Fatalf("%q in pieces of %d: the log has %q so far, and the tail %q", text, size, &log, w.tail)
			}
			err := w.Flush()
			if err != nil || log.String() != want || w.String() != want || w.IsCut() != (want != text) {
				t.Fatalf("%q in pieces of %d: logged %q and kept %q, want %q: %v", text, size, &log, w, want, err)
			}
		}
	}
}

func TestFailingLogDoesNotStopTheProgram(t *testing.T) {
	reader, log := io.Pipe()
	reader.Close()
	w := NewLog(log, 5)
	if _, err := w.Write([]byte("text")); err != nil {
		t.Errorf("Write: %v", err)
	}
	if err := w.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Flush: %v", err)
	}
}
