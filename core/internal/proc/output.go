package proc

import (
	"io"
	"os"
)

// pipeTo returns a pipe whose content goes to out. Call finish when the command has ended: it waits
// for the last output, but only briefly if something that the command left behind holds the pipe.
func pipeTo(out io.Writer) (input *os.File, finish func(), err error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(out, output)
		copied <- err
	}()
	return input, func() {
		input.Close()
		stopReading(output, copied)
		output.Close()
	}, nil
}
