package paths

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// AsStored returns a folder's path with the case and the accents that the disk has for it, whichever were typed.
func AsStored(dir string) string {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return dir
	}
	defer func() { _ = unix.Close(fd) }()
	// The call takes the buffer's address as a number, so the buffer must not move.
	stored := new([unix.PathMax]byte)
	var pinned runtime.Pinner
	pinned.Pin(stored)
	defer pinned.Unpin()
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(stored)))); err != nil {
		return dir
	}
	return unix.ByteSliceToString(stored[:])
}
