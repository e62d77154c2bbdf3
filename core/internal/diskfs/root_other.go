//go:build !linux && !windows

package diskfs

import "os"

func openRoot(dir string) (folder, error) { return os.OpenRoot(dir) }
