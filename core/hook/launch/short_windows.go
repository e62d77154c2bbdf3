package launch

import "golang.org/x/sys/windows"

// shortPath returns the names of eight letters that most disks keep too, since few users may make a link on Windows.
func shortPath(folder string) string {
	long, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return folder
	}
	short := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetShortPathName(long, &short[0], uint32(len(short))); err != nil {
		return folder
	}
	return windows.UTF16ToString(short)
}
