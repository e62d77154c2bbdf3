// Command kit installs kits and activates them in AI coding tools.
package main

import (
	"os"
	"runtime/debug"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == serveAdapters {
		// The adapters hold little and end soon, so their process collects garbage less often.
		debug.SetGCPercent(200)
		sdk.Serve(builtin.All()...)
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
