// Command kit installs kits and activates them in AI coding tools.
package main

import (
	"os"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/sdk"
)

func main() {
	paceCollector()
	if len(os.Args) == 2 && os.Args[1] == serveAdapters {
		sdk.Serve(builtin.All()...)
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
