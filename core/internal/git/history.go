package git

import (
	"context"
	"slices"
	"strings"
)

// EverDeleted lists the files in a folder under dir that any commit up to HEAD has deleted.
func EverDeleted(ctx context.Context, dir, folder string) ([]string, error) {
	commits, err := Run(ctx, dir, "", "--literal-pathspecs", "rev-list", "--ignore-missing", "HEAD", "--", folder)
	if err != nil {
		return nil, err
	}
	out, err := Run(ctx, dir, commits, "--literal-pathspecs", "diff-tree", "--stdin", "-r", "--no-commit-id",
		"--diff-filter=D", "--name-only", "--no-renames", "--relative", "-z", "--", folder)
	return records(out), err
}

// Staged returns what the index has of a file under dir: one version, both sides of a conflict, or nothing.
func Staged(ctx context.Context, dir, file string) ([][]byte, error) {
	if strings.ContainsAny(file, "\r\n") {
		return nil, nil // Git reads one name a line.
	}
	versions, err := readObjects(ctx, dir, []string{":0:./" + file, ":2:./" + file, ":3:./" + file})
	return slices.DeleteFunc(versions, func(version []byte) bool { return version == nil }), err
}
