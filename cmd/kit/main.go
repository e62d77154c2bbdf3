// Command kit installs kits and activates them in AI coding tools.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/kit/kit/core/author/evals"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == serveAdapters {
		// The adapters hold little and end soon, so their process collects garbage less often.
		debug.SetGCPercent(200)
		sdk.Serve(served()...)
	}
	if len(os.Args) == 2 && os.Args[1] == evals.WorkerArgument {
		os.Exit(workOnEval())
	}
	os.Exit(run(withoutShellsPart(os.Args[1:]), os.Stdin, os.Stdout, os.Stderr))
}

// served returns the adapter for the profile that the host has passed, or else the built-in ones.
func served() []sdk.Adapter {
	text := os.Getenv(host.ProfileVariable)
	if text == "" {
		return builtin.All()
	}
	p, err := profile.Parse("profile", text)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitFailed)
	}
	return []sdk.Adapter{&projector.Adapter{Profile: p}}
}
