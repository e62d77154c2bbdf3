// Command kit installs kits and activates them in AI coding tools.
package main

import (
	"os"
	"runtime/debug"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk"
)

func main() {
	// kit runs briefly, so it spends some memory to collect garbage less often.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	if len(os.Args) == 2 && os.Args[1] == serveAdapters {
		sdk.Serve(builtin.All()...)
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
