package statcache

import (
	"io/fs"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is the system's FILE_BASIC_INFO.
type basicInfo struct {
	created, read, written, changed windows.Filetime
	attributes                      uint64
}

// identity opens the file, since only a handle tells its index and its change time.
func identity(file string, info fs.FileInfo) (inode, changed int64) {
	flags := uint32(windows.FILE_FLAG_BACKUP_SEMANTICS)
	if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		flags |= windows.FILE_FLAG_OPEN_REPARSE_POINT
	}
	name, err := windows.UTF16PtrFromString(strings.ReplaceAll(file, "/", `\`))
	if err != nil {
		return 0, 0
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shared, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return 0, 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var basic basicInfo
	var indexed windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	// FAT keeps no change time.
	if err != nil || basic.changed == (windows.Filetime{}) ||
		windows.GetFileInformationByHandle(handle, &indexed) != nil {
		return 0, 0
	}
	return int64(indexed.FileIndexHigh)<<32 | int64(indexed.FileIndexLow), basic.changed.Nanoseconds()
}
