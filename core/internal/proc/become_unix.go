//go:build unix

package proc

import (
	"context"
	"os"
	"syscall"
)

// Become has a command take kit's place, with its streams and signals, so that no
// process stays in between. It returns only if the command cannot start.
func Become(c Command) error {
	if err := os.Chdir(c.Dir); err != nil {
		return err
	}
	cmd, _ := command(context.Background(), c) // It cannot fail here.
	if cmd.Err != nil {
		return cmd.Err
	}
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	return &os.PathError{Op: "exec", Path: cmd.Path, Err: syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())}
}
