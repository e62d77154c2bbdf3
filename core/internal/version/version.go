// Package version knows kit's own version, and compares versions with ranges.
package version

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/kit/kit/core/diag"
)

const upgrade = "Install the newest kit, in the way that you installed this one."

// release is set by the linker in a release build.
var release string

const development = "0.1.0"

// Current returns the version of this program.
func Current() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		if v, err := semver.NewVersion(info.Main.Version); err == nil && v.Prerelease() == "" {
			return v.String()
		}
	}
	return development
}

// Range parses a range such as ">= 1.0, < 2" or "^1.2". "~> 1.2" means what it
// does in Terraform, any 1.x from 1.2 on, and not the library's 1.2.x.
func Range(text string) (*semver.Constraints, error) {
	parts := strings.Split(text, ",")
	for i, part := range parts {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(part), "~>"); ok && strings.Count(rest, ".") == 1 {
			if v, err := semver.NewVersion(strings.TrimSpace(rest)); err == nil {
				parts[i] = fmt.Sprintf(">= %s, < %d.0.0", v, v.Major()+1)
			}
		}
	}
	constraints, err := semver.NewConstraint(strings.Join(parts, ","))
	if err != nil {
		return nil, diag.Errorf("%q is not a version range", text).WithFix(`Write one such as ">= 1.0" or "^1.2".`)
	}
	return constraints, nil
}

// Satisfies reports whether version is valid and lies in the range.
func Satisfies(version, text string) bool {
	constraints, err := Range(text)
	if err != nil {
		return false
	}
	v, err := semver.NewVersion(version)
	return err == nil && constraints.Check(v)
}

// Require checks a file's demand on the version of kit.
func Require(text string, at diag.Position) diag.List {
	if _, err := Range(text); err != nil {
		return diag.List{diag.From(err)[0].At(at)}
	}
	// A release candidate counts as the release that it leads to.
	if current, _, _ := strings.Cut(Current(), "-"); !Satisfies(current, text) {
		fault := diag.Errorf("this needs kit %s, and this is kit %s: upgrade kit", text, Current())
		return diag.List{fault.At(at).WithFix(upgrade)}
	}
	return nil
}

// CheckFormat refuses a stored file that a later version of kit wrote.
func CheckFormat(file string, found, known int) error {
	if found > known {
		return diag.Errorf("this file has format %d, and this kit reads up to %d: upgrade kit", found, known).In(file).
			WithFix(upgrade)
	}
	return nil
}
