// Package e2e runs the built program as its users do.
package e2e

import (
	"errors"
	"flag"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
)

var update = flag.Bool("update", false, "rewrite the expected files in the scripts")

func TestMain(m *testing.M) { program.Main(m) }

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata")) }

// scriptParams sets up the scripts of a folder. Each has the commands and the environment
// of an eval, which docs/evals.md describes, the module in $REPO, the program's folder in $BIN, the condition [links]
// where symbolic links can be made, and two more commands:
//
//	conforms N COMMAND ARG...   is exits for "kit COMMAND", whose JSON output must fit its schema
//	stored SCHEMA GLOB          checks files that kit wrote against their schema
func scriptParams(dir string) testscript.Params {
	params := script.Params(filepath.Dir(program.Path), "REPO="+program.Root(), "BIN="+filepath.Dir(program.Path))
	params.Dir = dir
	params.UpdateScripts = *update
	params.Condition = func(condition string) (bool, error) {
		if condition != "links" {
			return false, errors.New("there is no such condition")
		}
		return !system.IsWine(), nil
	}
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		// Wine starts kit sooner than qemu does, and Windows differs in more, so there -short runs each scenario.
		if dir != "testdata" || !system.IsWine() {
			system.SkipMost(env.T(), filepath.Base(env.WorkDir))
		}
		return setup(env)
	}
	params.Cmds["conforms"] = conforms
	params.Cmds["stored"] = stored
	return params
}
