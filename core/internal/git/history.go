package git

import "context"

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
