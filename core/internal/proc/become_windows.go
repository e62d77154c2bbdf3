package proc

import (
	"context"
	"os"
)

// Become runs a command on kit's streams, and exits with its status. It returns only if the command cannot start.
func Become(c Command) error {
	c.Stdin, c.Stdout, c.Stderr = os.Stdin, os.Stdout, os.Stderr
	c.Tether = true
	result, err := Run(context.Background(), c)
	if err == nil {
		os.Exit(result.Status)
	}
	return err
}
