package diskfs

import "golang.org/x/sys/unix"

const (
	exchangeFlag  = unix.RENAME_SWAP
	noReplaceFlag = unix.RENAME_EXCL
)

func renameat(fromDir int, from string, toDir int, to string, flag uint32) error {
	return unix.RenameatxNp(fromDir, from, toDir, to, flag)
}

// AwaitWriters implements [Exchanger]. macOS has no cheap way to tell of writers, so it does not wait.
func (f *FS) AwaitWriters(string) {}
