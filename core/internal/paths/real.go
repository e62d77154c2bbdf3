package paths

import "path/filepath"

// Real follows the links in as much of an absolute path as exists on this machine.
func Real(name string) string {
	const longest = 4096
	resolved, err := filepath.EvalSymlinks(name)
	if err == nil {
		return resolved
	}
	if filepath.Dir(name) == name || len(name) > longest {
		return name
	}
	return filepath.Join(Real(filepath.Dir(name)), filepath.Base(name))
}

// Inside returns an absolute path as a relative one from a folder, or "" if it lies elsewhere.
func Inside(name, folder string) string {
	rel, err := filepath.Rel(folder, name)
	if err != nil || !filepath.IsLocal(rel) {
		return ""
	}
	return filepath.ToSlash(rel)
}
