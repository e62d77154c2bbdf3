// Package paths checks and resolves the slash-separated relative paths that kit
// takes from kits, adapters and records.
package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Check refuses a path that is not confined, or that some system cannot store.
func Check(rel string) error {
	if err := Confined(rel); err != nil {
		return err
	}
	for segment := range strings.SplitSeq(rel, "/") {
		if err := portable(segment); err != nil {
			return err
		}
	}
	return nil
}

// Confined refuses a path that is not clean and relative, or that enters .git.
func Confined(rel string) error {
	if rel == "." || !fs.ValidPath(rel) || strings.ContainsAny(rel, "\\\x00") {
		return errors.New("it must be a relative path with forward slashes that stays inside its folder")
	}
	for segment := range strings.SplitSeq(rel, "/") {
		if isGit(segment) {
			return errors.New("it must not lead into .git")
		}
	}
	return nil
}

// Fold returns a spelling that is the same for names which Windows or macOS takes for one.
func Fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// Within reports whether rel is dir or lies under it.
func Within(rel, dir string) bool {
	return dir == "." || strings.HasPrefix(rel, dir) && (len(rel) == len(dir) || rel[len(dir)] == '/')
}

// isGit also knows the spellings that NTFS and HFS+ take for .git.
func isGit(segment string) bool {
	segment = strings.Map(func(r rune) rune {
		if r >= 0x200c && r <= 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x206a && r <= 0x206f || r == 0xfeff {
			return -1
		}
		return r
	}, segment)
	segment, _, _ = strings.Cut(segment, ":")
	segment = strings.TrimRight(segment, ". ")
	return strings.EqualFold(segment, ".git") || strings.EqualFold(segment, "git~1")
}

func portable(segment string) error {
	for _, r := range segment {
		switch r {
		case '<', '>', ':', '"', '|', '?', '*':
		default:
			if r >= ' ' {
				continue
			}
		}
		return fmt.Errorf("the character %q is not allowed in file names on Windows", r)
	}
	if strings.HasSuffix(segment, ".") || strings.HasSuffix(segment, " ") {
		return errors.New("a file name cannot end in a dot or a space on Windows")
	}
	if stem, _, _ := strings.Cut(segment, "."); isDevice(stem) {
		return fmt.Errorf("the name %q is reserved on Windows", stem)
	}
	return nil
}

func isDevice(stem string) bool {
	if len(stem) != 3 && len(stem) != 4 {
		return false
	}
	switch strings.ToUpper(stem[:3]) {
	case "CON", "PRN", "AUX", "NUL":
		return len(stem) == 3
	case "COM", "LPT":
		return len(stem) == 4 && stem[3] >= '1' && stem[3] <= '9'
	}
	return false
}
