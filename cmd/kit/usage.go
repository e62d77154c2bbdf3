package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kit/kit/core/diag"
)

// wrongCall words what cobra found wrong with a command line, with the way to call the command.
func wrongCall(cmd *cobra.Command, err error) diag.Diagnostic {
	fault := diag.From(err)[0]
	if fault.Fix != "" {
		return fault
	}
	fault = fault.WithFix("Run `%s --help`.", cmd.CommandPath())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		if nearest := diag.Nearest("--"+unknown.GetSpecifiedName(), names); nearest != "" && unknown.GetSpecifiedShortnames() == "" {
			return fault.WithFix("Did you mean %s?", nearest)
		}
	} else if args := cmd.Flags().Args(); cmd.HasParent() && cmd.ValidateArgs(args) != nil && cmd.ValidateArgs(args).Error() == err.Error() {
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return diag.Errorf("wrong number of arguments: the form is `%s %s`", cmd.Parent().CommandPath(), cmd.Use).WithFix("For example: %s", example)
	}
	return fault
}
