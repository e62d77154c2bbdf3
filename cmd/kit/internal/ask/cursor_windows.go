package ask

import (
	"os"

	"golang.org/x/sys/windows"
)

// movesCursor asks the console to follow the sequences that move the cursor, and reports whether it does.
func movesCursor(out *os.File) bool {
	console := windows.Handle(out.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(console, &mode); err != nil || os.Getenv("TERM") == "dumb" {
		return false
	}
	err := windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return err == nil
}
