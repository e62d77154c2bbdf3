// Package script runs one .txtar script, and defines the commands and the environment that it has.
package script

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/testscript"
)

// Params sets scripts up with a home of their own, and with the folder bin first on their PATH.
// They get the variables in extra too, which are NAME=VALUE entries.
func Params(bin string, extra ...string) testscript.Params {
	return testscript.Params{
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": Exits, "snapshot": snapshot, "same": same,
			"replace": replace, "accepts": accepts, "rejects": rejects,
		},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Values[snapshotsKey{}] = snapshots{}
			// An earlier setup may have added to the script's PATH.
			path := bin + string(os.PathListSeparator) + env.Getenv("PATH")
			env.Vars = append(env.Vars, Environment(home, bin)...)
			env.Setenv("PATH", path)
			// Scripts put $WORK into files, where a backslash would be an escape. Windows takes slashes too.
			env.Vars = append(env.Vars, "WORK="+filepath.ToSlash(env.WorkDir), "KIT_HOME="+filepath.Join(home, "kit"),
				"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
			env.Vars = append(env.Vars, extra...)
			return os.MkdirAll(home, 0o755)
		},
	}
}

// Environment returns the variables of a user who has an empty home, and the folder bin first on the PATH.
func Environment(home, bin string) []string {
	variables := []string{
		"HOME=" + filepath.ToSlash(home), "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	if runtime.GOOS != "windows" {
		return variables
	}
	// Without these, programs on Windows find neither the home nor each other.
	return append(variables,
		"USERPROFILE="+home,
		"APPDATA="+filepath.Join(home, "AppData", "Roaming"),
		"LOCALAPPDATA="+filepath.Join(home, "AppData", "Local"),
		"SYSTEMROOT="+os.Getenv("SYSTEMROOT"),
		"COMSPEC="+os.Getenv("COMSPEC"),
		"PATHEXT="+os.Getenv("PATHEXT"),
	)
}
