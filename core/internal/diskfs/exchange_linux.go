package diskfs

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	exchangeFlag  = unix.RENAME_EXCHANGE
	noReplaceFlag = unix.RENAME_NOREPLACE
	// writerPatience is enough for a save, and keeps a program that never closes the file from stopping kit.
	writerPatience = 500 * time.Millisecond
)

func renameat(fromDir int, from string, toDir int, to string, flag uint32) error {
	return unix.Renameat2(fromDir, from, toDir, to, uint(flag))
}

// AwaitWriters implements [Exchanger]. Linux refuses a read lease for as long as a file is open for writing.
func (f *FS) AwaitWriters(name string) {
	file, err := f.root.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return // the caller meets this fault when it reads the file
	}
	defer file.Close() // which ends the lease
	for start := time.Now(); time.Since(start) < writerPatience; time.Sleep(time.Millisecond) {
		if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
			return
		}
	}
}
