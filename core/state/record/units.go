package record

import (
	"path"
	"slices"

	"github.com/kit/kit/core/kit/manifest"
)

// Units lists the whole files, sorted, with each skill's folder in place of its files. A folder's name ends in a slash.
func Units(files []File) (names []string) {
	skills := SkillFolders{}
	for _, f := range files {
		skills.Add(f.Path)
	}
	for _, f := range files {
		unit := skills.UnitOf(f.Path)
		if skills[unit] {
			unit += "/"
		}
		names = append(names, unit)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// SkillFolders holds the folders of the output that are skills.
type SkillFolders map[string]bool

// Add notes a file's folder if the file makes that a skill.
func (s SkillFolders) Add(file string) {
	if path.Base(file) == manifest.SkillFile {
		s[path.Dir(file)] = true
	}
}

// UnitOf returns the outermost skill that a file is in, or else the file.
func (s SkillFolders) UnitOf(file string) string {
	unit := file
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if s[dir] {
			unit = dir
		}
	}
	return unit
}
