// Package headtail keeps the start and the end of what a program prints, and drops the middle.
// Some programs name the cause of a failure first, and most name it last.
package headtail

import (
	"fmt"
	"io"
	"sync"
)

// Writer keeps up to a given number of bytes from each end of a stream. It is safe for concurrent use.
type Writer struct {
	each int
	// log gets the head as it comes, and the rest from Flush. It may be nil.
	log io.Writer

	mu         sync.Mutex
	head, tail []byte
	total      int64
	// logFailure waits for Flush, since a program must not be stopped by a full disk under its log.
	logFailure error
}

// New returns a writer that keeps both ends in memory.
func New(each int) *Writer { return &Writer{each: each} }

// NewLog returns a writer that also copies both ends to a log. Call [Writer.Flush] after the last write.
func NewLog(log io.Writer, each int) *Writer { return &Writer{each: each, log: log} }

// Write never fails.
func (w *Writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.total += int64(len(data))
	room := min(len(data), w.each-len(w.head))
	w.head = append(w.head, data[:room]...)
	w.toLog(data[:room])
	w.tail = append(w.tail, last(data[room:], w.each)...)
	// The tail grows to twice its size first, so that a short write does not move all of it.
	if len(w.tail) > 2*w.each {
		w.tail = append(w.tail[:0], last(w.tail, w.each)...)
	}
	return len(data), nil
}

// Flush writes what follows the head to the log, and returns the first error of writing there.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.toLog([]byte(w.afterHead()))
	return w.logFailure
}

// String returns the whole stream, or its two ends around a line that says how much is missing.
func (w *Writer) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.head) + w.afterHead()
}

// IsCut reports whether a part of the stream was dropped.
func (w *Writer) IsCut() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dropped() > 0
}

func (w *Writer) dropped() int64 { return w.total - 2*int64(w.each) }

func (w *Writer) afterHead() string {
	if w.dropped() <= 0 {
		return string(w.tail)
	}
	return fmt.Sprintf("\n[kit left out %d bytes here]\n%s", w.dropped(), last(w.tail, w.each))
}

func (w *Writer) toLog(data []byte) {
	if w.log != nil && w.logFailure == nil && len(data) > 0 {
		_, w.logFailure = w.log.Write(data)
	}
}

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }
