//go:build !windows

package launch

func shortPath(folder string) string { return folder }
