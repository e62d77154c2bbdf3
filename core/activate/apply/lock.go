package apply

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
)

func hasLock(w *workspace.Workspace) bool {
	info, _ := paths.Lstat(w.FS, w.Path(workspace.LocalDir, lockFile))
	return info != nil && info.Mode().IsRegular()
}

func lock(ctx context.Context, w *workspace.Workspace, notify func(string)) (func(), error) {
	name := w.Path(workspace.LocalDir, lockFile)
	if !hasLock(w) {
		file, err := w.FS.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
		if err == nil {
			err = file.Close()
		}
		if err != nil && !hasLock(w) {
			return nil, explain(err)
		}
	}
	unlock, err := w.Machine.Lock(ctx, w.Abs(name), func() {
		notify(fmt.Sprintf("Waiting for another kit command to finish in this workspace (it holds %s).", w.Show(name)))
	})
	return unlock, explain(err)
}

// MakeLocalDir makes the folder for what stays on this machine, and hides it from git.
func MakeLocalDir(w *workspace.Workspace) error {
	local := w.Path(workspace.LocalDir)
	ignore := local + "/.gitignore"
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(ignore)
	if _, isLink := errors.AsType[*paths.LinkError](err); isLink || err == nil && place.Path != ignore {
		return diag.Errorf("kit keeps its own state here, so this cannot be a link or lie behind one").
			In(w.Show(local)).WithFix("Put a real folder in its place.")
	}
	if err != nil || place.Info != nil && place.Info.Size() > 0 {
		return explain(err)
	}
	if err := w.FS.MkdirAll(local, 0o777); err != nil {
		return explain(err)
	}
	return explain(afero.WriteFile(w.FS, ignore, []byte("*\n"), 0o666))
}
