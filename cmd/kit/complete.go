package main

import (
	"github.com/spf13/cobra"

	"github.com/kit/kit/core/host"
)

func (a *app) completeKits(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if w, err := a.workspace(); err == nil && len(args) == 0 {
		if config, err := w.Config(); err == nil {
			return config.IDs(), cobra.ShellCompDirectiveNoFileComp
		}
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeAdapters(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	if w, err := a.workspace(); err == nil {
		return host.New(hostOptions(w)).Names(), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}
