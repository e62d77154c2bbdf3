package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/kits"
)

func (a *app) completeKits(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if w, err := a.workspace(); err == nil && len(args) == 0 {
		if config, err := state.ReadConfig(w); err == nil {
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

// completeSources offers the built-in kits, and folders once a path is begun.
func completeSources(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	switch {
	case len(args) > 0:
		return nil, cobra.ShellCompDirectiveNoFileComp
	case strings.ContainsAny(typed, `./\~`):
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return kits.IDs(), cobra.ShellCompDirectiveNoFileComp
}
