package main

import (
	"github.com/spf13/cobra"

	"github.com/kit/kit/core/hook/launch"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp KIT.NAME",
		Short:   "Start a kit's MCP server on standard input and output",
		Example: "  kit mcp review.docs",
		Args:    cobra.ExactArgs(1),
		Run:     func(_ *cobra.Command, args []string) { a.finish(nil, a.mcp(args[0])) },
	}
}

// mcp returns only if the server cannot start.
func (a *app) mcp(address string) error {
	w, err := a.workspace()
	if err != nil {
		return err
	}
	return launch.Serve(w, address)
}
