package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kit/kit/core/diag"
)

// explainUsage says what cobra found wrong with a command line, and how to call the command.
func explainUsage(cmd *cobra.Command, err error) diag.Diagnostic {
	fault := diag.From(err)[0]
	if fault.Fix != "" {
		return fault
	}
	fault = fault.WithFix("Run `%s --help`.", cmd.CommandPath())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		nearest := diag.Nearest("--"+unknown.GetSpecifiedName(), names)
		if nearest != "" && unknown.GetSpecifiedShortnames() == "" {
			return fault.WithFix("Did you mean %s?", nearest)
		}
	} else if cmd.HasParent() && isAboutArguments(cmd, err) {
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return diag.Errorf("wrong number of arguments: the form is `%s %s`", cmd.Parent().CommandPath(), cmd.Use).
			WithFix("For example: %s", example)
	}
	return fault
}

// isAboutArguments reports whether err came from the command's check of its arguments.
// Such errors have no type of their own in cobra, so the check is run again and the texts are compared.
func isAboutArguments(cmd *cobra.Command, err error) bool {
	again := cmd.ValidateArgs(cmd.Flags().Args())
	return again != nil && again.Error() == err.Error()
}
