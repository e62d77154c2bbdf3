package main

import (
	"slices"
	"strings"
)

// inScope adds --global to the commands that advice suggests, if the user gave that flag.
// Without it they would act on whatever project the user is in.
func (a *app) inScope(advice string) string {
	if !a.global {
		return advice
	}
	scoped := []string{"activate", "deactivate", "doctor", "init", "install", "list", "status", "uninstall", "update"}
	pieces := strings.Split(advice, "`")
	// Every second piece stands between backticks.
	for i := 1; i < len(pieces); i += 2 {
		words := strings.Fields(pieces[i])
		isCommand := len(words) > 1 && words[0] == "kit" && slices.Contains(scoped, words[1])
		if isCommand && !slices.Contains(words, "--global") {
			pieces[i] += " --global"
		}
	}
	return strings.Join(pieces, "`")
}
