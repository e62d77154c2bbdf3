//go:build !darwin

package paths

// AsStored returns a folder's path as it is. Case counts on Linux, and on Windows the resolving of links corrects it.
func AsStored(dir string) string { return dir }
