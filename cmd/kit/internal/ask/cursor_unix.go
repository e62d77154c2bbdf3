//go:build !windows

package ask

import "os"

// movesCursor reports whether the terminal follows the sequences that move the cursor.
func movesCursor(*os.File) bool {
	name := os.Getenv("TERM")
	return name != "" && name != "dumb"
}
